"""A conversation's newest turn with what is remembered before it, and what other models say."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS

from ..chains.ranks import mention_ranks
from ..encoding.anaphors import can_give_sense, linkable
from ..encoding.windows import Subwords
from ..models.encoder.runtime import Encoder
from ..models.encoder.shapes import LINK, PRONOUN_OPTIONS, SAME
from ..models.features import softmax
from ..models.network import Network
from ..models.vectors import Vectors
from ..pronouns.discourse import Discourse
from ..pronouns.link_features import LinkFeatures
from ..pronouns.link_scores import OPTIONS
from ..syntax import labels, lexicon
from ..syntax.mentions import PRONOUN, Mentions
from .anaphors import PERSONAL, PICKING, SENSE, Anaphor, find_anaphors
from .lists import Places, list_places

_OF_OWN_TURN = 50  # mentions before an anaphor
_AFTER = 3


class Whereabouts(NamedTuple):
    """By token, without the blank one. A label's tokens count to its turn."""

    turn: np.ndarray  # in the conversation
    voice: np.ndarray  # a number for each speaker
    turn_length: np.ndarray  # tokens, also those that are forgotten
    item: np.ndarray  # the entry of its turn's list that it is in, from 1; else 0

    def own_turns_back(self, token: int) -> np.ndarray:
        """By token: how far back it is, counted in the turns of this token's speaker."""
        own_turns = np.unique(self.turn[self.voice == self.voice[token]])
        return len(own_turns) - 1 - own_turns.searchsorted(self.turn)


class Opinion(NamedTuple):
    """Another model's, on one anaphor."""

    links: np.ndarray  # probabilities by mention
    options: np.ndarray
    same: np.ndarray  # logits by mention that it is the same entity; NaN where there is none

    @staticmethod
    def blank(mentions: Mentions) -> "Opinion":
        size = len(mentions)
        return Opinion(np.zeros(size), np.zeros(len(OPTIONS)), np.full(size, np.nan))


class Helpers(NamedTuple):
    """Parts of the pronoun model, whose opinions are features here."""

    links: Network
    vectors: Vectors
    encoder: Encoder | None


