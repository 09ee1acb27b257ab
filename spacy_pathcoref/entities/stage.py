"""The entity stage and its result."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..syntax import lexicon
from ..syntax.mentions import COMMON, NAME, Mentions
from ..tables.gender import Gender
from .genders import CERTAIN, MentionGenders, look_up_genders
from .history import History
from .joining import join_mentions
from .personhood import human_share

_FULL_NAME_WEIGHT = 8


@dataclass(frozen=True)
class Entities:
    """Arrays by mention. An entity's number is that of its first mention; a pronoun is alone."""

    of_mention: np.ndarray
    gender: np.ndarray  # probabilities over `lexicon.GENDERS`, pooled over the entity
    human: np.ndarray
    forced_gender: np.ndarray  # the class that the user's dictionary gives the entity, or -1
    preferred: np.ndarray  # the phrase to give as the referent when a pronoun links here
    history: History
    own: MentionGenders


def find_entities(
    mentions: Mentions, table: Gender, dictionary: Mapping[str, int] | None = None
) -> Entities:
    own = look_up_genders(mentions, table, dictionary)
    entity = join_mentions(mentions, own.names, own.gender)
    forced = _forced(entity, own.dictated)
    gender = np.where(forced[:, None] >= 0, CERTAIN[forced], _pooled(mentions, entity, own.gender))
    return Entities(
        of_mention=entity,
        gender=gender,
        human=human_share(gender),
        forced_gender=forced,
        preferred=_preferred(mentions, entity),
        history=History(mentions, entity),
        own=own,
    )


def _forced(entity: np.ndarray, dictated: np.ndarray) -> np.ndarray:
    forced, listed = np.full(len(entity), -1), dictated >= 0
    np.maximum.at(forced, entity[listed], dictated[listed])
    return np.where(listed, dictated, forced[entity])


def _pooled(mentions: Mentions, entity: np.ndarray, gender: np.ndarray) -> np.ndarray:
    """The mean over an entity's mentions, where fuller names and surer ones count for more."""
    full = mentions.base_end - mentions.name_start > 1
    weight = gender.max(axis=1) ** 3 * np.where(full, _FULL_NAME_WEIGHT, 1)
    sums = np.stack([np.bincount(entity, g * weight, len(mentions)) for g in gender.T], axis=1)
    return sums[entity] / sums[entity].sum(axis=1, keepdims=True)


def _preferred(mentions: Mentions, entity: np.ndarray) -> np.ndarray:
    """A name beats its apposition, and "hundreds of people" beats "people"."""
    tokens, head = mentions.tokens, mentions.head
    preferred = mentions.index.copy()
    above = mentions.at[tokens.governor[head]]
    counted = tokens.word_in(lexicon.AMOUNTS)[tokens.governor[head]] & (mentions.determiner < 0)
    counted &= (above >= 0) & (mentions.end[above] == mentions.end) & mentions.plural
    preferred[counted] = above[counted]
    second = np.flatnonzero(tokens.dep_in("appos")[head] & (entity[above] == entity))
    for name, other in ((above[second], second), (second, above[second])):
        wins = (mentions.kind[name] == NAME) & (mentions.kind[other] == COMMON) & (name >= 0)
        preferred[other[wins & (other >= 0)]] = name[wins & (other >= 0)]
    return preferred
