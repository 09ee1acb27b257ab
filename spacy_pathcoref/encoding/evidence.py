"""What the encoder says of names, descriptions and quotations, summed by entity."""

from typing import NamedTuple

import numpy as np

from ..models.encoder.shapes import LINK, PRONOUN_OPTIONS, SAME
from ..models.features import softmax
from ..syntax import lexicon
from ..syntax.hashing import find
from ..syntax.mentions import COORDINATION, NAME, Mentions
from .stage import FAINTEST_SAMENESS, Encoding

_FLOOR = 1e-3


class Evidence(NamedTuple):
    link: np.ndarray  # by pair: the probability of the links to the group's mentions
    same: np.ndarray  # by pair: the highest logit that one of them is the same entity
    options: np.ndarray  # by query; zeros if the encoder did not score it

    def pair_features(self) -> dict[str, np.ndarray]:
        return {
            "encoder.link": np.log(self.link + _FLOOR),
            "encoder.share": self.link,
            "encoder.same": self.same.clip(FAINTEST_SAMENESS, 6),
        }

    def query_features(self) -> dict[str, np.ndarray]:
        return {
            "encoder.options": np.log(self.options + _FLOOR),
            "encoder.option_shares": self.options,
        }


class Heard:
    """An encoding, with its links as probabilities."""

    def __init__(self, mentions: Mentions, encoding: Encoding) -> None:
        self._mentions, self._encoding = mentions, encoding
        self._query_of = encoding.anaphors.searchsorted(encoding.pair_anaphors)
        options = encoding.anaphor_scores[:, PRONOUN_OPTIONS]
        self._links, self._options = softmax(encoding.pair_scores[:, LINK], self._query_of, options)

    def links_of(
        self, anaphors: np.ndarray, least: float
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each link's place in `anaphors`, which ascend, its mention and its probability."""
        place = find(anaphors, self._encoding.pair_anaphors)
        kept = (place >= 0) & (self._links > least)
        return place[kept], self._encoding.pair_mentions[kept], self._links[kept]

    def options_of(self, anaphors: np.ndarray) -> np.ndarray:
        blank = np.zeros((1, self._options.shape[1]))
        return np.vstack([self._options, blank])[find(self._encoding.anaphors, anaphors)]

    def likely_antecedents(self, least: float) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of a description and a mention."""
        mentions = self._mentions
        nouns = np.flatnonzero((mentions.group < 0) & ~np.isin(mentions.kind, (NAME, COORDINATION)))
        nouns = nouns[~mentions.tokens.word_in(lexicon.ONES)[mentions.head[nouns]]]
        place, mention, _ = self.links_of(mentions.head[nouns], least)
        kept = mentions.group[mention] < 0
        return nouns[place[kept]], mention[kept]

    def evidence(
        self, anaphors: np.ndarray, query_of: np.ndarray, wanted: np.ndarray, group: np.ndarray
    ) -> Evidence:
        """`anaphors` are by query; `wanted` and `group` are the groups of pairs and of mentions."""
        encoding = self._encoding
        keys, row = np.unique(
            encoding.pair_anaphors << 32 | group[encoding.pair_mentions], return_inverse=True
        )
        same = np.full(len(keys) + 1, FAINTEST_SAMENESS, np.float32)
        np.maximum.at(same, row, encoding.pair_scores[:, SAME])
        at = find(keys, anaphors[query_of] << 32 | wanted)
        link = np.bincount(row, self._links, len(keys) + 1)
        return Evidence(link[at], same[at], self.options_of(anaphors))
