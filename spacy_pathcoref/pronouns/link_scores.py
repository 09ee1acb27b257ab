"""The first step's result: how likely each pronoun is to link to each mention, or to none."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..models.features import ranked, softmax

# What a pronoun can be instead of a link. "Missing" has a noun that is not among its candidates.
OPTIONS = ("pleonastic", "nounless", "split", "missing")
PLEONASTIC, NOUNLESS, SPLIT, MISSING = range(len(OPTIONS))

_SMALLEST_LINK = 0.003


class RawScores(NamedTuple):
    """Before the softmax. The first three are by pair, and the others by pronoun."""

    query_of: np.ndarray  # the pronoun's place, ascending
    candidates: np.ndarray
    pairs: np.ndarray
    options: np.ndarray
    in_construction: np.ndarray  # whether it is an "it" in a cleft, extraposition or weather clause

    @staticmethod
    def joined(parts: Sequence["RawScores"]) -> "RawScores":
        starts = np.cumsum([0, *(len(part.options) for part in parts[:-1])])
        shifted = (p._replace(query_of=p.query_of + s) for p, s in zip(parts, starts, strict=True))
        return RawScores(*map(np.concatenate, zip(*shifted, strict=True)))


class LinkScores(NamedTuple):
    """The links worth following, the likeliest first. Pronoun i's start at bounds[i]."""

    bounds: list[int]
    candidates: np.ndarray
    probabilities: np.ndarray
    options: np.ndarray
    in_construction: np.ndarray

    @staticmethod
    def of(raw: RawScores) -> "LinkScores":
        pairs, options = softmax(raw.pairs, raw.query_of, raw.options)
        kept, bounds = ranked(pairs, raw.query_of, len(options), pairs > _SMALLEST_LINK)
        return LinkScores(bounds, raw.candidates[kept], pairs[kept], options, raw.in_construction)
