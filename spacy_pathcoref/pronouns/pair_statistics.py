"""What the tables say of pairs of a pronoun and a candidate. Both models and `explain` read it."""

from functools import cached_property

import numpy as np

from ..syntax.mentions import PRONOUN
from ..syntax.paths import Paths
from .discourse import Discourse


class PairStatistics:
    def __init__(self, discourse: Discourse, pronoun: np.ndarray, candidate: np.ndarray) -> None:
        self.discourse, self.pronoun, self.candidate = discourse, pronoun, candidate
        head = discourse.mentions.head
        self.paths = Paths(discourse.tokens, head[candidate], head[pronoun])
        self.path_counts = discourse.tables.path_counts(self.paths)
        self.gender = discourse.entities.own.gender[candidate, discourse.mentions.group[pronoun]]

    @cached_property
    def language_model(self) -> np.ndarray:
        return self.discourse.tables.language_model(self.paths)

    def _mi(self, slot_of: np.ndarray, word_of: np.ndarray) -> np.ndarray:
        mentions, slots = self.discourse.mentions, self.discourse.slots
        association = self.discourse.tables.association
        word = mentions.tokens.node_hash[mentions.head[word_of]]
        information = association.information(
            association.count(slots.key[slot_of], word),
            slots.slot_counts[slot_of],
            slots.word_counts[word_of],
        )
        return information * (slots.filled[slot_of] & (mentions.kind[self.candidate] != PRONOUN))

    @cached_property
    def noun_in_pronoun_slot(self) -> np.ndarray:
        return self._mi(self.pronoun, self.candidate)

    @cached_property
    def pronoun_in_noun_slot(self) -> np.ndarray:
        return self._mi(self.candidate, self.pronoun)
