"""A word's gender and number from its letters: a linear model over hashed n-grams."""

import numpy as np

from ..syntax.hashing import combine

# What the word is: alone, the first of a name, or the last of a phrase.
WORD, FIRST, LAST = range(3)

STEP = 1 / 16  # weights are stored as multiples of this, in a byte

_WIDTH = 24
_AFFIXES = 7
_INNER = 8  # how many four-letter runs are read


def spelling_rows(words: list[str], roles: np.ndarray, n_rows: int) -> np.ndarray:
    """The rows of the weight matrix that each word adds up; shape (words, features)."""
    forward, backward = (
        np.array([f"{word[::step]} " for word in words], dtype=f"U{_WIDTH}")
        .view(np.uint32)
        .reshape(len(words), _WIDTH)
        .astype(np.uint64)
        for step in (1, -1)
    )
    places = combine(np.arange(_AFFIXES))
    prefixes = np.cumsum(forward[:, :_AFFIXES] * places, axis=1)
    suffixes = np.cumsum(backward[:, :_AFFIXES] * places, axis=1) + np.uint64(1)
    runs = np.add.reduce(
        [forward[:, 1 + k : 1 + k + _INNER] * places[k] for k in range(4)]
    ) + np.uint64(2)
    affixes = np.hstack([prefixes[:, 1:], suffixes])
    # Lone words and first names share what their affixes say, and each has its own correction.
    keys = np.hstack([combine(affixes, roles[:, None]), combine(affixes[:, 2:6]), combine(runs)])
    return (keys % np.uint64(n_rows)).astype(np.int64)


def spelling_gender(weights: np.ndarray | None, words: list[str], roles: np.ndarray) -> np.ndarray:
    if weights is None or not words:
        return np.full((len(words), 4), 0.25)
    rows = spelling_rows(words, roles, len(weights))
    scores = weights.take(rows.T, axis=0).sum(axis=0, dtype=np.float32) * np.float32(STEP)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
