"""From the encoder's states and attention to scores, in numpy."""

from collections.abc import Mapping

import numpy as np

from ..network import relu
from .shapes import FAINTEST_ATTENTION, WindowScores

_PREFIX = "encoder.heads."


class Heads:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._weights = {
            name.removeprefix(_PREFIX): array.astype(np.float32)
            for name, array in arrays.items()
            if name.startswith(_PREFIX)
        }

    def _linear(self, name: str, inputs: np.ndarray) -> np.ndarray:
        weight = self._weights[f"{name}.weight"]
        flat = inputs.reshape(-1, weight.shape[1]) @ weight.T + self._weights[f"{name}.bias"]
        return flat.reshape(*inputs.shape[:-1], len(weight))

    def __call__(
        self, anaphors: np.ndarray, mentions: np.ndarray, attention: np.ndarray, codes: np.ndarray
    ) -> WindowScores:
        mean, scale = self._weights["mean"], self._weights["scale"]
        own, query, alone = np.split(self._linear("anaphor", (anaphors - mean) / scale), 3, axis=1)
        theirs, key = np.split(self._linear("mention", (mentions - mean) / scale), 2, axis=1)
        hidden = self._linear("attention", np.log(attention + FAINTEST_ATTENTION) / 2 + 3)
        hidden += self._linear("product", query[:, None] * key)
        hidden += self._weights["codes"][codes].sum(axis=2)
        hidden += own[:, None] + theirs
        return WindowScores(
            self._linear("pair_scores", relu(hidden)), self._linear("anaphor_scores", relu(alone))
        )
