"""What the tables say of pairs of a pronoun and a candidate. Both models and `explain` read it."""

from functools import cached_property

import numpy as np

from ..syntax.mentions import PRONOUN
from ..syntax.paths import Paths
from .scene import Scene


class Knowledge:
    def __init__(self, scene: Scene, pronoun: np.ndarray, candidate: np.ndarray) -> None:
        self.scene, self.pronoun, self.candidate = scene, pronoun, candidate
        head = scene.mentions.head
        self.paths = Paths(scene.tokens, head[candidate], head[pronoun])
        self.path_counts = scene.evidence.path_counts(self.paths)
        self.gender = scene.gender[candidate, scene.mentions.group[pronoun]]

    @cached_property
    def language_model(self) -> np.ndarray:
        return self.scene.evidence.language_model(self.paths)

    def _mi(self, slot_of: np.ndarray, word_of: np.ndarray) -> np.ndarray:
        scene = self.scene
        slot, related = scene.slots
        node = scene.tokens.node_hash[scene.mentions.head]
        slot_counts, node_counts = scene.marginals
        association = scene.evidence.association
        seen = association.count(slot[slot_of], node[word_of])
        information = association.information(seen, slot_counts[slot_of], node_counts[word_of])
        return information * (related[slot_of] & (scene.mentions.kind[self.candidate] != PRONOUN))

    @cached_property
    def noun_in_pronoun_slot(self) -> np.ndarray:
        return self._mi(self.pronoun, self.candidate)

    @cached_property
    def pronoun_in_noun_slot(self) -> np.ndarray:
        return self._mi(self.candidate, self.pronoun)
