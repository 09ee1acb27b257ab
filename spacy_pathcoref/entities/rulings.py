"""The merges and splits that a reviewer made, which a trained model repeats.

No network could learn from one case that two names without a common word are one person.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..bundles import Bundle
from ..syntax.contexts import phrase_keys
from ..syntax.hashing import hash_words
from ..syntax.mentions import NAME, PRONOUN, Mentions

# Some entities that the model got wrong together, each with the keys of its phrases.
Ruling = Sequence[Sequence[int]]


def name_keys(mentions: Mentions) -> np.ndarray:
    """By mention, and 0 for all but names: only a name means the same in another place."""
    keys, names = np.zeros(len(mentions), np.uint64), np.flatnonzero(mentions.kind == NAME)
    bounds = zip(mentions.name_start[names], mentions.base_end[names], strict=True)
    keys[names] = hash_words(" ".join(mentions.tokens.words[start:end]) for start, end in bounds)
    return keys


class Rulings:
    """A ruling holds in a Doc that has two of its phrases. A later one wins."""

    def __init__(self, rulings: Sequence[Ruling] = ()) -> None:
        self.all = list(rulings)
        self._by_key: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for number, ruling in enumerate(rulings):
            for entity, keys in enumerate(ruling):
                for key in keys:
                    self._by_key[key].append((number, entity))

    @staticmethod
    def of(model: Bundle) -> "Rulings":
        return Rulings(model.meta.get("rulings", ()))

    def groups(self, mentions: Mentions, free: np.ndarray) -> list[list[int]]:
        """Of the `free` mentions: those that are one entity, and no other."""
        if not self.all:
            return []
        matches, seen = [], defaultdict(set)
        nouns = np.flatnonzero(free & (mentions.kind != PRONOUN))
        columns = (mentions.index, mentions.doc, name_keys(mentions), phrase_keys(mentions))
        for mention, doc, *keys in zip(*(c[nouns].tolist() for c in columns), strict=True):
            for key in keys:
                for number, entity in self._by_key.get(key, ()):
                    matches.append((number, mention, doc, entity))
                    seen[doc, number].add(key)
        owners = {
            mention: (doc, number, entity)
            for number, mention, doc, entity in sorted(matches, key=lambda match: match[0])
            if len(seen[doc, number]) >= min(2, sum(map(len, self.all[number])))
        }
        groups = defaultdict(list)
        for mention, owner in sorted(owners.items()):
            groups[owner].append(mention)
        return list(groups.values())
