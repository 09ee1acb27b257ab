"""Sorted 64-bit keys beside rows of counts.

pronoun_paths, noun_paths: a path at one level; same, different, and chance agreement in hundredths
first_gender, gender: a noun, a whole name, or a name's first or last word; masc, fem, neut, plur
triples, slots, nodes: a parent, relation and word, and its two marginals; one count
linked_*: the same, along coreferent paths
"""

from dataclasses import dataclass

import numpy as np

from ..syntax.hashing import find

# The tables of the bootstrap, and how many counts each key has.
COLUMNS = {
    "pronoun_paths": 3,
    "first_gender": 4,
    "noun_paths": 3,
    "gender": 4,
    "triples": 1,
    "slots": 1,
    "nodes": 1,
    "linked_triples": 1,
    "linked_slots": 1,
    "linked_nodes": 1,
}


@dataclass(frozen=True)
class CountTable:
    keys: np.ndarray
    counts: np.ndarray  # shape (keys, columns)

    @staticmethod
    def tally(keys: np.ndarray, counts: np.ndarray | None = None) -> "CountTable":
        """Sum the rows that share a key; without rows, count the keys."""
        counts = np.ones((len(keys), 1)) if counts is None else counts
        order = np.argsort(keys)
        keys, counts = keys[order], counts[order].astype(np.uint64, copy=False)
        if not len(keys):
            return CountTable(keys, counts)
        starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
        return CountTable(keys[starts], np.add.reduceat(counts, starts))

    @staticmethod
    def merge(tables: list["CountTable"]) -> "CountTable":
        return CountTable.tally(
            np.concatenate([table.keys for table in tables]),
            np.concatenate([table.counts for table in tables]),
        )

    @staticmethod
    def among(arrays: dict[str, np.ndarray], name: str) -> "CountTable":
        """The table of that name, or an empty one."""
        if f"{name}.keys" not in arrays:
            return CountTable(np.zeros(0, np.uint64), np.zeros((0, COLUMNS.get(name, 1)), np.uint8))
        return CountTable(arrays[f"{name}.keys"], arrays[f"{name}.counts"])

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}.keys": self.keys, f"{name}.counts": self.counts}

    def __getitem__(self, keys: np.ndarray) -> np.ndarray:
        """The rows as floats, zero for an unknown key."""
        if not len(self.keys):
            return np.zeros((*keys.shape, self.counts.shape[1]))
        rows = find(self.keys, keys)
        return self.counts[rows] * (rows >= 0)[..., None].astype(np.float64)
