"""From scored links to entities. Each mention joins one entity, so no link merges two."""

from collections.abc import Container, Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..models.features import Choices, ranked

_SMALLEST_LINK = 0.005
_TO_PART = 0.5

Scores = tuple[np.ndarray, np.ndarray]  # by pair, and by query and option


class Links(NamedTuple):
    mention: int
    choices: list[tuple[int, float]]  # candidates, with their probabilities
    first_use: int = -1  # of the same name, which it follows as far as it chooses none of those
    same: float = 0.0  # the probability that it stands for what that does


class Found(NamedTuple):
    """Mentions that choose among mentions. The one option is that the entity is new."""

    queries: np.ndarray
    candidates: np.ndarray  # by pair
    choices: Choices


class Caution(NamedTuple):
    """What a link needs: its own probability, and that of its whole way to the entity's anchor."""

    link: float
    joint: float
    strangers: float = 0.0  # two forms that are less likely to be one thing are kept apart

    def at_least(self, threshold: float) -> "Caution":
        return self._replace(joint=max(self.joint, threshold))


class Linking:
    """By mention: the `anchor` that stands for its entity, and how surely it does."""

    def __init__(self, n_mentions: int) -> None:
        self.anchor, self.confidence = list(range(n_mentions)), [1.0] * n_mentions
        self.fixed: set[int] = set()

    def fix(self, group: list[int]) -> None:
        """These are one entity, and join no other."""
        for mention in group:
            self.anchor[mention] = group[0]
        self.fixed.update(group)

    def link(
        self, links: Iterable[Links], caution: Caution, bans: Container[tuple[int, int]] = ()
    ) -> None:
        """Each mention comes after those that it may link to. It never joins an anchor that it is
        paired with in `bans`."""
        anchor, confidence = self.anchor, self.confidence
        for mention, choices, first_use, same in links:
            if mention in self.fixed:
                continue
            mass: dict[int, float] = {}
            joint: dict[int, float] = {}
            for candidate, probability in choices:
                if (mention, entity := anchor[candidate]) not in bans:
                    mass[entity] = mass.get(entity, 0.0) + probability
                    joint[entity] = joint.get(entity, 0.0) + probability * confidence[candidate]
            if first_use >= 0 and (mention, entity := anchor[first_use]) not in bans:
                mass[entity] = mass.get(entity, 0.0) + same * (1 - sum(mass.values()))
                # It takes more than a doubt to part a name from its first use.
                mass = {e: m for e, m in mass.items() if e == entity or joint[e] >= _TO_PART}
                mass[entity] = max(mass[entity], same * (len(mass) == 1))
                # The two ways share their doubt, so they do not add up.
                joint[entity] = max(joint.get(entity, 0.0), same * confidence[first_use])
            best = max(mass, key=mass.__getitem__, default=-1)
            if best >= 0 and mass[best] >= caution.link and joint[best] >= caution.joint:
                anchor[mention], confidence[mention] = best, min(joint[best], 1.0)
            else:
                anchor[mention], confidence[mention] = mention, 1.0

    def entities(self) -> np.ndarray:
        """By mention: the first mention of its entity."""
        anchor = np.array(self.anchor, np.int64)
        first = np.zeros(len(anchor), np.int64)
        first[anchor[::-1]] = np.arange(len(anchor))[::-1]
        return first[anchor]


def likely_choices(found: Found, probabilities: np.ndarray) -> list[list[tuple[int, float]]]:
    """By query."""
    query_of, n_queries = found.choices.query_of, len(found.queries)
    kept, bounds = ranked(probabilities, query_of, n_queries, probabilities > _SMALLEST_LINK)
    pairs = list(zip(found.candidates[kept].tolist(), probabilities[kept].tolist(), strict=True))
    return [pairs[start:end] for start, end in pairwise(bounds)]
