"""The default models for "one": a network for its use, and one that ranks its antecedents."""

import numpy as np

from ..bundles import Bundle
from ..models.features import Choices, ranked, softmax
from ..models.network import Network
from ..models.vectors import Vectors
from ..syntax import lexicon
from ..tables.association import Association
from ..tables.coreference import logit, sigmoid
from .features import IMPLICIT, OTHER_USE, antecedent_choices, use_features
from .scene import ANAPHORIC, USES, OneScene, Reading, Sense

_CHUNK = 500  # "ones" scored at once, which bounds the memory
_SMALLEST_SHARE = 0.002
_STEP_TWO_WEIGHT = 0.5


class DefaultClassifier:
    ARCHITECTURE = "uses.network.v1"

    def __init__(self, bundle: Bundle) -> None:
        self.vectors = Vectors(bundle.arrays)
        self.network = Network.read("uses", bundle.meta, bundle.arrays)

    def _choices(self, scene: OneScene) -> Choices:
        return Choices.of_options(use_features(scene, self.vectors))

    def classify(self, scene: OneScene) -> np.ndarray:
        choices = self._choices(scene)
        pairs, options = self.network.scores(choices)
        return softmax(pairs, choices.query_of, options)[1]

    def explain(self, scene: OneScene, place: int) -> dict[str, dict[str, float]]:
        choices = self._choices(scene)
        scores = self.network.scores(choices)[1][place]
        effects = self.network.effects(choices).items()
        return {
            USES[use]: {"score": float(scores[use])}
            | {family: float(options[place, use]) for family, (_, options) in effects}
            for use in np.argsort(-scores)[:2]
        }


class DefaultResolver:
    ARCHITECTURE = "ones.network.v1"

    def __init__(self, bundle: Bundle) -> None:
        self.vectors = Vectors(bundle.arrays)
        self.network = Network.read("antecedents", bundle.meta, bundle.arrays)

    def resolve(self, scene: OneScene, uses: np.ndarray, association: Association) -> list[Reading]:
        """Step 2 has a say in the use: a fitting noun makes an anaphor likelier."""
        readings = list(map(Reading.likeliest, uses))
        possible = np.flatnonzero(uses[:, ANAPHORIC] > _SMALLEST_SHARE)
        heads, lemmas = scene.mentions.head.tolist(), scene.tokens.lemmas
        earlier: dict[int, list[Sense]] = {}  # by token, the senses of a "one" if it is an anaphor
        for start in range(0, len(possible), _CHUNK):
            places = possible[start : start + _CHUNK]
            choices, candidate = antecedent_choices(scene.of(places), self.vectors, association)
            pairs, options = self.network.scores(choices)
            pairs, options = softmax(pairs, choices.query_of, options)
            order, bounds = ranked(pairs, choices.query_of, len(places))
            anaphoric = 1 - options[:, OTHER_USE] + 1e-12
            shares = (pairs / anaphoric[choices.query_of])[order].tolist()
            candidates, referents = (
                candidate[order].tolist(),
                scene.referents[candidate[order]].tolist(),
            )
            first_step = logit(uses[places, ANAPHORIC])
            both = sigmoid(first_step + _STEP_TWO_WEIGHT * (logit(anaphoric) - first_step))
            for row, place in enumerate(places.tolist()):
                by_noun: dict[str, Sense] = {}
                for pair in range(bounds[row], bounds[row + 1]):
                    head = heads[referents[pair]]
                    direct = (
                        [] if lemmas[head] in lexicon.ONES else [Sense(referents[pair], -1, 1.0)]
                    )
                    for mention, _, share in earlier.get(head, direct):
                        best = by_noun.get(
                            lemmas[heads[mention]], Sense(mention, candidates[pair], 0.0)
                        )
                        by_noun[lemmas[heads[mention]]] = best._replace(
                            probability=best.probability + share * shares[pair]
                        )
                senses = sorted(by_noun.values(), key=lambda sense: -sense.probability)
                earlier[int(scene.ones[place])] = senses[:3]
                implicit = options[row, IMPLICIT] / anaphoric[row]
                readings[place] = _reading(uses[place], float(both[row]), senses, float(implicit))
        return readings

    def explain(
        self, scene: OneScene, place: int, association: Association
    ) -> dict[int, dict[str, float]]:
        choices, candidates = antecedent_choices(
            scene.of(np.array([place])), self.vectors, association
        )
        return dict(zip(candidates.tolist(), self.network.pair_effects(choices), strict=True))


def _reading(uses: np.ndarray, anaphoric: float, senses: list[Sense], implicit: float) -> Reading:
    others = np.where(np.arange(len(uses)) == ANAPHORIC, 0, uses + 1e-9)
    rival = (1 - anaphoric) * others.max() / others.sum()
    if rival > anaphoric:
        return Reading(int(others.argmax()), float(rival))
    senses = [sense._replace(probability=anaphoric * sense.probability) for sense in senses]
    if not senses or senses[0].probability < anaphoric * implicit:
        return Reading(ANAPHORIC, anaphoric * implicit, -1, senses)
    return Reading(ANAPHORIC, senses[0].probability, senses[0].mention, senses)
