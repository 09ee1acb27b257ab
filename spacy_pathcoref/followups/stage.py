"""Decides a turn's anaphors in order, each with the answers before it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..entities.names import SURE_NAME
from ..models.network import Network
from ..syntax import lexicon
from ..syntax.mentions import NAME
from .anaphors import PERSONAL, SENSE, Anaphor
from .features import TWO, FollowUpFeatures
from .scene import Scene
from .topics import Answer, Topics

_WORTH_ANSWERING = 0.3
_RUNNERS_UP = 3


class Option(NamedTuple):
    referent: int  # a mention
    probability: float


class Decision(NamedTuple):
    anaphor: Anaphor
    options: list[Option]  # a phrase for each of the likeliest topics
    answers: list[Answer]  # none, one, or the two members of a plural


def resolve_follow_ups(
    scene: Scene, earlier: list[Answer], network: Network, threshold: float
) -> Iterator[Decision]:
    features, topics = FollowUpFeatures(scene), Topics(scene, earlier)
    for place in range(len(scene.anaphors)):
        decision = ask(features, place, topics, network, threshold)
        for answer in decision.answers:
            topics.add(answer)
        yield decision


def ask(
    features: FollowUpFeatures, place: int, topics: Topics, network: Network, threshold: float = 0.0
) -> Decision:
    scene, least = features.scene, max(_WORTH_ANSWERING, threshold)
    anaphor = scene.anaphors[place]
    candidates, choices = features(place, topics)
    shares, others = network.probabilities(choices)
    options = options_for(scene, topics, anaphor, candidates, shares)
    best, two = options[0].probability if options else 0.0, float(others[0, TWO])
    if two > max(best, least) and scene.tokens.group[anaphor.head] == lexicon.PLUR:
        shares, _ = network.probabilities(features(place, topics, member=True)[1])
        members = options_for(scene, topics, anaphor, candidates, shares)[:2]
        if len(members) == 2:
            two *= members[1].probability / max(1 - members[0].probability, members[1].probability)
            answers = [Answer(anaphor.head, member, two, False) for member, _ in sorted(members)]
            return Decision(anaphor, options, answers if two >= least else [])
    answers = [Answer(anaphor.head, *option, anaphor.kind != SENSE) for option in options[:1]]
    return Decision(anaphor, options, answers if best >= least else [])


def options_for(
    scene: Scene, topics: Topics, anaphor: Anaphor, candidates: np.ndarray, shares: np.ndarray
) -> list[Option]:
    """A topic is as likely as its phrases together. For "one", so is a noun."""
    nouns = scene.tokens.lemma_hash[scene.mentions.head[candidates]]
    is_sense = anaphor.kind == SENSE
    group = np.unique(nouns, return_inverse=True)[1] if is_sense else topics.of_mention[candidates]
    totals, options = np.bincount(group, shares), []
    for best in np.argsort(-totals)[: min(_RUNNERS_UP, np.count_nonzero(totals))].tolist():
        own = candidates[group == best][np.argsort(-shares[group == best])]
        here = own[scene.mentions.head[own] >= scene.first]
        phrase = int([*here, *own][0]) if is_sense else _phrase_for(scene, topics, anaphor, own)
        options.append(Option(phrase, min(float(totals[best]), 1.0)))
    return options


def _phrase_for(scene: Scene, topics: Topics, anaphor: Anaphor, own: np.ndarray) -> int:
    """Of a topic's phrases, the likeliest first: one in the same turn, else its fullest name."""
    mentions, entities = scene.mentions, scene.discourse.entities
    own = topics.stands_for[own]
    here = own[mentions.head[own] >= scene.first]
    if len(here) and (anaphor.kind == PERSONAL or mentions.kind[here[0]] == NAME):
        return int(here[0])
    best = int(entities.preferred[own[0]])
    names = own[(mentions.kind[own] == NAME) & (entities.confidence[own] >= SURE_NAME)]
    if mentions.kind[best] == NAME:
        names = names[[scene.content[best] <= scene.content[name] for name in names]]
    return int(names[scene.ranks[names].argmax()]) if len(names) else best
