"""Whom each mention stands for, once the pronouns are resolved."""

from typing import NamedTuple

import numpy as np

from ..syntax.tokens import expand_ranges


class Identities(NamedTuple):
    """By row, in the order of the mentions: an entity that one may stand for, and how likely."""

    mention: np.ndarray
    entity: np.ndarray
    share: np.ndarray

    def of(self, mentions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows of these mentions: which one's each is, its entity and its share."""
        which, row = expand_ranges(*self.mention.searchsorted([mentions, mentions + 1]))
        return which, self.entity[row], self.share[row]
