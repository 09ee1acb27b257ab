"""Path coreference C(p), shrunk from level to level because most exact paths are rare."""

from dataclasses import dataclass

import numpy as np

from ..syntax.hashing import combine
from ..syntax.paths import CATEGORY, EXACT, PARENT, TOP
from .counts import CountTable

# The third count of a path sums the chance that its terminals agree by accident, in hundredths.
CHANCE_UNIT = 100

_UNKNOWN_PATH = 0.25
_PRIOR_PAIRS = 4.0
_LANGUAGE_MODEL_WEIGHT = 0.5


def logit(probability: np.ndarray) -> np.ndarray:
    bounded = np.clip(probability, 1e-4, 1 - 1e-4)
    return np.log(bounded / (1 - bounded))


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds))


@dataclass(frozen=True)
class PathCounts:
    """Each has shape (paths, levels)."""

    same: np.ndarray
    different: np.ndarray
    chance: np.ndarray

    @staticmethod
    def read(tables: list[CountTable], keys: np.ndarray) -> "PathCounts":
        counts = sum((table[keys] for table in tables), np.zeros((*keys.shape, 3)))
        return PathCounts(counts[..., 0], counts[..., 1], counts[..., 2] / CHANCE_UNIT)

    @property
    def total(self) -> np.ndarray:
        return self.same + self.different

    def _shrunk(self, level: int, prior: np.ndarray | float) -> np.ndarray:
        """The share of pairs that agree beyond chance, with a few pairs' worth of the prior."""
        chance = self.chance[:, level]
        agreeing = np.maximum(self.same[:, level] - chance, 0)
        return (agreeing + _PRIOR_PAIRS * prior) / (
            agreeing + self.different[:, level] + _PRIOR_PAIRS
        )

    def estimates(self, language_model: np.ndarray | None = None) -> np.ndarray:
        """C(p) at each level. `language_model` holds log odds, or NaN where it has no opinion."""
        levels = np.empty_like(self.same)
        levels[:, CATEGORY] = general = self._shrunk(CATEGORY, _UNKNOWN_PATH)
        levels[:, PARENT] = parent = self._shrunk(PARENT, general)
        levels[:, TOP] = top = self._shrunk(TOP, general)
        # Where the pronoun's parent is the top of the path, the two levels say the same.
        repeated = self.total[:, PARENT] == self.total[:, TOP]
        expected = logit(parent) + np.where(repeated, 0, logit(top) - logit(general))
        if language_model is not None:
            blend = expected + _LANGUAGE_MODEL_WEIGHT * (language_model - expected)
            expected = np.where(np.isnan(language_model), expected, blend)
        levels[:, EXACT] = self._shrunk(EXACT, sigmoid(expected))
        return levels


def prior_keys(frames: np.ndarray, no_word: np.ndarray) -> np.ndarray:
    """The keys whose stored effects add up to a frame's log odds, the most general first."""
    verb, preposition, noun = frames.T
    possessive = noun != no_word
    parts = [
        (possessive,),
        (possessive, preposition),
        (possessive, verb),
        (possessive, verb, preposition),
        (noun,),
        (preposition, noun),
        (verb, preposition, noun),
    ]
    return np.stack([combine(number, *part) for number, part in enumerate(parts)], axis=1)
