"""The chain stage and its result."""

from typing import NamedTuple

import numpy as np

from ..entities.personhood import LIKELY_HUMAN, POSSIBLY_HUMAN
from ..pronouns.discourse import Discourse
from ..syntax import lexicon
from ..syntax.labels import ENTITIES, PLACE
from ..syntax.mentions import NAME, PRONOUN
from .ranks import mention_ranks
from .voices import Voices


class EntityChain(NamedTuple):
    mentions: list[int]  # in text order
    gender: str
    label: str | None
    name: str | None
    alone: bool  # a name or speaker that is mentioned once


class Chains(NamedTuple):
    """All but the first are by mention."""

    chains: list[EntityChain]
    ranks: list[int]  # the highest of a chain is the best phrase for its entity
    confidences: list[float]
    aliases: dict[int, str]  # of the names


def find_chains(voices: Voices) -> Chains:
    """An entity is given if it has a name, a pronoun or a quotation."""
    discourse = voices.discourse
    mentions, entities, tokens = discourse.mentions, discourse.entities, discourse.tokens
    forms, head, entity = entities.forms, mentions.head, voices.entity
    is_name = (mentions.kind == NAME) & ~tokens.entity_in("DATE TIME")[head]
    points = tokens.word_in(lexicon.FORMER_AND_LATTER)[head] | (mentions.kind == PRONOUN)
    size = np.bincount(entity + 1)[entity + 1]
    given = np.zeros(len(mentions) + 1, bool)
    given[entity[is_name | (entities.listed >= 0) | (points & (size > 1))]] = True
    linked = np.zeros(len(mentions) + 1, bool)
    linked[[link.entity for link in voices.links.values()]] = True
    for parties in voices.attribution:
        given[parties.entity] = True
    chosen = np.flatnonzero((entity >= 0) & (given | linked)[entity])
    chosen = chosen[np.lexsort((mentions.end[chosen], mentions.start[chosen], entity[chosen]))]
    numbers, starts, chain = np.unique(entity[chosen], return_index=True, return_inverse=True)

    ranks = mention_ranks(forms, entity, voices.confidence)
    aliases = dict(zip(forms.names.tolist(), forms.texts, strict=True))
    main = chosen[np.lexsort((-ranks[chosen], chain))[starts]].tolist()
    members, listed = discourse.reading.cast.members, _listed(discourse, voices, numbers)
    genders, is_person = _genders(discourse, voices, chosen, chain, listed)
    labels = _labels(discourse, chosen, chain, is_person)
    in_order, bounds = chosen.tolist(), [*starts.tolist(), len(chosen)]
    alone = ((np.diff(bounds) == 1) & ~linked[numbers]).tolist()
    chains = [
        EntityChain(
            in_order[bounds[n] : bounds[n + 1]],
            genders[n],
            labels[n],
            members[member].name if member >= 0 else aliases.get(main[n]),
            alone[n],
        )
        for n, member in enumerate(listed.tolist())
    ]
    return Chains(chains, ranks.tolist(), voices.confidence.clip(0, 1).round(4).tolist(), aliases)


def _listed(discourse: Discourse, voices: Voices, numbers: np.ndarray) -> np.ndarray:
    """By chain: its place in the user's cast, or -1."""
    listed, narrator = discourse.entities.listed[numbers], discourse.reading.cast.narrator
    return np.where(np.isin(numbers, voices.narrators.entity) & (listed < 0), narrator, listed)


def _genders(
    discourse: Discourse, voices: Voices, chosen: np.ndarray, chain: np.ndarray, listed: np.ndarray
) -> tuple[list[str], np.ndarray]:
    """By chain: its gender, and whether it is a person. A pronoun outweighs one noun."""
    mentions, entities, n_chains = discourse.mentions, discourse.entities, len(listed)
    group, kind = mentions.group[chosen], mentions.kind[chosen]

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(chain, values, n_chains)

    plural = mentions.plural[chosen] & (kind != NAME)
    of_nouns = np.where(plural[:, None], np.eye(4)[lexicon.PLUR], entities.gender[chosen])
    is_place = mentions.tokens.entity_in(PLACE)[mentions.head[chosen]] & (kind == NAME)
    of_nouns[is_place] = (of_nouns[is_place] + np.eye(4)[lexicon.NEUT]) / 2
    n_nouns = total(group < 0)
    by_nouns = np.stack([total(column * (group < 0)) for column in of_nouns.T], axis=1)
    by_nouns = by_nouns / np.maximum(n_nouns, 1)[:, None]
    human = by_nouns[:, : lexicon.NEUT].sum(axis=1)
    says_i = (total(group == lexicon.SPEAKER) > 0) & (total(plural & (group < 0)) == 0)
    by_nouns[says_i, lexicon.NEUT :] = 0
    sure = 0.5 + voices.confidence[chosen]
    votes = np.stack([total(sure * (group == each)) for each in range(4)], axis=1)
    weight = 0.6 + np.log(np.maximum(total(kind == NAME), 1))
    scores = votes + weight[:, None] * by_nouns
    gender = np.where(scores.any(axis=1), scores.argmax(axis=1), -1)
    forced = np.full(n_chains, -1)
    np.maximum.at(forced, chain, entities.forced_gender[chosen])
    of_members = np.array([*(m.gender for m in discourse.reading.cast.members), -1])[listed]
    gender = np.select([of_members >= 0, forced >= 0], [of_members, forced], gender)
    # A ship is "she" too.
    personal = votes[:, : lexicon.NEUT].sum(axis=1)
    is_person = (
        says_i
        | (of_members >= 0)
        | (human + POSSIBLY_HUMAN * personal > LIKELY_HUMAN)
        & ((human > POSSIBLY_HUMAN / 2) | (personal > 8))
    )
    is_person &= (gender >= 0) & (gender < lexicon.NEUT)
    names = (*lexicon.GENDERS, lexicon.UNKNOWN_GENDER)
    return [names[each] for each in gender.tolist()], is_person


def _labels(
    discourse: Discourse, chosen: np.ndarray, chain: np.ndarray, is_person: np.ndarray
) -> list[str | None]:
    """By chain: the commonest entity type of its names, unless it is known to be a person."""
    mentions, tokens = discourse.mentions, discourse.tokens
    named = mentions.kind[chosen] == NAME
    marked = named & (tokens.entity_id[mentions.head[chosen]] != 0)
    ids, first, label = np.unique(
        tokens.entity_id[mentions.head[chosen[marked]]], return_index=True, return_inverse=True
    )
    docs = mentions.doc[chosen[marked]][first].tolist()
    texts = [
        tokens.docs[doc].vocab.strings[key] for doc, key in zip(docs, ids.tolist(), strict=True)
    ]
    keys, counts = np.unique(chain[marked] << 32 | label, return_counts=True)
    keys = keys[np.argsort(counts, kind="stable")]
    best = np.full(len(is_person), -1)
    best[keys >> 32] = keys & (1 << 32) - 1
    recognised = np.zeros(len(tokens.docs) + 1, bool)
    recognised[tokens.doc[tokens.entity_id != 0]] = True
    has_name = np.bincount(chain, named & recognised[mentions.doc[chosen]], len(is_person)) > 0
    options = [*texts, "PERSON", None]
    is_users = np.array([text is not None and text not in ENTITIES.names for text in options])
    return [options[n] for n in np.where(is_person & has_name & ~is_users[best], -2, best).tolist()]
