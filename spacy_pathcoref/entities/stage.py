"""The entity stage and its result."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..encoding.evidence import Heard
from ..syntax import lexicon
from ..syntax.mentions import COMMON, NAME, Mentions
from .cast import Cast, groups_of
from .forms import Forms
from .genders import CERTAIN, MentionGenders
from .history import History
from .linking import Linking
from .model import EntityModel
from .personhood import human_share
from .rulings import Ruling, apply_rulings
from .traits import Traits

_FULL_NAME_WEIGHT = 8


@dataclass(frozen=True)
class Entities:
    """Arrays by mention. An entity's number is that of its first mention; a pronoun is alone."""

    of_mention: np.ndarray
    confidence: np.ndarray  # that it stands for what the entity's fullest name, or first noun, does
    listed: np.ndarray  # the entity's place in the user's cast, or -1
    placed: np.ndarray  # whether a reviewer's ruling made the entity
    gender: np.ndarray  # probabilities over `lexicon.GENDERS`, pooled over the entity
    human: np.ndarray
    forced_gender: np.ndarray  # the class that the user gives the entity, or -1
    preferred: np.ndarray  # the phrase to give as the referent when a pronoun links here
    history: History
    own: MentionGenders
    forms: Forms


def find_entities(
    traits: Traits,
    model: EntityModel,
    cast: Cast,
    rulings: Sequence[Ruling],
    heard: Heard | None,
    threshold: float,
) -> Entities:
    mentions, own = traits.mentions, traits.own
    linking, matched = Linking(len(mentions)), cast.match(mentions, traits.forms)
    for group in [*_roles(mentions), *groups_of(mentions, matched)]:
        linking.fix(group)
    model.link(traits, linking, heard, threshold)
    entity, listed, placed = apply_rulings(rulings, mentions, linking.entities(), matched)
    of_members = np.array([*(member.gender for member in cast.members), -1])[listed]
    forced = np.where(of_members >= 0, of_members, _forced(entity, own.dictated))
    gender = np.where(forced[:, None] >= 0, CERTAIN[forced], _pooled(mentions, entity, own.gender))
    return Entities(
        of_mention=entity,
        confidence=np.where(placed, 1.0, linking.confidence),
        listed=listed,
        placed=np.isin(entity, entity[placed]),
        gender=gender,
        human=human_share(gender),
        forced_gender=forced,
        preferred=_preferred(mentions, entity),
        history=History(mentions, entity),
        own=own,
        forms=traits.forms,
    )


def _roles(mentions: Mentions) -> list[list[int]]:
    """The labels of each speaker who has no name. "Speaker 1" is not short for "Speaker 12"."""
    groups = defaultdict(list)
    for label in np.flatnonzero(mentions.is_role).tolist():
        groups[mentions.doc[label], mentions.text(label).lower()].append(label)
    return list(groups.values())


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