class Scene:
    """Nothing in it depends on the answers to earlier anaphors."""

    def __init__(
        self,
        discourse: Discourse,
        where: Whereabouts,
        first: int,
        helpers: Helpers,
        senses: dict[int, Opinion],
    ) -> None:
        """`first` is the newest turn's first token. `senses` are by the tokens of its "ones"."""
        self._senses = senses
        self.discourse, self.where, self.first, self.helpers = discourse, where, first, helpers
        self.mentions, self.tokens = discourse.mentions, discourse.tokens
        self.anaphors = find_anaphors(self.mentions, first, senses)
        self.turn, self.voice = where.turn[self.mentions.head], where.voice[self.mentions.head]

    def candidates(self, anaphor: Anaphor) -> np.ndarray:
        mentions = self.mentions
        at, opening = mentions.head.searchsorted([anaphor.start, self.first])
        near = np.r_[:opening, max(opening, at - _OF_OWN_TURN) : at]
        if anaphor.kind == PERSONAL:
            # Only "in its day, the mill" and "when it ran, the mill" look ahead.
            tokens = self.tokens
            may_precede = (
                tokens.dep_in("poss")[anaphor.head]
                or tokens.dep_in("advcl")[tokens.clause[anaphor.head]]
            )
            later = np.arange(at + 1, min(at + 1 + _AFTER * may_precede, len(mentions)))
            near = np.append(near, later[mentions.sentence[later] == mentions.sentence[at]])
            near = near[self.discourse.allows(np.full(len(near), at), near)]
        elif anaphor.kind == SENSE:
            near = near[
                can_give_sense(mentions, np.array(anaphor.head), near) & ~mentions.is_label[near]
            ]
        else:
            near = near[~mentions.is_label[near] & (mentions.end[near] <= anaphor.start)]
        if anaphor.kind == PICKING:  # the entry "Reset your password" is not the password
            start = mentions.start[near]
            near = near[(self.where.item[start] == 0) | self.tokens.starts_sentence[start]]
        return near[mentions.kind[near] != PRONOUN]

    @cached_property
    def ranks(self) -> np.ndarray:
        entities = self.discourse.entities
        return mention_ranks(entities.forms, entities.of_mention, entities.confidence)

    @cached_property
    def lists(self) -> dict[str, Places]:
        return list_places(self.mentions, self.where.turn, self.where.item)

    @cached_property
    def is_content(self) -> np.ndarray:
        """By token, without the blank one."""
        tokens = self.tokens
        open_class = tokens.tag_in(f"{labels.NOUN} {labels.ADJECTIVE} VB VBD VBG VBN VBP VBZ")
        return (open_class & ~tokens.word_in(STOP_WORDS))[:-1]

    @cached_property
    def content(self) -> list[frozenset[str]]:
        """By mention: its words but for the grammar, each without a final s."""
        tokens = self.tokens
        counts = ~tokens.tag_in("DT PRP$ POS IN CC WDT PDT , . : HYPH `` '' -LRB- -RRB-")
        stems = [
            w.removesuffix("s") * c for w, c in zip(tokens.words, counts.tolist(), strict=True)
        ]
        bounds = zip(self.mentions.start.tolist(), self.mentions.end.tolist(), strict=True)
        return [frozenset(stems[start:end]) - {""} for start, end in bounds]

    @cached_property
    def topic(self) -> np.ndarray:
        """By mention: the first that is the same entity, or has the same words."""
        mentions, entities = self.mentions, self.discourse.entities
        topic = list(range(len(mentions)))
        first: dict[object, int] = {}
        entity = np.where(entities.confidence > 0.5, entities.of_mention, mentions.index).tolist()
        plain = (mentions.kind != PRONOUN) & ~self.tokens.word_in(lexicon.ONES)[mentions.head]
        for mention in np.flatnonzero(plain).tolist():
            keys = entity[mention], self.content[mention] or mention
            own = {topic[first.setdefault(key, mention)] for key in keys}
            topic[mention] = min(own)
            if len(own - {mention}) > 1:
                topic = [min(own) if each in own else each for each in topic]
        return np.array(topic, np.int64)

    @cached_property
    def syntax_opinions(self) -> dict[int, Opinion]:
        """By token: the link network's on pronouns, and the other components' on "one"."""
        heads = [anaphor.head for anaphor in self.anaphors if anaphor.kind == PERSONAL]
        if not heads:
            return self._senses
        found = LinkFeatures(self.discourse, self.helpers.vectors)(self.mentions.at[heads])
        shares, options = self.helpers.links.probabilities(found.choices)
        opinions = dict(self._senses)
        for place, head in enumerate(heads):
            own = slice(*found.choices.query_of.searchsorted([place, place + 1]))
            opinions[head] = opinion = Opinion.blank(self.mentions)._replace(options=options[place])
            opinion.links[found.candidates[own]] = shares[own]
        return opinions

    @cached_property
    def encoder_opinions(self) -> dict[int, Opinion]:
        """By the anaphor's head. The windows reach as far back as they can."""
        encoder, opinions = self.helpers.encoder, {}
        if encoder is None or not self.anaphors:
            return {}
        heads = np.unique([anaphor.head for anaphor in self.anaphors])
        reach = encoder.reach
        room = reach.length - reach.after - int(1.4 * (heads[-1] - heads[0])) - reach.length // 5
        reach = reach._replace(before=max(reach.before, room))
        for window, own, chosen in Subwords(self.mentions, 0, encoder.tokenizer).windows(
            heads, reach
        ):
            scores = encoder.score(window)
            for row, head in enumerate(own.tolist()):
                kept = (
                    linkable(self.mentions, np.array(head), chosen) & ~self.mentions.is_role[chosen]
                )
                links, options = (
                    scores.pairs[row, kept, LINK],
                    scores.anaphors[[row], PRONOUN_OPTIONS],
                )
                shares, options = softmax(links, np.zeros(len(links), np.int64), options)
                opinions[head] = opinion = Opinion.blank(self.mentions)._replace(options=options[0])
                opinion.links[chosen[kept]] = shares
                opinion.same[chosen[kept]] = scores.pairs[row, kept, SAME]
        return opinions
