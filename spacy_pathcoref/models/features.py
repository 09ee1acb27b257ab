"""Named features, and the choices that a model ranks."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..errors import PathcorefError
from ..syntax.tokens import expand_ranges


@dataclass
class Features:
    """Columns by name. A number may be a block of columns; a symbol is a hash or a small code.

    A stored model lists the names that it reads, so a changed feature needs a new name.
    """

    size: int
    numbers: dict[str, np.ndarray] = field(default_factory=dict)
    symbols: dict[str, np.ndarray] = field(default_factory=dict)

    def rows(self, chosen: np.ndarray | list[int]) -> "Features":
        numbers, symbols = (
            {name: column[chosen] for name, column in kind.items()}
            for kind in (self.numbers, self.symbols)
        )
        return Features(len(chosen), numbers, symbols)

    def matrix(self, names: Sequence[str]) -> np.ndarray:
        columns = pick(self.numbers, names)
        widths = [1 if column.ndim == 1 else column.shape[1] for column in columns]
        rows = np.empty((sum(widths), self.size), dtype=np.float32)
        start = 0
        for column, width in zip(columns, widths, strict=True):
            rows[start : start + width] = column.T
            start += width
        return rows.T

    def symbol_matrix(self, names: Sequence[str]) -> np.ndarray:
        rows = np.empty((len(names), self.size), dtype=np.uint64)
        for row, column in enumerate(pick(self.symbols, names)):
            rows[row] = column
        return rows.T

    def column_names(self, names: Sequence[str]) -> list[str]:
        """The name behind each column of `matrix`."""
        return [name for name in names for _ in range(int(np.prod(self.numbers[name].shape[1:])))]


def damped(count: np.ndarray, most: float) -> np.ndarray:
    """Bounded, so that a longer text or a larger table gives no value unseen in training."""
    return np.log1p(np.clip(count, 0, most).astype(np.float32))


def pick(columns: dict[str, np.ndarray], names: Sequence[str]) -> list[np.ndarray]:
    try:
        return [columns[name] for name in names]
    except KeyError as error:
        raise PathcorefError(
            f"The model reads the feature {error}, which this release does not compute. "
            "Upgrade spacy-pathcoref."
        ) from error


PARTS = ("queries", "items", "pairs")


@dataclass
class Choices:
    """Each query (an anaphor) chooses one of its pairs (with an item, a mention) or an option."""

    queries: Features
    items: Features
    pairs: Features
    query_of: np.ndarray  # by pair, ascending
    item_of: np.ndarray

    @staticmethod
    def of_options(queries: Features) -> "Choices":
        nothing = np.zeros(0, dtype=np.int64)
        return Choices(queries, Features(0), Features(0), nothing, nothing)


def nearest_in(
    pool: np.ndarray, at: np.ndarray, before: int, after: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """So many of the pool on each side of each position in it, as (which position, member)."""
    which, row = expand_ranges(np.maximum(at - before, 0), np.minimum(at + after, len(pool)))
    return which, pool[row]


def softmax(
    pairs: np.ndarray, query_of: np.ndarray, options: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Probabilities over each query's pairs and options. Scores are small enough for float64."""
    pair_odds = np.exp(np.minimum(pairs, 300), dtype=np.float64)
    option_odds = np.exp(np.minimum(options, 300), dtype=np.float64)
    total = np.bincount(query_of, pair_odds, len(options)) + option_odds.sum(axis=1) + 1e-300
    return pair_odds / total[query_of], option_odds / total[:, None]


def ranked(
    scores: np.ndarray, query_of: np.ndarray, n_queries: int, keep: np.ndarray | None = None
) -> tuple[np.ndarray, list[int]]:
    """The kept pairs by query and falling score, and where each query's begin and end."""
    pairs = np.arange(len(scores)) if keep is None else np.flatnonzero(keep)
    pairs = pairs[np.lexsort((-scores[pairs], query_of[pairs]))]
    return pairs, query_of[pairs].searchsorted(np.arange(n_queries + 1)).tolist()
