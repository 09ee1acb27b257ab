"""Who can speak, who is called by name, and who is told."""

from functools import cached_property

import numpy as np

from ..entities.personhood import PLAUSIBLY_HUMAN
from ..entities.stage import Entities
from ..syntax import labels, lexicon
from ..syntax.mentions import COMMON, NAME, Mentions
from .quotations import Quotations


class Participants:
    """By mention: flags, the quotation around it, and the tokens `before` and `after` it."""

    def __init__(self, mentions: Mentions, entities: Entities, quotations: Quotations) -> None:
        self.mentions, self.entities, self.quotations = mentions, entities, quotations
        tokens = mentions.tokens
        self.person = np.isin(mentions.group, (lexicon.MASC, lexicon.FEM, lexicon.SPEAKER))
        self.person |= (entities.human > PLAUSIBLY_HUMAN) & np.isin(mentions.kind, (NAME, COMMON))
        self.person |= tokens.entity_in("PERSON")[mentions.head] | (entities.listed >= 0)
        self.subject = tokens.dep_in(labels.SUBJECT)[mentions.head]
        self.quoted_in = quotations.of_token[mentions.head]
        self.before, self.after = tokens.previous[mentions.start], tokens.next[mentions.end - 1]

    @cached_property
    def speech_verb(self) -> np.ndarray:
        """By token."""
        tokens = self.mentions.tokens
        return tokens.lemma_in(lexicon.SPEECH_VERBS) & tokens.tag_in(labels.VERB)

    @cached_property
    def says(self) -> np.ndarray:
        """The parser often misreads `said Ann`, so the word order counts too."""
        mentions, tokens = self.mentions, self.mentions.tokens
        subjects = np.zeros(len(tokens.index), bool)
        subjects[tokens.subject[self.speech_verb]] = True
        inverted = self.speech_verb[self.before] & tokens.tag_in("'' `` , :")[self.before - 1]
        return subjects[mentions.head] | (inverted & ~tokens.dep_in("poss")[mentions.head])

    @cached_property
    def told(self) -> np.ndarray:
        """The person after "told", "said to" or "turned to"."""
        tokens, before = self.mentions.tokens, self.before
        is_object = tokens.lemma_in(lexicon.TELLING_VERBS)[before] & ~self.says
        aimed = tokens.word_in({"to", "at", "toward", "towards"})[before]
        return (is_object | aimed) & self.person & ~tokens.dep_in("poss")[self.mentions.head]

    @cached_property
    def called(self) -> np.ndarray:
        """Set off as a vocative: "Thank you, Tom", or "Yes, sir"."""
        mentions, tokens = self.mentions, self.mentions.tokens
        head, before, after = mentions.head, self.before, self.after
        comma = tokens.word_in({","})
        opens = tokens.starts_sentence[mentions.start] | tokens.tag_in("`` : UH")[before]
        opens |= tokens.word_in({'"', "'"})[before]
        closes = tokens.word_in({",", ".", "?", "!", ";", "--", "—", '"'})[after] | (after < 0)
        set_off = (comma[before] & closes) | (opens & (comma | tokens.word_in({"!"}))[after])
        listed = (mentions.widest_at[head] != mentions.index) | tokens.dep_in("conj")[head]
        listed &= tokens.child("cc")[tokens.first_conjunct[head]] >= 0
        renames = tokens.dep_in("appos")[head] & comma[before] & comma[after]
        renames &= (tokens.head[head] == before - 1) & tokens.tag_in(labels.NOUN)[before - 1]
        return set_off & self.person & (mentions.group < 0) & ~listed & ~renames

    @cached_property
    def names_itself(self) -> np.ndarray:
        """The name in "I am Ann", "my name is Ann" and "call me Ann"."""
        tokens, before = self.mentions.tokens, self.before
        second = tokens.previous[before]
        word = tokens.word_in
        found = word({"am", "'m", ","})[before] & word({"i"})[second]
        found |= word({"me"})[before] & word({"call"})[second]
        found |= (
            word({"is", "'s", "was"})[before]
            & word({"name"})[second]
            & word({"my"})[tokens.previous[second]]
        )
        possessor = tokens.dep_in("poss")[self.mentions.head]
        return found & (self.mentions.kind == NAME) & ~possessor
