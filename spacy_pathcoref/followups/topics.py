"""How each topic has been talked of so far: by whom, how lately, and by which pronouns."""

from typing import NamedTuple

import numpy as np

from ..models.features import damped
from ..syntax import labels
from ..syntax.mentions import PRONOUN
from .anaphors import Anaphor
from .scene import Scene

_NEVER = 12  # turns
_RECENT = 400  # uses
_WORTH_JOINING = 0.5


class Answer(NamedTuple):
    """What an anaphor was found to stand for."""

    head: int  # a token
    referent: int  # a mention
    confidence: float
    is_same: bool = True  # False if it only borrows the noun, or stands for more than this


class Topics:
    """`of_mention` numbers them. A description that was resolved has its referent's."""

    def __init__(self, scene: Scene, earlier: list[Answer]) -> None:
        self._scene, self.of_mention = scene, scene.topic.copy()
        mentions = scene.mentions
        self.stands_for = mentions.index.copy()  # by mention: the phrase that it was resolved to
        self.sureness = np.ones(len(mentions))
        self._answers: list[Answer] = []
        self._nouns = np.flatnonzero((mentions.kind != PRONOUN) & ~mentions.is_label)
        for answer in sorted(earlier):
            self.add(answer)

    def add(self, answer: Answer) -> None:
        self._answers.append(answer)
        own = self._scene.mentions.at[answer.head]
        is_pronoun = self._scene.tokens.group[answer.head] >= 0
        if own >= 0 and answer.is_same and (is_pronoun or answer.confidence >= _WORTH_JOINING):
            self.of_mention[own] = self.of_mention[answer.referent]
            self.stands_for[own], self.sureness[own] = answer.referent, answer.confidence

    def total(self, by_mention: np.ndarray) -> np.ndarray:
        """By mention: the sum over its topic."""
        return np.bincount(self.of_mention, by_mention, len(by_mention))[self.of_mention]

    def highest(self, by_mention: np.ndarray, least: float = 0.0) -> np.ndarray:
        best = np.full(len(by_mention), least)
        np.fmax.at(best, self.of_mention, by_mention)
        return best[self.of_mention]

    def features(
        self, anaphor: Anaphor, candidates: np.ndarray, suits: np.ndarray
    ) -> dict[str, np.ndarray]:
        """`suits` is by mention: whether its gender and number allow it."""
        scene, size = self._scene, len(self.of_mention)
        tokens, mentions, where = scene.tokens, scene.mentions, scene.where
        nouns = self._nouns[: mentions.head[self._nouns].searchsorted(anaphor.start)][-_RECENT:]
        heads, referents, sureness, _ = np.array(self._answers[-_RECENT:]).reshape(-1, 4).T
        heads, referents = heads.astype(np.int64), referents.astype(np.int64)
        # A use of a topic is a noun or a resolved anaphor.
        at = np.concatenate([mentions.head[nouns], heads])
        topic = self.of_mention[np.concatenate([nouns, referents])]
        weight = np.concatenate([np.ones(len(nouns)), sureness])
        points = np.arange(len(at)) >= len(nouns)
        now, voice = where.turn[anaphor.head], where.voice[anaphor.head]
        own, past = where.voice[at] == voice, where.turn[at] < now
        group = tokens.group[at]
        alike = points & (group == tokens.group[anaphor.head])
        clashes = (
            (group >= 0) & (group != tokens.group[anaphor.head]) & (tokens.group[anaphor.head] >= 0)
        )
        back_of_token = where.own_turns_back(anaphor.head)
        back = back_of_token[at]
        wanted = self.of_mention[candidates]

        def count(chosen: np.ndarray, weights: np.ndarray = weight) -> np.ndarray:
            return np.bincount(topic[chosen], weights[chosen], size)[wanted]

        def least(chosen: np.ndarray, values: np.ndarray) -> np.ndarray:
            found = np.full(size, _NEVER)
            np.minimum.at(found, topic[chosen], values[chosen])
            return found[wanted]

        def latest(chosen: np.ndarray) -> np.ndarray:
            rows = np.flatnonzero(chosen)[-1:]
            return ((wanted[:, None] == topic[rows]) * weight[rows]).sum(axis=1)

        since_own = least(own & past, back)
        # A turn of the speaker's that points at nothing may have changed the subject.
        pointing = np.zeros(back_of_token.max() + 1 + _NEVER, bool)
        pointing[back[points & own]] = True
        standalone = np.cumsum(~pointing) - ~pointing[0]
        rival = np.zeros(len(pointing), bool)
        rival[back[: len(nouns)][suits[nouns] & (own & past)[: len(nouns)]]] = True
        rivals = np.cumsum(rival & ~pointing) - (rival & ~pointing)[0]
        turns_back = now - where.turn[at]
        subject = tokens.dep_in(labels.SUBJECT)[at]
        first_turn = np.full(size, now)
        np.minimum.at(first_turn, topic, where.turn[at])
        return {
            "topic.own_nouns": damped(count(own & past & ~points), 6),
            "topic.other_nouns": damped(count(~own & ~points), 8),
            "topic.own_anaphors": damped(count(own & past & points), 6),
            "topic.other_anaphors": damped(count(~own & points), 6),
            "topic.alike_anaphors": damped(count(alike), 6),
            "topic.clashing_anaphors": damped(count(clashes), 4),
            "topic.subjects": damped(count(subject), 6),
            "topic.in_this_turn": damped(count(~past & ~points), 3),
            "topic.pointed_at_in_this_turn": np.minimum(count(~past & alike), 1),
            "topic.in_last_turn": damped(count(turns_back == 1), 6),
            "topic.fading": damped(count(past, weight * 0.75**turns_back), 6),
            "topic.own_fading": damped(count(own & past, weight * 0.6**back), 3),
            "topic.turns_since": damped(least(past, turns_back), _NEVER),
            "topic.own_turns_since": damped(since_own, _NEVER),
            "topic.in_own_last_turn": since_own == 1,
            "topic.own_turns_since_anaphor": damped(least(own & past & points, back), _NEVER),
            "topic.standalone_since": damped(standalone[since_own - 1], 4) * (since_own < _NEVER),
            "topic.rivals_since": damped(rivals[since_own - 1], 4) * (since_own < _NEVER),
            "topic.last_alike": latest(alike),
            "topic.last_own_alike": latest(alike & own & past),
            "topic.last_own_anaphor": latest(points & own & past),
            "topic.opened": first_turn[wanted] == 0,
            "topic.new_there": first_turn[wanted] == scene.turn[candidates],
            "topic.named_since": damped(self._later(nouns)[candidates], 4),
        }

    def _later(self, nouns: np.ndarray) -> np.ndarray:
        """By mention: how many of these nouns come after it, and have its topic."""
        later, seen = np.zeros(len(self.of_mention)), dict[int, int]()
        for noun, topic in zip(
            nouns[::-1].tolist(), self.of_mention[nouns[::-1]].tolist(), strict=True
        ):
            later[noun] = seen.get(topic, 0)
            seen[topic] = seen.get(topic, 0) + 1
        return later
