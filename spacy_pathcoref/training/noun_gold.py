"""The right answers for names and descriptions, as far as a corpus gives them."""

from collections.abc import Sequence

import numpy as np

from ..syntax.descriptions import find_partners, may_describe
from ..syntax.mentions import NAME
from .alignment import MentionGold
from .dataset import RIGHT, UNKNOWN, WRONG
from .examples import Coverage, Parsed


class NounGold:
    """By mention: what it `weighs` as a query, which is 0 if nothing can be learnt from it."""

    def __init__(self, gold: MentionGold, examples: Sequence[Parsed]) -> None:
        mentions, self.chain = gold.mentions, gold.chain
        self._coverage = np.array([example.coverage for example in examples])[mentions.doc]
        is_name = mentions.kind == NAME
        marked = is_name | may_describe(mentions, find_partners(mentions))
        # Whether having no label means that it corefers with nothing.
        self.settled = (self.chain >= 0) | ((self._coverage == Coverage.ALL) & marked)
        usable = (self._coverage > Coverage.ALIASES) | (
            (self._coverage == Coverage.ALIASES) & is_name & (self.chain >= 0)
        )
        self.weighs = usable * np.array([example.weight for example in examples])[mentions.doc]

    def of_pairs(self, query: np.ndarray, candidate: np.ndarray) -> np.ndarray:
        own, other = self.chain[query], self.chain[candidate]
        unknown = (other < 0) & (~self.settled[query] | (self._coverage[query] == Coverage.ALIASES))
        right = (own >= 0) & (own == other)
        return np.select([right, unknown], [RIGHT, UNKNOWN], WRONG).astype(np.int8)

    def of_choices(
        self, queries: np.ndarray, query_of: np.ndarray, candidates: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """By pair, and by query for "new". Of an unsettled one, we know only what it is not."""
        labels = self.of_pairs(queries[query_of], candidates)
        new = np.bincount(query_of, labels == RIGHT, len(queries)) == 0
        labels[(labels == UNKNOWN) & ~self.settled[queries[query_of]]] = RIGHT
        # What a list of aliases leaves out is mostly no name at all, such as "Whereupon Victor".
        labels[labels == UNKNOWN] = WRONG
        return labels, new.astype(np.int8)[:, None]
