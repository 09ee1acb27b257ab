"""Word and slot vectors: a truncated SVD of the tables' positive mutual information."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from ..bundles import Bundle
from ..models.vectors import STEP, Vectors
from ..syntax.hashing import find
from ..tables.association import HALF
from ..tables.counts import CountTable


def fit_vectors(tables: Bundle, width: int, n_words: int, n_slots: int, seed: int) -> Vectors:
    triples = CountTable.among(tables.arrays, "triples")
    slots = _commonest(CountTable.among(tables.arrays, "slots"), n_slots)
    words = _commonest(CountTable.among(tables.arrays, "nodes"), n_words)
    row = find(slots.keys, triples.keys >> HALF)
    column = find(words.keys, triples.keys << HALF >> HALF)
    known = (row >= 0) & (column >= 0)
    row, column, seen = row[known], column[known], triples.counts[known, 0].astype(float)
    expected = slots[slots.keys][row, 0] * words[words.keys][column, 0]
    information = np.log1p(seen * tables.meta["totals"]["triples"] / expected)
    shape = (max(len(slots.keys), width), max(len(words.keys), width))
    matrix = sparse.csr_matrix((information, (row, column)), shape=shape)
    left, values, right = randomized_svd(matrix, width, random_state=seed)
    rows = np.vstack([left[: len(slots.keys)], right.T[: len(words.keys)]]) * np.sqrt(values)
    rows *= np.sqrt(width) / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)
    keys, order = np.unique(np.concatenate([slots.keys, words.keys]), return_index=True)
    stored = np.rint(np.vstack([rows[order], np.zeros(width)]) / STEP).clip(-127, 127)
    return Vectors({"vectors.keys": keys.astype(np.uint32), "vectors.rows": stored.astype(np.int8)})


def _commonest(table: CountTable, n_keys: int) -> CountTable:
    chosen = np.argsort(table.counts[:, 0], kind="stable")[-n_keys:]
    return CountTable.tally(table.keys[chosen] >> HALF, table.counts[chosen])
