"""The chain stage and its result."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..entities.stage import Entities
from ..pronouns.links import Link
from ..syntax import lexicon
from ..syntax.mentions import NAME, PRONOUN, Mentions
from .ranks import mention_ranks


class EntityChain(NamedTuple):
    mentions: list[int]  # in text order
    ranks: list[int]  # of the mentions: the highest is the best phrase for the entity
    gender: str
    label: str | None


def find_chains(mentions: Mentions, entities: Entities, links: Sequence[Link]) -> list[EntityChain]:
    """An entity is a chain if it has a pronoun, or a name and another mention."""
    ranks, groups = mention_ranks(mentions, entities.own.names).tolist(), mentions.group.tolist()
    plural_noun = mentions.plural & (mentions.kind != NAME)
    by_table = np.where(plural_noun, lexicon.PLUR, entities.gender.argmax(axis=1)).tolist()
    label_ids = (mentions.tokens.entity_id[mentions.head] * (mentions.kind == NAME)).tolist()
    chains = []
    for chain in _grouped(mentions, entities, links):
        of_pronouns = [groups[m] for m in chain if 0 <= groups[m] <= lexicon.PLUR]
        gender = lexicon.GENDERS[_commonest(of_pronouns, by_table[chain[0]])]
        label_id = _commonest([label_ids[m] for m in chain if label_ids[m]], 0)
        label = mentions.tokens.docs[mentions.doc[chain[0]]].vocab.strings[label_id] or None
        chains.append(EntityChain(chain, [ranks[m] for m in chain], gender, label))
    return chains


def _grouped(mentions: Mentions, entities: Entities, links: Sequence[Link]) -> list[list[int]]:
    entity = np.where(mentions.kind == PRONOUN, -1, entities.of_mention)
    for link in links:
        if link.entity >= 0:
            entity[link.pronoun] = entity[link.entity] = link.entity
    linked = np.zeros(len(entity) + 1, dtype=bool)
    linked[[link.entity for link in links]] = True
    sizes = np.bincount(entity + 1, minlength=len(entity) + 1)[entity + 1]
    repeated_name = entities.history.named & (sizes > 1)
    chosen = np.flatnonzero((entity >= 0) & (linked[entity] | repeated_name))
    chosen = chosen[np.lexsort((mentions.end[chosen], mentions.start[chosen]))]
    chains = defaultdict(list)
    for key, mention in zip(entity[chosen].tolist(), chosen.tolist(), strict=True):
        chains[key].append(mention)
    return list(chains.values())


def _commonest(values: list[int], default: int) -> int:
    if len(set(values)) < 2:
        return values[0] if values else default
    return Counter(values).most_common(1)[0][0]
