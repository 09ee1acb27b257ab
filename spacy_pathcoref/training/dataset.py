"""Labelled choices, packed into matrices for fitting."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..models.features import PARTS, Choices, softmax
from ..models.network import Inputs, Network, symbol_names
from ..syntax.hashing import combine, find
from ..syntax.tokens import expand_ranges

# A choice's label.
# An unknown one takes no part in the softmax; of several right ones, any will do.
WRONG, RIGHT, UNKNOWN = 0, 1, -1


class Labelled(NamedTuple):
    choices: Choices
    pair_labels: np.ndarray
    option_labels: np.ndarray  # shape (queries, options)
    weights: np.ndarray  # by query
    groups: np.ndarray  # by query: its text, so that folds do not split one
    soft: bool = False  # the labels are the very probabilities to learn, as a teacher gives them


@dataclass
class Dataset:
    layout: dict[str, Any]
    parts: dict[str, Inputs]  # the symbols are keys until `indexed` turns them into rows
    query_of: np.ndarray
    item_of: np.ndarray
    pair_labels: np.ndarray
    option_labels: np.ndarray
    weights: np.ndarray
    groups: np.ndarray
    soft: np.ndarray  # by query

    @staticmethod
    def pack(
        batches: Iterable[Labelled],
        *,
        layout: dict[str, Any] | None = None,
        keep: Callable[[str], bool] = lambda name: True,
    ) -> "Dataset":
        """Reads the layout's features, or else all that `keep` accepts."""
        parts: dict[str, list[Inputs]] = {part: [] for part in PARTS}
        columns = []
        n_queries = n_items = 0
        for choices, *labels, soft in batches:
            layout = layout or {
                part: {
                    kind: [name for name in getattr(getattr(choices, part), kind) if keep(name)]
                    for kind in ("numbers", "symbols")
                }
                for part in PARTS
            }
            for part in PARTS:
                features, names = getattr(choices, part), layout[part]
                symbols = features.symbol_matrix(names["symbols"])
                keys = combine(symbol_names(part, names["symbols"]), symbols)
                parts[part].append(
                    Inputs(
                        np.ascontiguousarray(features.matrix(names["numbers"])),
                        np.ascontiguousarray(keys),
                    )
                )
            places = choices.query_of + n_queries, choices.item_of + n_items
            columns.append((*places, *labels, np.full(choices.queries.size, soft)))
            n_queries += choices.queries.size
            n_items += choices.items.size
        assert layout is not None, "a dataset needs at least one batch"
        joined = {
            part: Inputs(*map(np.concatenate, zip(*parts.pop(part), strict=True))) for part in PARTS
        }
        return Dataset(layout, joined, *map(np.concatenate, zip(*columns, strict=True)))

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def answerable(self) -> np.ndarray:
        """The queries that have a right choice."""
        right = np.bincount(self.query_of, self.pair_labels > WRONG, len(self)) > 0
        return np.flatnonzero(
            (right | (self.option_labels > WRONG).any(axis=1)) & (self.weights > 0)
        )

    def indexed(self, symbols: np.ndarray) -> "Dataset":
        parts = {part: Inputs(n, find(symbols, keys)) for part, (n, keys) in self.parts.items()}
        return replace(self, parts=parts)

    def select(self, queries: np.ndarray) -> "Dataset":
        query_of, pairs = expand_ranges(
            self.query_of.searchsorted(queries), self.query_of.searchsorted(queries, side="right")
        )
        items, item_of = np.unique(self.item_of[pairs], return_inverse=True)
        rows = dict(zip(PARTS, (queries, items, pairs), strict=True))
        parts = {
            part: Inputs(*(matrix.take(rows[part], axis=0) for matrix in inputs))
            for part, inputs in self.parts.items()
        }
        by_query = (
            column[queries] for column in (self.option_labels, self.weights, self.groups, self.soft)
        )
        return Dataset(self.layout, parts, query_of, item_of, self.pair_labels[pairs], *by_query)

    def scores(self, network: Network, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of these queries' pairs and options."""
        results = []
        for chunk in np.array_split(queries, 1 + len(queries) // 1000):
            batch = self.select(chunk).indexed(network.weights["symbols"])
            queries, items, pairs = (network.encode(part, batch.parts[part]) for part in PARTS)
            results.append(network.combine(queries, items, pairs, batch.query_of, batch.item_of))
        pair_scores, option_scores = map(np.concatenate, zip(*results, strict=True))
        return pair_scores, option_scores

    def probabilities(
        self, pairs: np.ndarray, options: np.ndarray, least: float = WRONG
    ) -> tuple[np.ndarray, np.ndarray]:
        """The softmax over the choices that have at least this label."""
        return softmax(
            np.where(self.pair_labels >= least, pairs, -np.inf),
            self.query_of,
            np.where(self.option_labels >= least, options, -np.inf),
        )

    def targets(self, pairs: np.ndarray, options: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Soft labels as they are; else the right choices, shared out by their scores."""
        right_pairs, right_options = self.probabilities(pairs, options, RIGHT)
        return (
            np.where(self.soft[self.query_of], np.maximum(self.pair_labels, 0), right_pairs),
            np.where(self.soft[:, None], np.maximum(self.option_labels, 0), right_options),
        )
