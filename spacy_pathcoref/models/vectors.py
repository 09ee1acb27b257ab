"""Our own vectors for words and slots. A word fits a slot as far as their product is large."""

import numpy as np

from ..syntax.hashing import find
from ..tables.association import HALF

STEP = 1 / 32  # values are stored as multiples of this, in a byte


class Vectors:
    def __init__(self, arrays: dict[str, np.ndarray], name: str = "vectors") -> None:
        self._keys, self._rows = arrays[f"{name}.keys"], arrays[f"{name}.rows"]
        self.arrays = self.named(name)

    def named(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}.keys": self._keys, f"{name}.rows": self._rows}

    def __getitem__(self, keys: np.ndarray) -> np.ndarray:
        """The last row is zero, for unknown keys."""
        rows = find(self._keys, (keys >> HALF).astype(np.uint32))
        return self._rows.take(rows, axis=0) * np.float32(STEP)
