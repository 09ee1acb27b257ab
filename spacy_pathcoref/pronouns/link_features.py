"""Gathers each pronoun's choices, with their features, for the link network."""

from typing import NamedTuple

import numpy as np

from ..models.features import Choices, Features
from ..models.vectors import Vectors
from . import pair_features
from .candidates import CandidateFinder
from .discourse import Discourse
from .feature_inputs import FeatureInputs
from .link_scores import RawScores
from .mention_features import PLEONASTIC_CONSTRUCTIONS, candidate_features, pronoun_features
from .pair_statistics import PairStatistics


class LinkChoices(NamedTuple):
    discourse: Discourse
    pronouns: np.ndarray  # by query
    candidates: np.ndarray  # by pair
    in_construction: np.ndarray  # by query
    choices: Choices

    def scored(self, pairs: np.ndarray, options: np.ndarray) -> RawScores:
        query_of = self.choices.query_of
        return RawScores(query_of, self.candidates, pairs, options, self.in_construction)


class LinkFeatures:
    def __init__(
        self, discourse: Discourse, vectors: Vectors, finder: CandidateFinder | None = None
    ) -> None:
        self._inputs = FeatureInputs(discourse, vectors)
        self._find_candidates = finder or CandidateFinder(discourse)

    def __call__(self, pronouns: np.ndarray) -> LinkChoices:
        inputs = self._inputs
        query_of, candidate = self._find_candidates(pronouns)
        distinct, item_of = np.unique(candidate, return_inverse=True)
        statistics = PairStatistics(inputs.discourse, pronouns[query_of], candidate)
        queries, items = pronoun_features(inputs, pronouns), candidate_features(inputs, distinct)
        pairs = Features(len(candidate))
        pairs.numbers |= pair_features.distances(inputs, statistics.pronoun, candidate)
        pairs.numbers |= pair_features.syntax(inputs, statistics.pronoun, candidate)
        pairs.numbers |= pair_features.agreement(inputs, statistics, query_of)
        pair_features.add_paths(pairs, queries, statistics, query_of)
        pairs.numbers["mi.noun_in_pronoun_slot"] = statistics.noun_in_pronoun_slot
        slot = queries.numbers["words.slot_vector"][query_of]
        word = items.numbers["words.vector"][item_of]
        alike = {
            "mi.vectors": (slot, word),
            "mi.slots_alike": (slot, items.numbers["words.slot_vector"][item_of]),
            "mi.predicate_alike": (queries.numbers["words.predicate_vector"][query_of], word),
        }
        pairs.numbers |= {name: np.einsum("ij,ij->i", *both) for name, both in alike.items()}
        choices = Choices(queries, items, pairs, query_of, item_of)
        typical = queries.matrix(PLEONASTIC_CONSTRUCTIONS).max(axis=1) > 0
        return LinkChoices(inputs.discourse, pronouns, candidate, typical, choices)
