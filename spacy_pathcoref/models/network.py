"""A small feed-forward ranker in numpy.

Queries and items are encoded once; a pair adds its own features to both encodings and passes two
hidden layers. Options, such as "pleonastic", are scored from the query alone.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..bundles import Bundle
from ..syntax.hashing import combine, find, hash_words
from .features import PARTS, Choices, Features, pick, softmax


class Inputs(NamedTuple):
    numbers: np.ndarray
    symbols: np.ndarray  # rows of the embedding table


def relu(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, 0, out=values)


class Network:
    """`layout` has the feature names of each part, and the options."""

    def __init__(self, layout: dict[str, Any], weights: dict[str, np.ndarray]) -> None:
        self.layout = layout
        self.weights = {
            name: array.astype(np.float32) if array.dtype.kind == "f" else array
            for name, array in weights.items()
        }
        self.width = len(self.weights["hidden"])

    @staticmethod
    def read(name: str, meta: dict[str, Any], arrays: dict[str, np.ndarray]) -> "Network":
        prefix = f"{name}."
        weights = {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
        return Network(meta[name], weights)

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        halved = {"embeddings": self.weights["embeddings"].astype(np.float16)}
        return {f"{name}.{key}": array for key, array in (self.weights | halved).items()}

    def bundled(self, name: str) -> Bundle:
        return Bundle("model", {name: self.layout}, self.arrays(name))

    @cached_property
    def _symbol_names(self) -> dict[str, np.ndarray]:
        return {part: symbol_names(part, self.layout[part]["symbols"]) for part in PARTS}

    def inputs(self, part: str, features: Features) -> Inputs:
        """An unknown symbol gets the last row of the table, which is zero."""
        layout = self.layout[part]
        keys = combine(self._symbol_names[part], features.symbol_matrix(layout["symbols"]))
        return Inputs(features.matrix(layout["numbers"]), find(self.weights["symbols"], keys))

    @cached_property
    def _first_layers(self) -> dict[str, tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """By part: weights of numbers and of symbols, and bias, with the scaling folded in."""
        layers = {}
        for part in PARTS:
            mean, scale = self.weights[f"{part}.mean"], self.weights[f"{part}.scale"]
            numbers = self.weights[f"{part}.weight"][: len(mean)] / scale[:, None]
            bias = self.weights[f"{part}.bias"] - mean @ numbers
            layers[part] = numbers, self.weights[f"{part}.weight"][len(mean) :], bias
        return layers

    def encode(self, part: str, inputs: Inputs) -> np.ndarray:
        numbers, symbols, bias = self._first_layers[part]
        encoded = inputs.numbers @ numbers
        if len(symbols):
            embedded = self.weights["embeddings"].take(inputs.symbols, axis=0)
            encoded += embedded.reshape(len(encoded), len(symbols)) @ symbols
        encoded += bias
        return encoded

    def encode_features(self, part: str, features: Features) -> np.ndarray:
        return self.encode(part, self.inputs(part, features))

    def pair_layer(self, widths: dict[str, int]) -> tuple[np.ndarray, np.ndarray]:
        """The weights and bias for rows that have these blocks of columns, in this order.

        A block that the network was not trained on gets zeros.
        """
        weights, _, bias = self._first_layers["pairs"]
        ends = np.cumsum(list(widths.values()))
        blocks = dict(zip(widths, np.split(np.arange(ends[-1]), ends[:-1]), strict=True))
        spread = np.zeros((ends[-1], self.width), np.float32)
        spread[np.concatenate(pick(blocks, self.layout["pairs"]["numbers"]))] = weights
        return spread, bias

    def finish(self, summed: np.ndarray) -> np.ndarray:
        """From the sum of a pair's three encodings to its score."""
        hidden = relu(summed) @ self.weights["hidden"]
        hidden += self.weights["hidden_bias"]
        return relu(hidden) @ self.weights["out"]

    def scores(
        self, choices: Choices, edit: Callable[[str, Inputs], Inputs] | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """By pair, and by query and option. `edit` may change each part's inputs first."""
        inputs = [self.inputs(part, getattr(choices, part)) for part in PARTS]
        edited = map(edit, PARTS, inputs) if edit else inputs
        queries, items, pairs = map(self.encode, PARTS, edited)
        return self.combine(queries, items, pairs, choices.query_of, choices.item_of)

    def probabilities(self, choices: Choices) -> tuple[np.ndarray, np.ndarray]:
        pairs, options = self.scores(choices)
        return softmax(pairs, choices.query_of, options)

    def combine(
        self,
        queries: np.ndarray,
        items: np.ndarray,
        pairs: np.ndarray,
        query_of: np.ndarray,
        item_of: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray]:
        pairs += np.ascontiguousarray(queries[:, : self.width]).take(query_of, axis=0)
        pairs += items.take(item_of, axis=0)
        options = relu(queries[:, self.width :]) @ self.weights["options"]
        return self.finish(pairs), options + self.weights["options_bias"]

    def effects(self, choices: Choices) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """How much lower the scores are if a family of features is made average or unknown."""
        pairs, options = self.scores(choices)
        names = [name for part in PARTS for kind in self.layout[part].values() for name in kind]
        found = {}
        for family in sorted(set(map(family_of, names))):

            def blank(part: str, inputs: Inputs, family: str = family) -> Inputs:
                layout = self.layout[part]
                columns = getattr(choices, part).column_names(layout["numbers"])
                numbers, symbols = (
                    np.array([family_of(name) == family for name in names], dtype=bool)
                    for names in (columns, layout["symbols"])
                )
                return Inputs(
                    np.where(numbers, self.weights[f"{part}.mean"], inputs.numbers),
                    np.where(symbols, -1, inputs.symbols),
                )

            blank_pairs, blank_options = self.scores(choices, blank)
            found[family] = pairs - blank_pairs, options - blank_options
        return found

    def pair_effects(self, choices: Choices, prefix: str = "") -> list[dict[str, float]]:
        """For each pair, its score and the `effects` on it."""
        columns = {"score": self.scores(choices)[0]}
        columns |= {family: pairs for family, (pairs, _) in self.effects(choices).items()}
        names = [prefix + name for name in columns]
        rows = np.transpose(list(columns.values())).tolist()
        return [dict(zip(names, row, strict=True)) for row in rows]


def symbol_names(part: str, names: list[str]) -> np.ndarray:
    return hash_words(f"{part}.{name}" for name in names)


def family_of(feature: str) -> str:
    """Features are named `family.detail`."""
    return feature.partition(".")[0]
