"""The encoding stage and its result."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc

from ..models.encoder.runtime import Encoder
from ..models.encoder.shapes import (
    LINK,
    N_ANAPHOR_SCORES,
    N_PAIR_SCORES,
    PRONOUN_OPTIONS,
    SAME,
    WindowScores,
)
from ..syntax.hashing import combine, find
from ..syntax.mentions import Mentions
from ..syntax.tokens import expand_ranges
from .anaphors import NAMING, Anaphors
from .windows import Subwords

FAINTEST_SAMENESS, _FAINTEST_LINK = -5.0, 7.0  # a logit, and a distance from the best one


class Encoding(NamedTuple):
    """The encoder's scores for each anaphor: alone, and with each mention of its window."""

    anaphors: np.ndarray  # tokens, ascending
    anaphor_scores: np.ndarray
    pair_anaphors: np.ndarray  # tokens, ascending
    pair_mentions: np.ndarray  # ascending for each anaphor
    pair_scores: np.ndarray

    def of_anaphors(self, anaphors: np.ndarray) -> np.ndarray:
        return self.anaphor_scores[self.anaphors.searchsorted(anaphors)]

    def pairs_of(self, anaphors: np.ndarray) -> "Pairs":
        query_of, rows = expand_ranges(*self.pair_anaphors.searchsorted([anaphors, anaphors + 1]))
        return Pairs(query_of, self.pair_mentions[rows], self.pair_scores[rows])

    def shifted(self, n_tokens: int, n_mentions: int) -> "Encoding":
        return self._replace(
            anaphors=self.anaphors + n_tokens,
            pair_anaphors=self.pair_anaphors + n_tokens,
            pair_mentions=self.pair_mentions + n_mentions,
        )

    @staticmethod
    def joined(parts: list["Encoding"]) -> "Encoding":
        return Encoding(*map(np.concatenate, zip(_EMPTY, *parts, strict=True)))


class Pairs(NamedTuple):
    """Of some anaphors, which `query_of` numbers."""

    query_of: np.ndarray
    mentions: np.ndarray
    scores: np.ndarray

    def where(self, kept: np.ndarray) -> "Pairs":
        return Pairs(*(column[kept] for column in self))

    def rows(self, query_of: np.ndarray, mentions: np.ndarray) -> np.ndarray:
        """Where these pairs are, or -1."""
        return find(self.query_of << 32 | self.mentions, query_of << 32 | mentions)


_NONE = np.zeros(0, np.int64)
_EMPTY = Encoding(
    _NONE,
    np.zeros((0, N_ANAPHOR_SCORES), np.float32),
    _NONE,
    _NONE,
    np.zeros((0, N_PAIR_SCORES), np.float32),
)


class _Remembered(NamedTuple):
    state: int  # of the Doc's words and mentions, which a later component may change
    encoding: Encoding


# So that the components, which see a Doc one after the other, encode it once.
_remembered: WeakKeyDictionary[Encoder, WeakKeyDictionary[Doc, _Remembered]] = WeakKeyDictionary()


def forget_encodings() -> None:
    """For a benchmark, which resolves the same Docs again."""
    _remembered.clear()


def encode(mentions: Mentions, encoder: Encoder | None) -> Encoding:
    assert encoder, "only a model that has an encoder asks for an encoding"
    tokens, parts = mentions.tokens, []
    memory = _remembered.setdefault(encoder, WeakKeyDictionary())
    roles = Anaphors(mentions, encoder.reads_entities)  # those of all three components
    anaphors = np.flatnonzero(roles.role)
    for number in np.unique(tokens.doc[anaphors]).tolist():
        doc = tokens.docs[number]
        own_tokens, own_mentions = (
            slice(*column.searchsorted([number, number + 1]))
            for column in (tokens.doc, mentions.doc)
        )
        state = _state(mentions, own_tokens, own_mentions)
        if doc not in memory or memory[doc].state != state:
            own = anaphors[slice(*anaphors.searchsorted([own_tokens.start, own_tokens.stop]))]
            found = _encode_doc(Subwords(mentions, number, encoder.tokenizer), own, roles, encoder)
            memory[doc] = _Remembered(state, found.shifted(-own_tokens.start, -own_mentions.start))
        parts.append(memory[doc].encoding.shifted(own_tokens.start, own_mentions.start))
    return Encoding.joined(parts)


def _state(mentions: Mentions, own_tokens: slice, own: slice) -> int:
    tokens = mentions.tokens
    words = combine(tokens.word_hash[own_tokens], tokens.starts_sentence[own_tokens])
    bounds = (column[own] - own_tokens.start for column in (mentions.head, mentions.end))
    return hash((words.tobytes(), combine(mentions.kind[own], *bounds).tobytes()))


def _encode_doc(
    subwords: Subwords, anaphors: np.ndarray, roles: Anaphors, encoder: Encoder
) -> Encoding:
    parts = []
    for window, own, mentions in subwords.windows(anaphors, encoder.reach):
        scores = encoder.score(window)
        rows, columns = np.nonzero(_worth_keeping(roles, own[:, None], mentions, scores))
        pairs = own[rows], mentions[columns], scores.pairs[rows, columns]
        parts.append(Encoding(own, scores.anaphors, *pairs))
    return Encoding.joined(parts)


def _worth_keeping(
    roles: Anaphors, anaphor: np.ndarray, mention: np.ndarray, scores: WindowScores
) -> np.ndarray:
    """Names, descriptions and quotations are many, so they keep only their likely pairs."""
    allowed = roles.may_choose(anaphor, mention)
    links = np.where(allowed, scores.pairs[..., LINK], -np.inf)
    best = np.hstack([links, scores.anaphors[:, PRONOUN_OPTIONS]]).max(axis=1, keepdims=True)
    likely = (links > best - _FAINTEST_LINK) & (roles.role[anaphor] != NAMING)
    likely |= allowed & (scores.pairs[..., SAME] > FAINTEST_SAMENESS)
    return likely | (roles.role[anaphor] < NAMING)
