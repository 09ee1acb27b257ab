"""All that is known of a batch's mentions before its pronouns are resolved."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from ..syntax import lexicon, relations
from ..syntax.mentions import COMMON, COORDINATION, NAME, PRONOUN, Mentions
from ..syntax.plain_text import straighten
from ..syntax.tokens import Tokens
from ..tables.gender import Phrase, read_phrase
from ..tables.lookup import Evidence
from .entities import find_entities
from .history import History
from .speakers import Speech

_CERTAIN = np.eye(4) * 0.996 + 0.001


def dictionary_key(phrase: str) -> str:
    return " ".join(straighten(phrase.lower()).split()).removeprefix("the ")


class Scene:
    """`genders` maps a `dictionary_key` to a gender class, and wins over the tables."""

    def __init__(
        self, tokens: Tokens, evidence: Evidence, genders: Mapping[str, int] | None = None
    ) -> None:
        self.tokens, self.evidence = tokens, evidence
        self.mentions = mentions = Mentions(tokens)
        self.pronouns = np.flatnonzero((mentions.group >= 0) & (mentions.group <= lexicon.PLUR))
        self.gender = np.empty((len(mentions), 4))
        self.gender_counts = np.zeros(len(mentions))
        self.phrases = self._look_up_gender()
        self.dictated = self._dictated(genders) if genders else np.full(len(mentions), -1)
        self.gender[self.dictated >= 0] = _CERTAIN[self.dictated[self.dictated >= 0]]

    def _look_up_gender(self) -> dict[int, Phrase]:
        mentions, tokens = self.mentions, self.tokens
        names = np.flatnonzero(mentions.kind == NAME)
        nouns = np.flatnonzero(~np.isin(mentions.kind, (NAME, PRONOUN, COORDINATION)))
        _, first, which = np.unique(tokens.word_hash[mentions.head[nouns]], True, True)
        phrases = [
            read_phrase(tokens.words[head], False) for head in mentions.head[nouns[first]].tolist()
        ]
        rows: dict[str, int] = {}
        name_rows = [
            rows.setdefault(text, len(phrases) + len(rows)) for text in mentions.key_phrases(names)
        ]
        phrases += [read_phrase(text, True) for text in rows]
        estimate, counts = self.evidence.gender.estimate(phrases)
        self.gender[:] = _CERTAIN[
            np.where((mentions.group >= 0) & (mentions.group < 4), mentions.group, lexicon.PLUR)
        ]
        for chosen, row in ((nouns, which), (names, np.array(name_rows, dtype=np.int64))):
            self.gender[chosen], self.gender_counts[chosen] = estimate[row], counts[row]
        return {name: phrases[row] for name, row in zip(names.tolist(), name_rows, strict=True)}

    def _dictated(self, genders: Mapping[str, int]) -> np.ndarray:
        mentions = self.mentions
        dictated = np.full(len(mentions), -1)
        for mention, text in enumerate(mentions.key_phrases(mentions.index)):
            forms = [mentions.text(mention)]
            if mentions.kind[mention] not in (PRONOUN, COORDINATION):
                forms.append(text)
            if phrase := self.phrases.get(mention):
                forms += [
                    phrase.whole,
                    phrase.first
                    or ("" if phrase.title in lexicon.GENDERED_TITLES else phrase.last),
                ]
            dictated[mention] = next(
                (genders[k] for k in map(dictionary_key, forms) if k in genders), -1
            )
        return np.where(mentions.kind == PRONOUN, -1, dictated)

    @cached_property
    def entity(self) -> np.ndarray:
        return find_entities(self.mentions, self.phrases, self.gender)

    @cached_property
    def forced_gender(self) -> np.ndarray:
        """The dictionary's class for each mention's entity, or -1."""
        if (self.dictated < 0).all():
            return self.dictated
        forced = np.full(len(self.mentions), -1)
        np.maximum.at(forced, self.entity, self.dictated)
        return np.where(self.dictated >= 0, self.dictated, forced[self.entity])

    @cached_property
    def entity_gender(self) -> np.ndarray:
        """The mean over an entity's mentions, where fuller names and surer ones count for more."""
        mentions = self.mentions
        full = mentions.base_end - mentions.name_start > 1
        weight = self.gender.max(axis=1) ** 3 * np.where(full, 8, 1)
        sums = np.stack(
            [np.bincount(self.entity, g * weight, len(mentions)) for g in self.gender.T], axis=1
        )[self.entity]
        forced = self.forced_gender
        return np.where(
            forced[:, None] >= 0, _CERTAIN[forced], sums / sums.sum(axis=1, keepdims=True)
        )

    @cached_property
    def slots(self) -> tuple[np.ndarray, np.ndarray]:
        """By mention: the key of its parent and relation, and whether it has one."""
        slot, related = relations.slots(self.tokens)
        return slot[self.mentions.head], related[self.mentions.head]

    @cached_property
    def marginals(self) -> tuple[np.ndarray, np.ndarray]:
        """By mention: how often the tables saw its slot, and its word."""
        association, node = self.evidence.association, self.tokens.node_hash[self.mentions.head]
        return association.slot_count(self.slots[0]), association.node_count(node)

    @cached_property
    def preferred(self) -> np.ndarray:
        """By mention: the phrase to give as its referent. A name beats its apposition, and
        "hundreds of people" beats "people"."""
        tokens, mentions = self.tokens, self.mentions
        preferred, head = mentions.index.copy(), mentions.head
        above = mentions.at[tokens.governor[head]]
        counted = tokens.word_in(lexicon.AMOUNTS)[tokens.governor[head]] & (mentions.determiner < 0)
        counted &= (above >= 0) & (mentions.end[above] == mentions.end) & mentions.plural
        preferred[counted] = above[counted]
        second = np.flatnonzero(tokens.dep_in("appos")[head] & (self.entity[above] == self.entity))
        for name, other in ((above[second], second), (second, above[second])):
            wins = (mentions.kind[name] == NAME) & (mentions.kind[other] == COMMON) & (name >= 0)
            preferred[other[wins & (other >= 0)]] = name[wins & (other >= 0)]
        return preferred

    @cached_property
    def history(self) -> History:
        return History(self.mentions, self.entity)

    @cached_property
    def speech(self) -> Speech:
        return Speech(self.mentions, self.entity_gender[:, :2].sum(axis=1), self.entity)

    def allows(self, pronoun: np.ndarray, candidate: np.ndarray) -> np.ndarray:
        """False for a phrase that holds the pronoun, or that the user gave another gender."""
        mentions = self.mentions
        head, forced = mentions.head[pronoun], self.forced_gender[candidate]
        inside = (mentions.start[candidate] <= head) & (head < mentions.end[candidate])
        return ~inside & ((forced < 0) | (forced == mentions.group[pronoun]))

    @cached_property
    def may_be_member(self) -> np.ndarray:
        """By mention: whether it can be one of the two behind a split plural."""
        mentions, tokens = self.mentions, self.tokens
        role = tokens.dep_in("nsubj nsubjpass dobj dative pobj")[mentions.head]
        dated = tokens.entity_in("DATE TIME")[mentions.head]
        return role & ~dated & ~mentions.plural & (mentions.group <= lexicon.FEM)
