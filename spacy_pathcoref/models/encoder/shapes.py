"""What the encoder reads and gives. Training and resolving share these."""

from typing import NamedTuple

import numpy as np

# A layer's four matrices, and what the base model calls their parts.
MATRICES = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "merge": ("attention.output.dense",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
}
NORMS = {"merge": "attention.output.LayerNorm", "narrow": "output.LayerNorm"}

# The scores of an anaphor and a mention together: that the pronoun links to it, that the two are
# one entity, and that it gives "one" its sense.
LINK, SAME, SENSE = range(3)
# The scores of an anaphor alone.
PRONOUN_OPTIONS, USES, ONE_OPTIONS = slice(0, 4), slice(4, 10), slice(10, 12)
N_PAIR_SCORES, N_ANAPHOR_SCORES = 3, 12
N_CODES = 64
FAINTEST_ATTENTION = 1e-4


class Reach(NamedTuple):
    """In subwords: a window's greatest length, and the text that it keeps around an anaphor."""

    length: int
    before: int
    after: int


class Window(NamedTuple):
    """A stretch of text that is encoded at once. Positions count its subwords."""

    ids: np.ndarray
    anaphors: np.ndarray  # positions
    spans: np.ndarray  # shape (mentions, 2): where each mention's head or name starts and ends
    codes: np.ndarray  # shape (anaphors, mentions, n): distances and kinds, under N_CODES

    def pooling(self) -> "Pooling":
        positions = np.arange(len(self.ids))
        within = (self.spans[:, :1] <= positions) & (positions < self.spans[:, 1:])
        rows = np.union1d(np.flatnonzero(within.any(axis=0)), self.anaphors)
        sums = within.astype(np.float32)
        means = np.ascontiguousarray(sums[:, rows] / sums.sum(axis=1, keepdims=True))
        return Pooling(rows, rows.searchsorted(self.anaphors), np.ascontiguousarray(sums.T), means)


class Pooling(NamedTuple):
    """From subwords to mentions. The last layer is computed only for the `rows`."""

    rows: np.ndarray
    anaphor_rows: np.ndarray  # places in `rows`
    sums: np.ndarray  # shape (subwords, mentions)
    means: np.ndarray  # shape (mentions, rows)


class WindowScores(NamedTuple):
    pairs: np.ndarray  # shape (anaphors, mentions, N_PAIR_SCORES)
    anaphors: np.ndarray  # shape (anaphors, N_ANAPHOR_SCORES)
