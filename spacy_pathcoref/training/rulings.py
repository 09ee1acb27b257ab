"""Finds where a reviewer's entities differ from a model's, and makes rulings of that."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..entities.rulings import Ruling, name_keys
from ..syntax.contexts import phrase_keys
from ..syntax.mentions import PRONOUN
from .alignment import Gold


class _Part(NamedTuple):
    """The nouns that the reviewer and the model both take for one thing."""

    chain: int
    entity: int
    keys: list[int]  # that of the fullest name first


def find_rulings(gold: Gold, entity: np.ndarray) -> list[Ruling]:
    """`entity` is the model's, by mention. Splits come first, and merges join their parts."""
    parts = sorted(_parts(gold, entity), key=lambda part: -len(part.keys))
    rulings = []
    for same, group_of in (False, lambda part: part.entity), (True, lambda part: part.chain):
        largest: dict[int, _Part] = {}
        for part in parts:
            if (other := largest.setdefault(group_of(part), part)) is not part:
                rulings.append(Ruling(same, part.keys[:1] if same else part.keys, other.keys[0]))
    return rulings


def _parts(gold: Gold, entity: np.ndarray) -> list[_Part]:
    """A name that several parts of a Doc have is known only where it stands."""
    mentions = gold.mentions
    nouns = np.flatnonzero(gold.placed & (gold.chain >= 0) & (mentions.kind != PRONOUN))
    nouns = nouns[np.argsort((mentions.name_start - mentions.base_end)[nouns], kind="stable")]
    columns = gold.chain, entity, mentions.doc, name_keys(mentions), phrase_keys(mentions)
    rows = list(zip(*(column[nouns].tolist() for column in columns), strict=True))
    bearers = defaultdict(set)
    names: dict[tuple[int, int], list[int]] = defaultdict(list)
    phrases: dict[tuple[int, int], list[int]] = defaultdict(list)
    for chain, own, doc, name, _ in rows:
        bearers[doc, name].add((chain, own))
    for chain, own, doc, name, phrase in rows:
        is_own_name = name and len(bearers[doc, name]) == 1
        names[chain, own] += [name] if is_own_name else []
        phrases[chain, own] += [] if is_own_name else [phrase]
    return [_Part(*part, list(dict.fromkeys(names[part] + phrases[part]))) for part in names]
