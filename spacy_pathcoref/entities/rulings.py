"""The merges and splits that a reviewer made, which a trained model repeats.

No network could learn from one case that two names without a common word are one person.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..bundles import Bundle
from ..syntax.contexts import phrase_keys
from ..syntax.hashing import hash_words
from ..syntax.mentions import NAME, PRONOUN, Mentions


class Ruling(NamedTuple):
    """The phrases with `these` keys are the same as that with the `other` key, or are not."""

    same: bool
    these: Sequence[int]
    other: int


class Ruled(NamedTuple):
    """By mention."""

    entity: np.ndarray  # its first mention
    listed: np.ndarray  # its place in the cast, or -1
    placed: np.ndarray  # whether a ruling decided its entity


def rulings_of(model: Bundle) -> list[Ruling]:
    return [Ruling(**stored) for stored in model.meta.get("rulings", ())]


def name_keys(mentions: Mentions) -> np.ndarray:
    """By mention, and 0 for all but names: only a name means the same in another place."""
    keys, names = np.zeros(len(mentions), np.uint64), np.flatnonzero(mentions.kind == NAME)
    bounds = zip(mentions.name_start[names], mentions.base_end[names], strict=True)
    keys[names] = hash_words(" ".join(mentions.tokens.words[start:end]) for start, end in bounds)
    return keys


def apply_rulings(
    rulings: Sequence[Ruling], mentions: Mentions, entity: np.ndarray, member: np.ndarray
) -> Ruled:
    """In order, in each Doc that has both sides of one. `member` is the place in the cast that each
    mention's own words have; the cast wins."""
    placed = np.zeros(len(mentions), bool)
    if rulings:
        entity, keys = entity.copy(), np.stack([name_keys(mentions), phrase_keys(mentions)])
        keys[:, mentions.kind == PRONOUN] = 0
        present = set(keys.ravel().tolist())
        for ruling in (ruling for ruling in rulings if ruling.other in present):
            these = np.isin(keys, np.array(ruling.these, np.uint64)).any(axis=0)
            other = (keys == np.uint64(ruling.other)).any(axis=0)
            for doc in np.intersect1d(mentions.doc[these], mentions.doc[other]):
                own = mentions.doc == doc
                if ruling.same:
                    placed |= _join(entity, (these | other) & own, member)
                else:
                    placed |= _part(entity, these & own & (member < 0), other & own)
        _, first, number = np.unique(entity, return_index=True, return_inverse=True)
        entity = first[number]
    listed = np.full(len(mentions), -1)
    np.maximum.at(listed, entity, member)
    return Ruled(entity, listed[entity], placed)


def _join(entity: np.ndarray, named: np.ndarray, member: np.ndarray) -> np.ndarray:
    whole = np.isin(entity, entity[named])
    if len(np.unique(member[whole & (member >= 0)])) > 1:
        return np.zeros_like(named)
    entity[whole] = entity[named][0]
    return named


def _part(entity: np.ndarray, these: np.ndarray, other: np.ndarray) -> np.ndarray:
    entity[these & np.isin(entity, entity[other])] = entity.max() + 1
    return these
