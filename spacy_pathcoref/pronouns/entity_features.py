"""The entity network's features: what has happened to each contender so far."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..models.features import Features, damped
from ..syntax import lexicon
from ..syntax.mentions import COMMON, NAME
from .beliefs import Beliefs, BeliefState, Contenders
from .discourse import Discourse
from .link_scores import OPTIONS
from .mention_features import pronoun_form

_FAR = 1000  # tokens
_MOST_PRONOUNS, _MOST_VOTES = 20, 10
_MENTIONED = 0.4  # from this probability, a pronoun counts as its entity's latest
_N_GENDERS = len(lexicon.GENDERS)


class Column(NamedTuple):
    offset: float  # added before the logarithm is taken
    width: int = 1


# In the order of a row.
COLUMNS = {
    "links.mass": Column(0.002),
    "links.best": Column(0.01),
    "links.through_nouns": Column(0.02),
    "links.options": Column(1.0, len(OPTIONS)),
    "history.same_gender": Column(0.2),
    "history.other_gender": Column(0.2),
    "history.other_sex": Column(0.1),
    "history.pronoun_distance": Column(1.0),
    "history.referent_distance": Column(5.0),
    "history.last_pronoun": Column(0.1),
    "history.votes_for": Column(0.2),
    "history.votes_against": Column(0.2),
    "history.gender": Column(0.02),
    "history.is_subject": Column(0.5),
    "history.is_object": Column(0.5),
    "history.is_speaker": Column(0.5),
}
LOG_MASS = list(COLUMNS).index("links.mass")
_OFFSETS = np.array([c.offset for c in COLUMNS.values() for _ in range(c.width)], np.float32)
_ONE_HOT = [tuple(row) for row in np.eye(len(OPTIONS)).tolist()]
_NO_OPTION, _NO_VOTES = (0.0,) * len(OPTIONS), (0.0,) * _N_GENDERS
_NO_HISTORY = tuple(
    _FAR if name.endswith("distance") else 0.0 for name in COLUMNS if name.startswith("history.")
)


@dataclass(slots=True)
class _Pronouns:
    """Those that an entity has had."""

    by_gender: list[float] = field(default_factory=lambda: [0.0] * _N_GENDERS)
    latest: int = -_FAR  # a token


class EntityFeatures:
    """Ask for each pronoun's `rows` in the order of the text, and `note` what came of them."""

    columns = COLUMNS

    def __init__(self, state: BeliefState) -> None:
        self._state, discourse = state, state.discourse
        tokens, mentions = discourse.tokens, discourse.mentions
        self._heads, self._groups = mentions.head.tolist(), mentions.group.tolist()
        self._docs, self._gender = mentions.doc.tolist(), discourse.entities.gender
        heads = mentions.head[discourse.pronouns]
        self._subjects = mentions.widest_at[tokens.subject[tokens.clause[heads]]].tolist()
        self._objects = mentions.widest_at[tokens.child("dobj")[tokens.clause[heads]]].tolist()
        self._speakers = discourse.speech.speaker_of[heads].tolist()
        self._votes = _votes(state)
        self._had: dict[int, _Pronouns] = defaultdict(_Pronouns)
        self._previous = [-1] * _N_GENDERS  # the latest pronoun of each

    def rows(self, place: int, pronoun: int, contenders: Contenders) -> np.ndarray:
        """One for each of the contenders' `supports`."""
        group, here, shares = self._groups[pronoun], self._heads[pronoun], self._state.shares
        previous = self._previous[group]
        of_previous = shares(previous if self._docs[previous] == self._docs[pronoun] else -1)
        of_subject, of_object = shares(self._subjects[place]), shares(self._objects[place])
        of_speaker = shares(self._speakers[place])
        flat: list[float] = []
        for support in contenders.entities:
            entity = support.entity
            mention = entity if support.referent < 0 else support.referent
            had, votes = self._had[entity], self._votes.get(entity, _NO_VOTES)
            same, male, female = had.by_gender[group], *had.by_gender[: lexicon.NEUT]
            other_sex = {lexicon.MASC: female, lexicon.FEM: male}.get(group, 0.0)
            flat += (support.mass, support.best, support.direct, *_NO_OPTION)
            flat += (
                min(same, _MOST_PRONOUNS),
                min(sum(had.by_gender) - same, _MOST_PRONOUNS),
                other_sex / (male + female + 0.2),
                min(here - had.latest, _FAR),
                min(abs(here - self._heads[mention]), _FAR),
                of_previous.get(entity, 0.0),
                min(max(votes[group] - support.direct, 0), _MOST_VOTES),
                min(max(sum(votes) - votes[group], 0), _MOST_VOTES),
                self._gender.item(mention, group),
                of_subject.get(entity, 0.0),
                of_object.get(entity, 0.0),
                of_speaker.get(entity, 0.0),
            )
        for option, support in contenders.options.items():
            flat += (support.mass, support.best, support.direct, *_ONE_HOT[option], *_NO_HISTORY)
        return np.log(np.array(flat, dtype=np.float32).reshape(-1, len(_OFFSETS)) + _OFFSETS)

    def note(self, pronoun: int, beliefs: Beliefs) -> None:
        group = self._groups[pronoun]
        self._previous[group] = pronoun
        for belief in beliefs.entities:
            had = self._had[belief.entity]
            had.by_gender[group] += belief.probability
            if belief.probability > _MENTIONED:
                had.latest = self._heads[pronoun]


def _votes(state: BeliefState) -> dict[int, list[float]]:
    """By entity and gender: the links to its nouns from all pronouns, later ones too."""
    discourse, links = state.discourse, state.links
    groups = discourse.mentions.group
    voter = np.repeat(groups[discourse.pronouns], np.diff(links.bounds))
    entities, row = np.unique(discourse.entities.of_mention[links.candidates], return_inverse=True)
    direct = links.probabilities * (groups[links.candidates] < 0)
    sums: np.ndarray = np.bincount(_N_GENDERS * row + voter, direct, _N_GENDERS * len(entities))
    return dict(zip(entities.tolist(), sums.reshape(-1, _N_GENDERS).tolist(), strict=True))


def pronoun_context(discourse: Discourse) -> Features:
    heads = discourse.mentions.head[discourse.pronouns]
    return Features(
        len(heads),
        {"pronoun.quoted": discourse.speech.quote_of[heads] >= 0},
        {
            "pronoun.form": pronoun_form(discourse, heads),
            "pronoun.dep": discourse.tokens.dep[heads],
        },
    )


def referent_context(discourse: Discourse) -> Features:
    """Of each mention as a referent, with a blank last row for the contenders that have none."""
    tokens, mentions, entities = discourse.tokens, discourse.mentions, discourse.entities
    numbers = {
        "entity.name": mentions.kind == NAME,
        "entity.common": mentions.kind == COMMON,
        "entity.named": entities.history.named,
        "entity.human": entities.human,
        "entity.gender_counts": damped(entities.own.counts, 50),
        "entity.subject": discourse.traits.subject,
        "entity.predicate": tokens.dep_in("attr appos")[mentions.head],
        "entity.mentions": damped(entities.history.earlier, 20),
        "entity.subjects": damped(entities.history.earlier_subjects, 10),
        "entity.just_after": damped(entities.history.just_after, 10),
    }
    return Features(
        len(mentions) + 1, {name: np.append(column, 0) for name, column in numbers.items()}
    )
