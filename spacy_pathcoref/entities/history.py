"""How often, and how lately, each mention's entity is named."""

import numpy as np

from ..syntax import labels
from ..syntax.mentions import NAME, Mentions
from ..syntax.tokens import running_count

_NEARBY = 300  # tokens


class History:
    """Arrays by mention. "Earlier" counts include the mention itself."""

    def __init__(self, mentions: Mentions, entity: np.ndarray) -> None:
        tokens, n_mentions = mentions.tokens, len(mentions)
        order = np.argsort(entity, kind="stable")
        place = np.empty_like(order)
        place[order] = mentions.index
        stride = len(tokens.index) + 2 * _NEARBY
        keys = (entity * stride + mentions.head)[order]
        first = entity[order].searchsorted(entity)
        subjects = running_count(tokens.dep_in(labels.SUBJECT)[mentions.head[order]])
        self.earlier = place - first + 1
        self.earlier_subjects = subjects[place + 1] - subjects[first]
        self.just_before = place - keys.searchsorted(keys - _NEARBY)[place]
        self.just_after = keys.searchsorted(keys + _NEARBY)[place] - place - 1
        self.named = np.bincount(entity, mentions.kind == NAME, n_mentions)[entity] > 0
        self.opens_text = entity - mentions.doc.searchsorted(mentions.doc)
        self._entity, self._keys, self._order, self._stride = entity, keys, order, stride
        # The entity's next mention, or one past the last of all.
        self.next = np.full(n_mentions, n_mentions)
        continues = entity[order[1:]] == entity[order[:-1]]
        self.next[order[:-1][continues]] = order[1:][continues]

    def named_after(self, mention: np.ndarray, token: np.ndarray) -> np.ndarray:
        """The first mention of each one's entity after the token, or -1."""
        entity = self._entity[mention]
        place = np.minimum(
            self._keys.searchsorted(entity * self._stride + token), len(self._keys) - 1
        )
        found = self._order[place]
        later = (self._entity[found] == entity) & (
            self._keys[place] > entity * self._stride + token
        )
        return np.where(later, found, -1)
