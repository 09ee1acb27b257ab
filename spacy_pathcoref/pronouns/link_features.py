"""Gathers each pronoun's choices, with their features, for the link network."""

import numpy as np

from ..models.features import Choices, Features
from ..models.vectors import Vectors
from . import pair_features
from .candidates import CandidateFinder
from .cues import Cues
from .knowledge import Knowledge
from .mention_features import candidate_features, pronoun_features
from .scene import Scene

OPTIONS = ("pleonastic", "nounless", "split", "missing")
PLEONASTIC, NOUNLESS, SPLIT, MISSING = range(4)


class LinkFeatures:
    def __init__(self, scene: Scene, vectors: Vectors) -> None:
        self.cues, self.find_candidates = Cues(scene, vectors), CandidateFinder(scene)

    def __call__(self, pronouns: np.ndarray) -> tuple[Choices, np.ndarray]:
        """The choices of these pronouns, and each pair's candidate."""
        query_of, candidate = self.find_candidates(pronouns)
        items, item_of = np.unique(candidate, return_inverse=True)
        knowledge = Knowledge(self.cues.scene, pronouns[query_of], candidate)
        queries, item_features = (
            pronoun_features(self.cues, pronouns),
            candidate_features(self.cues, items),
        )
        pairs = Features(len(candidate))
        pairs.numbers |= pair_features.distances(self.cues, knowledge.pronoun, candidate)
        pairs.numbers |= pair_features.syntax(self.cues, knowledge.pronoun, candidate)
        pairs.numbers |= pair_features.agreement(self.cues, knowledge, query_of)
        pair_features.add_paths(self.cues, pairs, queries, knowledge, query_of)
        slot, word = queries.numbers["words.slot_vector"], item_features.numbers["words.vector"]
        pairs.numbers["mi.noun_in_pronoun_slot"] = knowledge.noun_in_pronoun_slot
        slot, word = slot[query_of], word[item_of]
        alike = {
            "mi.vectors": (slot, word),
            "mi.slots_alike": (slot, item_features.numbers["words.slot_vector"][item_of]),
            "mi.predicate_alike": (queries.numbers["words.predicate_vector"][query_of], word),
        }
        pairs.numbers |= {name: np.einsum("ij,ij->i", *both) for name, both in alike.items()}
        return Choices(queries, item_features, pairs, query_of, item_of), candidate
