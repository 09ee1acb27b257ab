"""The default model's second step: from links to entities, a pronoun at a time.

A link to an earlier pronoun passes on that pronoun's whole belief, not only its best guess. A
second network then weighs each entity by what has happened to it so far.
"""

from collections import defaultdict
from collections.abc import Container
from math import exp
from typing import NamedTuple

import numpy as np

from ..models.features import Choices, Features, damped
from ..models.network import Network
from ..syntax import labels, lexicon
from ..syntax.mentions import COMMON, NAME
from .link_features import MISSING, NOUNLESS, OPTIONS, PLEONASTIC, SPLIT
from .mention_features import pronoun_form
from .scene import Scene

SMALLEST_LINK = 0.003
_MOST_ENTITIES = 5
_SMALLEST_BELIEF = 0.01
_SPLIT_MENTIONS = 12
_FAR = 1000

# The columns of a row, and what is added to each before its logarithm is taken.
COLUMNS = {
    "links.mass": 0.002,
    "links.best": 0.01,
    "links.through_nouns": 0.02,
    "links.options": 1.0,
    "history.same_gender": 0.2,
    "history.other_gender": 0.2,
    "history.other_sex": 0.1,
    "history.pronoun_distance": 1.0,
    "history.referent_distance": 5.0,
    "history.last_pronoun": 0.1,
    "history.votes_for": 0.2,
    "history.votes_against": 0.2,
    "history.gender": 0.02,
    "history.is_subject": 0.5,
    "history.is_object": 0.5,
    "history.is_speaker": 0.5,
}
_WIDTHS = [len(OPTIONS) if name == "links.options" else 1 for name in COLUMNS]
_OFFSETS = np.repeat(list(COLUMNS.values()), _WIDTHS).astype(np.float32)
_ONE_HOT = [tuple(row) for row in np.eye(len(OPTIONS)).tolist()]
_NO_OPTION = (0.0,) * len(OPTIONS)
_NO_HISTORY = (0.0, 0.0, 0.0, _FAR, _FAR) + (0.0,) * 7


class LinkScores(NamedTuple):
    """The first step's probabilities. Pronoun i's links are from bounds[i] to bounds[i + 1]."""

    bounds: list[int]
    candidates: np.ndarray
    probabilities: np.ndarray
    options: np.ndarray
    in_construction: Container[int] = ()  # each "it" in a cleft, extraposition or weather clause


class Blend(NamedTuple):
    """An entity's score weighs the network's against the log of its links' sum. Alone, the
    network confirms its own early guesses all along a chain."""

    network: float = 1.0
    links: float = 0.0


class Belief(NamedTuple):
    """`entity` is a mention, or `~option` for one of the options."""

    probability: float
    entity: int
    referent: int
    antecedent: int


def context_features(scene: Scene) -> tuple[Features, Features]:
    """Of each pronoun, and of each mention as a referent, with a blank last row."""
    tokens, mentions, history = scene.tokens, scene.mentions, scene.history
    heads = mentions.head[scene.pronouns]
    queries = Features(
        len(heads),
        {"pronoun.quoted": scene.speech.quote_of[heads] >= 0},
        {"pronoun.form": pronoun_form(scene, heads), "pronoun.dep": tokens.dep[heads]},
    )
    numbers = {
        "entity.name": mentions.kind == NAME,
        "entity.common": mentions.kind == COMMON,
        "entity.named": history.named,
        "entity.human": scene.entity_gender[:, :2].sum(axis=1),
        "entity.gender_counts": damped(scene.gender_counts, 50),
        "entity.subject": tokens.dep_in(labels.SUBJECT)[mentions.head],
        "entity.predicate": tokens.dep_in("attr appos")[mentions.head],
        "entity.mentions": damped(history.earlier, 20),
        "entity.subjects": damped(history.earlier_subjects, 10),
        "entity.just_after": damped(history.just_after, 10),
    }
    items = Features(
        len(mentions) + 1, {name: np.append(column, 0) for name, column in numbers.items()}
    )
    return queries, items


