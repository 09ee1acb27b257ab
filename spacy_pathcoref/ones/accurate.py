"""The accurate models for "one": the product of the encoder's and the default's probabilities."""

from typing import NamedTuple

import numpy as np

from ..bundles import Bundle
from ..encoding.anaphors import can_give_sense
from ..models.encoder import shapes
from ..models.features import softmax
from ..models.protocol import Effects
from ..syntax.hashing import combine
from ..tables.association import Association
from .default import DefaultClassifier, DefaultResolver, SenseScores
from .features import IMPLICIT, MISSING, OTHER_USE
from .occurrences import Classified, Occurrences

_FLOOR = 0.002  # so that neither model has a veto
_ENCODER_IMPLICIT, _ENCODER_MISSING = range(2)


class Trust(NamedTuple):
    """The exponent of each model's probabilities."""

    encoder: float
    network: float

    def product(self, by_encoder: np.ndarray, by_network: np.ndarray) -> np.ndarray:
        return (by_encoder + _FLOOR) ** self.encoder * (by_network + _FLOOR) ** self.network

    def terms(self, by_encoder: float, by_network: float) -> dict[str, float]:
        return {
            "blend: encoder": self.encoder * float(np.log(by_encoder + _FLOOR)),
            "blend: network": self.network * float(np.log(by_network + _FLOOR)),
        }


class AccurateClassifier(DefaultClassifier):
    ARCHITECTURE = "uses.encoder.v1"

    def __init__(self, bundle: Bundle) -> None:
        super().__init__(bundle)
        self.trust = Trust(*bundle.meta["trust"])

    def _both(self, occurrences: Occurrences) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(
            occurrences.encoding.of_anaphors(occurrences.ones)[:, shapes.USES], dtype=float
        )
        return odds / odds.sum(axis=1, keepdims=True), super().predict(occurrences)

    def predict(self, occurrences: Occurrences, threshold: float = 0.0) -> np.ndarray:
        odds = self.trust.product(*self._both(occurrences))
        return odds / odds.sum(axis=1, keepdims=True)

    def explain(self, occurrences: Occurrences, place: int) -> Effects:
        by_encoder, by_network = (uses[place] for uses in self._both(occurrences))
        return {
            use: effects | self.trust.terms(by_encoder[use], by_network[use])
            for use, effects in super().explain(occurrences, place).items()
        }


class AccurateResolver(DefaultResolver):
    ARCHITECTURE = "ones.encoder.v1"

    def __init__(self, bundle: Bundle) -> None:
        super().__init__(bundle)
        self.trust = Trust(*bundle.meta["trust"])

    def _both(
        self, occurrences: Occurrences, association: Association
    ) -> tuple[SenseScores, SenseScores]:
        """On the network's candidates. Each leaves out, and keeps, its share for another use."""
        own, ones = super().scores(occurrences, association), occurrences.ones
        anaphoric = 1 - own.options[:, OTHER_USE] + 1e-12
        options = own.options / anaphoric[:, None]
        options[:, OTHER_USE] = own.options[:, OTHER_USE]
        by_network = own._replace(pairs=own.pairs / anaphoric[own.query_of], options=options)

        pairs = occurrences.encoding.pairs_of(ones)
        pairs = pairs.where(
            can_give_sense(occurrences.mentions, ones[pairs.query_of], pairs.mentions)
        )
        alone = occurrences.encoding.of_anaphors(ones)[:, shapes.ONE_OPTIONS]
        shares, alone = softmax(pairs.scores[:, shapes.SENSE], pairs.query_of, alone)
        rows = pairs.rows(own.query_of, own.candidates)
        unseen = by_network.pairs * alone[own.query_of, _ENCODER_MISSING]
        options = options.copy()
        options[:, IMPLICIT] = alone[:, _ENCODER_IMPLICIT]
        options[:, MISSING] *= alone[:, _ENCODER_MISSING]
        shares = np.where(rows >= 0, np.append(shares, 0)[rows], unseen)
        return own._replace(pairs=shares, options=options), by_network

    def scores(self, occurrences: Occurrences, association: Association) -> SenseScores:
        """The two may favour different mentions of one noun, so the product is taken by noun."""
        by_encoder, by_network = self._both(occurrences, association)
        query_of, other_use = by_network.query_of, by_network.options[:, OTHER_USE]
        heads = occurrences.mentions.head[occurrences.referents[by_network.candidates]]
        nouns = combine(query_of, occurrences.tokens.lemma_hash[heads])
        noun = np.unique(nouns, return_inverse=True)[1]
        totals = (np.bincount(noun, each.pairs)[noun] for each in (by_encoder, by_network))
        either = by_encoder.pairs + by_network.pairs + 1e-12
        pairs = self.trust.product(*totals) * either / np.bincount(noun, either)[noun]
        options = self.trust.product(by_encoder.options, by_network.options)
        options[:, OTHER_USE] = 0
        scale = (1 - other_use) / (np.bincount(query_of, pairs, len(options)) + options.sum(axis=1))
        options *= scale[:, None]
        options[:, OTHER_USE] = other_use
        return by_network._replace(pairs=pairs * scale[query_of], options=options)

    def explain(self, classified: Classified, place: int) -> Effects:
        occurrences = classified.occurrences.of(np.array([place]))
        by_encoder, by_network = self._both(occurrences, classified.association)
        effects = super().explain(classified, place).items()
        return {
            mention: own | self.trust.terms(by_encoder.pairs[row], by_network.pairs[row])
            for row, (mention, own) in enumerate(effects)
        }
