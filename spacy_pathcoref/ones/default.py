"""The default models for "one": a network for its use, and one that ranks its antecedents."""

from typing import NamedTuple

import numpy as np

from ..bundles import Bundle
from ..models.features import Choices, ranked
from ..models.network import Network
from ..models.protocol import Effects
from ..models.vectors import Vectors
from ..syntax import lexicon
from ..tables.association import Association
from ..tables.coreference import logit, sigmoid
from .features import IMPLICIT, OTHER_USE, antecedent_choices, use_features
from .occurrences import ANAPHORIC, Classified, Occurrences, OneDecision, Sense

_CHUNK = 500  # "ones" scored at once, which bounds the memory
_SENSES_PASSED_ON = 3


class SenseThresholds(NamedTuple):
    """A model stores its own. The defaults are those of format version 1, which stored none."""

    possibly_anaphoric: float = 0.002  # under this, no antecedent is looked for
    step_two_weight: float = 0.5  # the second step's say in whether it is an anaphor


class DefaultClassifier:
    ARCHITECTURE = "uses.network.v1"

    def __init__(self, bundle: Bundle) -> None:
        self.vectors = Vectors(bundle.arrays)
        self.network = Network.read("uses", bundle.meta, bundle.arrays)

    def _choices(self, occurrences: Occurrences) -> Choices:
        return Choices.of_options(use_features(occurrences, self.vectors))

    def predict(self, occurrences: Occurrences, threshold: float = 0.0) -> np.ndarray:
        return self.network.probabilities(self._choices(occurrences))[1]

    def explain(self, occurrences: Occurrences, place: int) -> Effects:
        choices = self._choices(occurrences)
        scores = self.network.scores(choices)[1][place]
        effects = self.network.effects(choices).items()
        return {
            int(use): {"score": float(scores[use])}
            | {family: float(options[place, use]) for family, (_, options) in effects}
            for use in np.argsort(-scores)[:2]
        }


class SenseScores(NamedTuple):
    """Probabilities: by pair, and by "one" and option."""

    query_of: np.ndarray
    candidates: np.ndarray
    pairs: np.ndarray
    options: np.ndarray


class DefaultResolver:
    ARCHITECTURE = "ones.network.v1"

    def __init__(self, bundle: Bundle) -> None:
        self.vectors = Vectors(bundle.arrays)
        self.network = Network.read("antecedents", bundle.meta, bundle.arrays)
        self.thresholds = SenseThresholds(**bundle.meta.get("thresholds", {}))

    def scores(self, occurrences: Occurrences, association: Association) -> SenseScores:
        choices, candidates = antecedent_choices(occurrences, self.vectors, association)
        return SenseScores(choices.query_of, candidates, *self.network.probabilities(choices))

    def predict(self, classified: Classified, threshold: float = 0.0) -> list[OneDecision]:
        """Step 2 has a say in the use: a fitting noun makes an anaphor likelier."""
        occurrences, uses, association = classified
        decisions = list(map(OneDecision.likeliest, uses))
        possible = np.flatnonzero(uses[:, ANAPHORIC] > self.thresholds.possibly_anaphoric)
        senses = _Senses(occurrences)
        for start in range(0, len(possible), _CHUNK):
            places = possible[start : start + _CHUNK]
            scores = self.scores(occurrences.of(places), association)
            order, bounds = ranked(scores.pairs, scores.query_of, len(places))
            anaphoric = 1 - scores.options[:, OTHER_USE] + 1e-12
            shares = (scores.pairs / anaphoric[scores.query_of])[order].tolist()
            links = list(zip(scores.candidates[order].tolist(), shares, strict=True))
            implicit = (scores.options[:, IMPLICIT] / anaphoric).tolist()
            first_step, weight = logit(uses[places, ANAPHORIC]), self.thresholds.step_two_weight
            both = sigmoid(first_step + weight * (logit(anaphoric) - first_step)).tolist()
            for row, place in enumerate(places.tolist()):
                found = senses.gather(place, links[bounds[row] : bounds[row + 1]])
                decisions[place] = _decide(uses[place], both[row], found, implicit[row])
        return [decision.held_to(threshold) for decision in decisions]

    def explain(self, classified: Classified, place: int) -> Effects:
        choices, candidates = antecedent_choices(
            classified.occurrences.of(np.array([place])), self.vectors, classified.association
        )
        return dict(zip(candidates.tolist(), self.network.pair_effects(choices), strict=True))


class _Senses:
    """Adds up a "one"'s links by noun. A link to an earlier "one" passes on that one's senses."""

    def __init__(self, occurrences: Occurrences) -> None:
        self._occurrences, self._lemmas = occurrences, occurrences.tokens.lemmas
        self._earlier: dict[int, list[Sense]] = {}  # by token

    def gather(self, place: int, links: list[tuple[int, float]]) -> list[Sense]:
        heads, by_noun = self._occurrences.mentions.head, dict[str, Sense]()
        for candidate, probability in links:
            referent = int(self._occurrences.referents[candidate])
            head = int(heads[referent])
            direct = [] if self._lemmas[head] in lexicon.ONES else [Sense(referent, -1, 1.0)]
            for mention, _, share in self._earlier.get(head, direct):
                noun = self._lemmas[heads[mention]]
                best = by_noun.get(noun, Sense(mention, candidate, 0.0))
                by_noun[noun] = best._replace(probability=best.probability + share * probability)
        senses = sorted(by_noun.values(), key=lambda sense: -sense.probability)
        self._earlier[int(self._occurrences.ones[place])] = senses[:_SENSES_PASSED_ON]
        return senses


def _decide(
    uses: np.ndarray, anaphoric: float, senses: list[Sense], implicit: float
) -> OneDecision:
    others = np.where(np.arange(len(uses)) == ANAPHORIC, 0, uses + 1e-9)
    rival = (1 - anaphoric) * others.max() / others.sum()
    if rival > anaphoric:
        return OneDecision(int(others.argmax()), float(rival))
    senses = [sense._replace(probability=anaphoric * sense.probability) for sense in senses]
    if not senses or senses[0].probability < anaphoric * implicit:
        return OneDecision(ANAPHORIC, anaphoric * implicit, -1, senses)
    return OneDecision(ANAPHORIC, senses[0].probability, senses[0].mention, senses)
