"""Grammatical relations for mutual information (Bergsma & Lin 2006, section 4.2)."""

import numpy as np

from . import labels
from .hashing import combine, hash_words
from .labels import DEPS
from .tokens import Tokens

_FUNCTION_WORDS = "ROOT punct prep agent dep meta"


def slot_key(parent: np.ndarray, relation: np.ndarray) -> np.ndarray:
    return combine(parent, relation)


def slots(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """By token: the key of its parent and relation, and whether it has one.

    A preposition is folded into the relation, and a conjunct takes the first conjunct's slot.
    """
    first = tokens.first_conjunct
    relation = np.where(
        tokens.preposition >= 0,
        tokens.word_hash[tokens.preposition],
        hash_words(DEPS.names)[tokens.dep[first]],
    )
    related = (tokens.governor >= 0) & ~tokens.dep_in(_FUNCTION_WORDS)[first]
    related &= ~tokens.tag_in(labels.PUNCTUATION)
    return slot_key(tokens.node_hash[tokens.governor], relation), related
