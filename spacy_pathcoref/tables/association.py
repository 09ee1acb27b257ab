"""Mutual information between a word and a slot, which is a parent with a relation."""

import numpy as np

from .counts import CountTable

HALF = np.uint64(32)

# Added to the seen and the expected count, so that an unseen triple is improbable only as far as
# the corpus was large enough to expect it.
_UNSEEN = 0.5


def triple_key(slot: np.ndarray, node: np.ndarray) -> np.ndarray:
    """Half of each hash, so that a slot's triples lie together and can be listed."""
    return (slot >> HALF << HALF) | (node >> HALF)


class Association:
    def __init__(self, arrays: dict[str, np.ndarray], totals: dict[str, int], linked: bool) -> None:
        prefixes = ["", "linked_"] if linked else [""]
        self.triples, self.slots, self.nodes = (
            [CountTable.among(arrays, prefix + name) for prefix in prefixes]
            for name in ("triples", "slots", "nodes")
        )
        self.total = max(sum(totals.get(f"{prefix}triples", 0) for prefix in prefixes), 1)

    def count(self, slot: np.ndarray, node: np.ndarray) -> np.ndarray:
        return _summed(self.triples, triple_key(slot, node))

    def slot_count(self, slot: np.ndarray) -> np.ndarray:
        return _summed(self.slots, slot)

    def node_count(self, node: np.ndarray) -> np.ndarray:
        return _summed(self.nodes, node)

    def information(self, seen: np.ndarray, slots: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """From the three counts, for callers that have looked the marginals up once."""
        return np.log((seen + _UNSEEN) / (slots * nodes / self.total + _UNSEEN))

    def mi(self, slot: np.ndarray, node: np.ndarray) -> np.ndarray:
        return self.information(
            self.count(slot, node), self.slot_count(slot), self.node_count(node)
        )


def _summed(tables: list[CountTable], keys: np.ndarray) -> np.ndarray:
    return np.add.reduce([table[keys][..., 0] for table in tables])
