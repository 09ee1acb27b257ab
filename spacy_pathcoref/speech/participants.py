"""Who can speak, and who is spoken to."""

import numpy as np

from ..entities.personhood import PLAUSIBLY_HUMAN
from ..entities.stage import Entities
from ..syntax import lexicon
from ..syntax.mentions import COMMON, NAME, Mentions
from .utterances import NOBODY, Party, Utterance


class Participants:
    """`person` is by mention, and `quote_of` by token."""

    def __init__(self, mentions: Mentions, entities: Entities, quote_of: np.ndarray) -> None:
        self.mentions, self.quote_of = mentions, quote_of
        tokens = mentions.tokens
        self.person = np.isin(mentions.group, (lexicon.MASC, lexicon.FEM, lexicon.SPEAKER))
        self.person |= (entities.human > PLAUSIBLY_HUMAN) & np.isin(mentions.kind, (NAME, COMMON))
        self.person |= tokens.entity_in("PERSON")[mentions.head]
        self._entity, self._possessor = entities.of_mention, tokens.dep_in("poss")
        self._vocatives = self._find_vocatives()
        self._vocative_heads = mentions.head[self._vocatives]

    def same(self, first: Party, second: Party) -> bool:
        return bool(
            first and second and self._entity[first.mention] == self._entity[second.mention]
        )

    def addressee(self, said: Utterance, other_party: Party) -> Party:
        """A name called out, else the one who is told, else the one known before."""
        first, last = self._vocative_heads.searchsorted([said.start, said.end + 1])
        choices = [Party(int(name), "vocative") for name in self._vocatives[first:last][:1]]
        choices += self._told(said.verb) if said.verb >= 0 else []
        choices += [said.addressee, Party(other_party.mention, "other_party")]
        return next((c for c in choices if c and not self.same(c, said.speaker)), NOBODY)

    def _told(self, verb: int) -> list[Party]:
        mentions, tokens = self.mentions, self.mentions.tokens
        after, found = int(mentions.head.searchsorted(verb)), []
        for mention in range(after, min(after + 3, len(mentions))):
            head = mentions.head[mention]
            lead = tokens.words[verb + 1 : mentions.start[mention]]
            told = not lead and tokens.lemmas[verb] in lexicon.TELLING_VERBS
            aimed = lead[-1:] in (["to"], ["at"]) and len(lead) < 5
            beside_verb = self.quote_of[head] == self.quote_of[verb]
            if (
                (told or aimed)
                and beside_verb
                and self.person[mention]
                and not self._possessor[head]
            ):
                found.append(Party(mention, "told"))
        return found

    def _find_vocatives(self) -> np.ndarray:
        mentions, tokens = self.mentions, self.mentions.tokens
        before, after = tokens.previous[mentions.start], tokens.next[mentions.end - 1]
        comma = tokens.word_in({","})
        opens = tokens.starts_sentence[mentions.start] | tokens.word_in({'"', "'", ":"})[before]
        closes = tokens.word_in({",", ".", "?", "!"})[after]
        set_off = (comma[before] & closes) | (opens & (comma | tokens.word_in({"!"}))[after])
        listed = mentions.widest_at[mentions.head] != mentions.index
        listed |= tokens.dep_in("conj")[mentions.head]
        renames = tokens.dep_in("appos")[mentions.head] & comma[before] & comma[after]
        return np.flatnonzero(set_off & self.person & (mentions.kind == NAME) & ~listed & ~renames)
