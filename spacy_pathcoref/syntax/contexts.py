"""Keys by which a word or a phrase is known again, wherever the words around it recur."""

import numpy as np

from .hashing import combine
from .mentions import COORDINATION, Mentions
from .tokens import Tokens

_REACH = 8  # tokens on each side; stored models depend on it


def word_keys(tokens: Tokens, at: np.ndarray) -> np.ndarray:
    around = np.clip(at + np.arange(-_REACH, _REACH + 1)[:, None], -1, len(tokens.index) - 1)
    return combine(*tokens.word_hash[np.where(tokens.doc[around] == tokens.doc[at], around, -1)])


def phrase_keys(mentions: Mentions) -> np.ndarray:
    """By mention. A coordination shares its head with its first member."""
    return combine(word_keys(mentions.tokens, mentions.head), mentions.kind == COORDINATION)
