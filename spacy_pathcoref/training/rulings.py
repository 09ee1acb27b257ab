"""Finds where a reviewer's entities differ from a model's, and makes rulings of that."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..entities.rulings import Ruling, name_keys
from ..syntax.contexts import phrase_keys
from ..syntax.mentions import PRONOUN
from .alignment import Gold


def find_rulings(gold: Gold, reviewed: np.ndarray) -> list[Ruling]:
    """`reviewed` is by Doc. A corpus's entities follow its own guide, and correct nothing."""
    mentions = gold.mentions
    nouns = np.flatnonzero((gold.chain >= 0) & (mentions.kind != PRONOUN) & reviewed[mentions.doc])
    columns = gold.chain, name_keys(mentions), phrase_keys(mentions)
    return [_ruling(*(c[each].tolist() for c in columns)) for each in _disputes(gold, nouns)]


def _disputes(gold: Gold, nouns: np.ndarray) -> Iterator[np.ndarray]:
    """The nouns that hang together by a label or by the model, where the two differ."""
    chain, entity = gold.chain[nouns], gold.discourse.entities.of_mention[nouns]
    n_chains = chain.max(initial=0) + 1
    size = n_chains + len(gold.mentions)
    edges = coo_array((np.ones(len(nouns)), (chain, n_chains + entity)), shape=(size, size))
    part = connected_components(edges, directed=False)[1][chain]
    for number in np.unique(part):
        own = part == number
        if np.ptp(chain[own]) or np.ptp(entity[own]):
            yield nouns[own]


def _ruling(chains: list[int], names: list[int], phrases: list[int]) -> Ruling:
    """A name that the reviewer gave to two entities holds only where it stands."""
    bearers, entities = defaultdict(set), defaultdict(set)
    for chain, name in zip(chains, names, strict=True):
        bearers[name].add(chain)
    for chain, name, phrase in zip(chains, names, phrases, strict=True):
        entities[chain].add(name if name and len(bearers[name]) == 1 else phrase)
    return [sorted(keys) for keys in entities.values()]
