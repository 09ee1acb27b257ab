"""How far a mention seems to be a person, and how much of that each purpose needs."""

import numpy as np

from ..syntax import lexicon

# To be weighed as a candidate for "he" or "she", where a miss costs more than a false alarm.
POSSIBLY_HUMAN = 0.15
# To speak, or to describe a person.
PLAUSIBLY_HUMAN = 0.35
# To be one of the two people behind "they".
HUMAN_IN_A_PAIR = 0.4
# To be counted among the people near a pronoun.
LIKELY_HUMAN = 0.5


def human_share(gender: np.ndarray) -> np.ndarray:
    """From rows of probabilities over `lexicon.GENDERS`."""
    return gender[:, lexicon.MASC] + gender[:, lexicon.FEM]
