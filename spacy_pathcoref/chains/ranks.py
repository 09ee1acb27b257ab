"""How well each mention would serve as its chain's `main`. Stored Docs hold these numbers."""

import numpy as np

from ..syntax.mentions import PRONOUN, Mentions
from ..tables.gender import Headword

_LONGEST_USEFUL_PHRASE, _LONGEST_USEFUL_NAME = 6, 4  # words
_NAME, _WORD_OF_A_NAME, _LONE_TITLE, _MOST_LOST = 1000, 100, 50, 40


def mention_ranks(mentions: Mentions, names: dict[int, Headword]) -> np.ndarray:
    """The fullest name with the least around it comes first, and a pronoun last."""
    length = mentions.end - mentions.start
    ranks = np.where(mentions.kind == PRONOUN, 0, np.minimum(length, _LONGEST_USEFUL_PHRASE))
    beyond_name = (length - (mentions.base_end - mentions.name_start)).tolist()
    # In "Say, Fane" without its comma, the first word is no part of the name.
    entity = mentions.tokens.entity
    doubtful = ((entity[mentions.name_start] == 0) & (entity[mentions.head] > 0)).tolist()
    for mention, name in names.items():
        n_words = min(name.whole.count(" ") + 1, _LONGEST_USEFUL_NAME) if name.first else 1
        n_words -= doubtful[mention] and not name.title
        lone_title = bool(name.title) and n_words == 1
        lost = min(2 * beyond_name[mention] + (bool(name.title) and n_words > 1), _MOST_LOST)
        ranks[mention] = _NAME + _WORD_OF_A_NAME * n_words + _LONE_TITLE * lone_title - lost
    return ranks
