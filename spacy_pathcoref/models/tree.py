"""A decision tree over symbols, as arrays."""

import numpy as np

from ..bundles import Bundle
from .features import Features


class Tree:
    """An inner node tests whether one feature has one value; a leaf has no children (-1)."""

    def __init__(self, bundle: Bundle) -> None:
        self.names: list[str] = bundle.meta["features"]
        self.arrays = bundle.arrays

    def paths(self, features: Features) -> list[np.ndarray]:
        """The node that each row is at, from the root down to the leaves."""
        symbols, arrays = features.symbol_matrix(self.names), self.arrays
        steps = [np.zeros(len(symbols), dtype=np.int64)]
        while (arrays["children"][node := steps[-1], 0] >= 0).any():
            matches = (
                symbols[np.arange(len(node)), arrays["feature"][node]] == arrays["value"][node]
            )
            child = arrays["children"][node, matches.astype(int)]
            steps.append(np.where(child < 0, node, child))
        return steps

    def predict(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        """Each row's class, and its calibrated probabilities."""
        leaves = self.paths(features)[-1]
        return self.arrays["counts"][leaves].argmax(axis=1), self.arrays["probabilities"][leaves]

    def effects(self, features: Features, row: int, of_class: int) -> dict[str, float]:
        """How each feature's tests on the way down changed the class's share."""
        counts = self.arrays["counts"]
        share = counts[:, of_class] / counts.sum(axis=1)
        nodes = [int(step[row]) for step in self.paths(features)]
        found = {"share at the root": float(share[0])}
        for node, child in zip(nodes, nodes[1:], strict=False):
            if child != node:
                name = self.names[self.arrays["feature"][node]]
                found[name] = found.get(name, 0.0) + float(share[child] - share[node])
        return found
