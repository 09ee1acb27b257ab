"""Trains the network that resolves a conversation's newest turn."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from ..conversations.memory import Memory, Remembered
from ..conversations.reading import Seen, TurnReader
from ..corpora.chats import Chat
from ..followups.anaphors import SENSE
from ..followups.features import NOTHING, OPTIONS, TWO, FollowUpFeatures
from ..followups.stage import ask, options_for
from ..followups.topics import Answer, Topics
from ..models.features import Choices
from ..models.network import Network
from ..settings import Settings
from .dataset import RIGHT, UNKNOWN, WRONG, Dataset, Labelled
from .follow_up_gold import labels_of
from .network import fit_network

_SURE = 0.9  # of a label, when it stands in for an earlier answer


class Step(NamedTuple):
    """A turn that has anaphors, with the labels of each one's candidates."""

    seen: Seen
    features: FollowUpFeatures
    labels: list[np.ndarray | None]


def read_steps(chat: Chat, reader: TurnReader) -> list[Step]:
    """The labels decide which topics are remembered."""
    memory, steps = Memory(), []
    for number, said in enumerate(chat.turns):
        parsed, answers = reader.parse(said.text, said.speaker, number), []
        if parsed.sentences and (seen := reader.see(memory, parsed)).scene.anaphors:
            scene = seen.scene
            labels = [
                labels_of(chat, seen, each, scene.candidates(each)) for each in scene.anaphors
            ]
            steps.append(Step(seen, FollowUpFeatures(scene), labels))
            answers = list(_walk(steps[-1], memory.answers, None, []))
        memory = memory.after(parsed.sentences, answers)
    return steps


def train_follow_ups(chats: Sequence[list[Step]], settings: Settings, section: str) -> Network:
    """The last round learns from earlier answers that are as often wrong as a user's will be."""
    seed, n_folds = settings["training"]["seed"], settings["follow_ups"]["folds"]
    data = _dataset(chats, [None])
    quick = settings[section] | {"epochs": settings[section]["epochs"] // 2}
    others = (np.flatnonzero(data.groups % n_folds != fold) for fold in range(n_folds))
    networks: list[Network | None] = [fit_network(data, quick, seed, queries=own) for own in others]
    del data
    return fit_network(_dataset(chats, networks), settings[section], seed)


def _dataset(chats: Sequence[list[Step]], networks: list[Network | None]) -> Dataset:
    def examples() -> Iterator[Labelled]:
        for number, steps in enumerate(tqdm(chats, "Resolving", disable=None, leave=False)):
            answers, found = list[Remembered](), list[Labelled]()
            for step in steps:
                answers += list(_walk(step, answers, networks[number % len(networks)], found))
            yield from (each._replace(groups=np.array([number])) for each in found)

    return Dataset.pack(examples())


def _walk(
    step: Step, earlier: list[Remembered], network: Network | None, examples: list[Labelled]
) -> Iterator[Remembered]:
    """Answers by the network; without one by the labels, else by the link network."""
    scene = step.seen.scene
    topics = Topics(scene, step.seen.recall(earlier))
    for place, (anaphor, labels) in enumerate(zip(scene.anaphors, step.labels, strict=True)):
        candidates, choices = step.features(place, topics)
        if labels is not None and len(candidates):
            examples += _examples(step, place, topics, choices, labels)
        if network:
            answers = ask(step.features, place, topics, network).answers
        else:
            rows = (
                [choices.pairs.numbers["syntax.share"]]
                if labels is None
                else _SURE * (labels == RIGHT)
            )
            best = (
                options_for(scene, topics, anaphor, candidates, row / max(row.sum() / _SURE, 1))[:1]
                for row in rows
            )
            is_same = len(rows) == 1 and anaphor.kind != SENSE
            answers = [Answer(anaphor.head, *option, is_same) for found in best for option in found]
        for answer in answers:
            topics.add(answer)
            yield step.seen.remember(answer)


def _examples(
    step: Step, place: int, topics: Topics, choices: Choices, labels: np.ndarray
) -> Iterator[Labelled]:
    def example(choices: Choices, pairs: np.ndarray, option: int | None) -> Labelled:
        options = np.array([[each == option for each in OPTIONS]], np.int8)
        return Labelled(choices, pairs.astype(np.int8), options, np.ones(1), np.zeros(1))

    has_all = (labels == RIGHT).any(axis=1).all()
    if len(labels) == 1:
        yield example(choices, labels[0], None if has_all else NOTHING)
        return
    yield example(choices, 0 * labels[0], TWO if has_all else NOTHING)
    for own, other in (labels, labels[::-1]) if has_all else ():
        members = step.features(place, topics, member=True)[1]
        yield example(members, np.where(other == WRONG, own, UNKNOWN), None)