class EntityRanking:
    """Without a network, an entity's probability is the sum of its links'."""

    def __init__(
        self,
        scene: Scene,
        links: LinkScores,
        network: Network | None,
        blend: Blend,
        *,
        record: bool = False,
    ) -> None:
        self.scene, self.links, self.network, self.blend = scene, links, network, blend
        self.beliefs: dict[int, list[Belief]] = {}  # by pronoun, the likeliest first
        self.members: dict[int, list[int]] = {}  # by the pronoun that starts a split plural
        # If recorded: each pronoun's rows, and its beliefs before the network in their order.
        self.rows: list[tuple[np.ndarray, list[Belief]]] | None = [] if record else None
        self._entity: list[int] = scene.entity.tolist()
        self._preferred: list[int] = scene.preferred.tolist()
        self._group: list[int] = scene.mentions.group.tolist()
        self._run()

    def _run(self) -> None:
        scene, links, network = self.scene, self.links, self.network
        tokens, mentions = scene.tokens, scene.mentions
        heads, docs = mentions.head.tolist(), mentions.doc.tolist()
        pronoun_heads = mentions.head[scene.pronouns]
        clause = tokens.clause[pronoun_heads]
        related = (
            mentions.widest_at[tokens.subject[clause]],
            mentions.widest_at[tokens.child("dobj")[clause]],
            scene.speech.speaker_of[pronoun_heads],
        )
        neighbours = np.stack(related, axis=1).tolist()
        weighted = list(zip(links.candidates.tolist(), links.probabilities.tolist(), strict=True))
        votes, gender = self._votes(), scene.entity_gender
        seen: dict[int, list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0, 0.0, -_FAR])
        previous = [-1] * 4
        if network:
            queries, items = (
                network.encode(part, network.inputs(part, features))
                for part, features in zip(
                    ("queries", "items"), context_features(scene), strict=True
                )
            )
            weights, _, bias = network.first_layers["pairs"]
            queries += bias

        pronouns = zip(scene.pronouns.tolist(), links.options.tolist(), neighbours, strict=True)
        for place, (pronoun, options, near) in enumerate(pronouns):
            group, here = self._group[pronoun], heads[pronoun]
            gathered = self._gather(
                pronoun, weighted[links.bounds[place] : links.bounds[place + 1]], options
            )
            before = previous[group] if docs[previous[group]] == docs[pronoun] else -1
            last, subject, thing, speaker = map(self._shares, (before, *near))
            flat: list[float] = []
            for entity, (mass, best, direct, referent, _) in gathered:
                if entity < 0:
                    flat += (mass, best, direct, *_ONE_HOT[~entity], *_NO_HISTORY)
                    continue
                mention = entity if referent < 0 else referent  # a split plural's first pronoun
                state, vote = seen[entity], votes.get(entity, _NO_OPTION)
                flat += (mass, best, direct, *_NO_OPTION)
                flat += (
                    min(state[group], 20),
                    min(state[0] + state[1] + state[2] + state[3] - state[group], 20),
                    state[1 - group] / (state[0] + state[1] + 0.2) if group <= lexicon.FEM else 0.0,
                    min(here - state[4], _FAR),
                    min(abs(here - heads[mention]), _FAR),
                    last.get(entity, 0.0),
                    min(max(vote[group] - direct, 0), 10),
                    min(max(sum(vote) - vote[group], 0), 10),
                    gender.item(mention, group),
                    subject.get(entity, 0.0),
                    thing.get(entity, 0.0),
                    speaker.get(entity, 0.0),
                )
            rows = np.log(np.array(flat, dtype=np.float32).reshape(len(gathered), -1) + _OFFSETS)
            odds = [values[0] for _, values in gathered]
            if self.rows is not None:
                self.rows.append(
                    (rows, [Belief(v[0], entity, v[3], v[4]) for entity, v in gathered])
                )
            if network:
                summed = rows @ weights
                summed += items.take([values[3] for _, values in gathered], axis=0)
                summed += queries[place]
                scores = network.finish(summed) * self.blend.network + rows[:, 0] * self.blend.links
                odds = list(map(exp, scores.tolist()))
            total = sum(odds)
            self.beliefs[pronoun] = beliefs = sorted(
                [
                    Belief(odd / total, entity, v[3], v[4])
                    for odd, (entity, v) in zip(odds, gathered, strict=True)
                ],
                reverse=True,
            )
            previous[group] = pronoun
            for probability, entity, _, _ in beliefs:
                if entity >= 0:
                    seen[entity][group] += probability
                    if probability > 0.4:
                        seen[entity][4] = here

    def choices(self, start: int, end: int) -> Choices:
        """The recorded rows of a run of pronouns, as the network read them."""
        recorded = (self.rows or [])[start:end]
        queries, items = context_features(self.scene)
        rows = np.concatenate([rows for rows, _ in recorded])
        columns = np.split(rows, np.cumsum(_WIDTHS)[:-1], axis=1)
        query_of = np.repeat(np.arange(start, end), [len(rows) for rows, _ in recorded])
        item_of = np.array([belief.referent for _, beliefs in recorded for belief in beliefs])
        pairs = Features(len(rows), dict(zip(COLUMNS, columns, strict=True)))
        return Choices(queries, items, pairs, query_of, item_of % items.size)

    def _gather(
        self, pronoun: int, links: list[tuple[int, float]], options: list[float]
    ) -> list[tuple[int, list]]:
        """By entity: [mass, best link, mass of links to nouns, referent, antecedent]."""
        offered = (NOUNLESS, MISSING, PLEONASTIC)[: 2 + (self._group[pronoun] == lexicon.NEUT)]
        found: dict[int, list] = {~option: [options[option]] * 3 + [-1, -1] for option in offered}
        if self._group[pronoun] == lexicon.PLUR and options[SPLIT] > _SMALLEST_BELIEF:
            if members := self._find_members(pronoun):
                self.members[pronoun] = members
                found[pronoun] = [options[SPLIT], options[SPLIT], 0.0, -1, -1]
            else:
                found[~NOUNLESS][0] += options[SPLIT]
        for candidate, probability in links:
            direct = self._group[candidate] < 0
            sources = self._as_noun(candidate) if direct else self.beliefs[candidate]
            for share, entity, referent, _ in sources:
                if share < _SMALLEST_BELIEF:
                    break
                mass = probability * share
                values = found.setdefault(
                    ~MISSING if entity == ~PLEONASTIC else entity, [0.0, 0.0, 0.0, -1, -1]
                )
                values[0] += mass
                values[2] += mass * direct
                if mass > values[1] and entity >= 0:
                    values[1], values[3], values[4] = mass, referent, candidate
        entities = sorted(
            (pair for pair in found.items() if pair[0] >= 0), key=lambda pair: -pair[1][0]
        )
        return entities[:_MOST_ENTITIES] + [pair for pair in found.items() if pair[0] < 0]

    def _as_noun(self, mention: int) -> tuple[tuple[float, int, int, int]]:
        referent = self._preferred[mention]
        return ((1.0, self._entity[referent], referent, -1),)

    def _shares(self, mention: int) -> dict[int, float]:
        if mention in self.beliefs:
            return {belief[1]: belief[0] for belief in self.beliefs[mention]}
        return {self._entity[mention]: 1.0} if mention >= 0 and self._group[mention] < 0 else {}

    def _votes(self) -> dict[int, list[float]]:
        """By entity and class: the links to its nouns from all pronouns, later ones too."""
        scene, links = self.scene, self.links
        group = np.repeat(scene.mentions.group[scene.pronouns], np.diff(links.bounds))
        entities, row = np.unique(scene.entity[links.candidates], return_inverse=True)
        direct = links.probabilities * (scene.mentions.group[links.candidates] < 0)
        sums: np.ndarray = np.bincount(4 * row + group, direct, 4 * len(entities)).reshape(-1, 4)
        return dict(zip(entities.tolist(), sums.tolist(), strict=True))

    def _find_members(self, pronoun: int) -> list[int]:
        """The two latest people, or else the two latest names, if they are near."""
        scene, mentions = self.scene, self.scene.mentions
        people: dict[int, int] = {}
        names: dict[int, int] = {}
        for mention in range(pronoun - 1, max(pronoun - _SPLIT_MENTIONS, 0) - 1, -1):
            if (
                mentions.doc[mention] != mentions.doc[pronoun]
                or mentions.sentence[pronoun] - mentions.sentence[mention] > 2
            ):
                break
            if not scene.may_be_member[mention]:
                continue
            entity, referent = self._entity[mention], mention
            if mention in self.beliefs:
                _, entity, referent, _ = self.beliefs[mention][0]
            if referent >= 0 and scene.entity_gender[referent, :2].sum() > 0.4:
                people.setdefault(entity, referent)
            elif referent >= 0 and mentions.kind[referent] == NAME:
                names.setdefault(entity, referent)
        return next(
            (sorted(list(found.values())[:2]) for found in (people, names) if len(found) > 1), []
        )
