"""A teacher's probabilities for a batch of Docs, as plain arrays.

Words and mentions are named by their place in the text, and not by their number, so that a lesson
outlives a change in the rules that find them.
"""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..bootstrap.parsing import read_arrays
from ..bundles import replacing
from ..models.features import Choices
from ..syntax.hashing import find
from ..syntax.mentions import COORDINATION, Mentions
from ..training.dataset import Labelled


def mention_keys(mentions: Mentions) -> np.ndarray:
    """By mention, ascending. "Ann and Bob" has the head of "Ann", and comes before it."""
    return 2 * mentions.tokens.char_start[mentions.head] + (mentions.kind != COORDINATION)


class Answers(NamedTuple):
    """Of one task. An anaphor's pairs and options add up to 1."""

    anaphors: np.ndarray  # their first characters, ascending
    options: np.ndarray  # by anaphor and option
    pair_keys: np.ndarray  # the anaphor's place in the high half and the mention's key, ascending
    pairs: np.ndarray

    @staticmethod
    def of(
        anaphors: np.ndarray,
        options: np.ndarray,
        query_of: np.ndarray,
        candidates: np.ndarray,
        pairs: np.ndarray,
    ) -> "Answers":
        """`candidates` are mention keys."""
        keys = query_of << 32 | candidates
        order = np.argsort(keys)
        return Answers(
            anaphors, options.astype(np.float32), keys[order], pairs[order].astype(np.float32)
        )

    def laid_over(
        self, choices: Choices, anaphors: np.ndarray, candidates: np.ndarray, missing: int
    ) -> Labelled:
        """As targets for a student's own choices. What it cannot choose goes to `missing`."""
        place = find(self.anaphors, anaphors)
        known = place >= 0
        rows = find(self.pair_keys, place[choices.query_of] << 32 | candidates)
        pairs = np.append(self.pairs, np.float32(0))[rows]
        options = np.zeros((len(anaphors), self.options.shape[1]), np.float32)
        options[known] = self.options[place[known]]
        placed = options.sum(axis=1) + np.bincount(choices.query_of, pairs, len(anaphors))
        options[:, missing] += np.maximum(1 - placed, 0)
        return Labelled(choices, pairs, options, known.astype(float), np.zeros_like(place), True)


_TASKS = ("links", "corrected_links", "uses", "senses")


class Lesson(NamedTuple):
    links: Answers
    corrected_links: Answers  # both are kept, so that a setting can choose
    uses: Answers
    senses: Answers
    referents: np.ndarray  # the keys of a pronoun and its noun, as the senses were read with them

    def write(self, path: Path) -> None:
        arrays: dict[str, Any] = {
            f"{task}.{name}": array
            for task in _TASKS
            for name, array in getattr(self, task)._asdict().items()
        }
        with replacing(path) as temporary:
            np.savez(temporary, referents=self.referents, **arrays)

    @staticmethod
    def read(path: Path) -> "Lesson":
        links, corrected, uses, senses = (
            Answers(*read_arrays(path, (f"{task}.{name}" for name in Answers._fields)))
            for task in _TASKS
        )
        return Lesson(links, corrected, uses, senses, *read_arrays(path, ["referents"]))
