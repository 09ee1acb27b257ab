"""The 64-bit keys of tables and models. Stored data depends on every constant here."""

from collections.abc import Iterable

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]  # missing from the stubs

KEY_SCHEME = 1

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_STIR = np.uint64(0xBF58476D1CE4E5B9)
_HALF = np.uint64(32)
_CACHED_KEYS = 2000


def hash_words(words: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(hash_string, words), dtype=np.uint64)


def combine(*parts: np.ndarray | int) -> np.ndarray:
    """One key for each row of the parts, which are hashes or small integers. Order matters."""
    key = np.zeros(1, dtype=np.uint64)
    for part in parts:
        key = (key + np.asarray(part).astype(np.uint64, copy=False) + _GOLDEN) * _STIR
        key ^= key >> _HALF
    return key


def find(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The position of each key, or -1."""
    if not len(sorted_keys):
        return np.full(keys.shape, -1)
    if len(sorted_keys) > _CACHED_KEYS and keys.size > 100:
        order = np.argsort(keys, axis=None)  # neighbours then search the same pages
        rows = np.empty(keys.shape, np.int64)
        rows.ravel()[order] = sorted_keys.searchsorted(keys.ravel()[order])
    else:
        rows = sorted_keys.searchsorted(keys)
    rows = np.minimum(rows, len(sorted_keys) - 1)
    return np.where(sorted_keys[rows] == keys, rows, -1)
