"""The two steps of Ng et al. (2005, sections 4 and 5), each a decision tree."""

from functools import cache
from importlib.resources import files

import numpy as np

from ..bundles import Bundle
from ..models.features import Features
from ..models.tree import Tree
from ..syntax import labels
from ..syntax.mentions import COORDINATION
from ..syntax.tokens import expand_ranges, follow
from ..tables.association import Association
from .scene import ANAPHORIC, USES, OneScene, Reading, Sense

_SENTENCES_BACK = 3
_MOST_CANDIDATES = 80  # so that a huge sentence stays cheap


@cache
def _cognition_verbs() -> frozenset[str]:
    lines = files("spacy_pathcoref.syntax").joinpath("cognition_verbs.txt").read_text("utf-8")
    return frozenset(line for line in lines.splitlines() if not line.startswith("#"))


def use_features(scene: OneScene) -> Features:
    """The seven of section 4.1. Where a feature does not apply, it is 0."""
    tokens, ones = scene.tokens, scene.ones
    subject, verb = tokens.dep_in(labels.SUBJECT)[ones], tokens.head[ones]
    modifies = tokens.dep_in(labels.PREMODIFIER)[ones] & (tokens.head[ones] > ones)
    host = np.where(modifies, tokens.head[ones], ones)
    first = tokens.child(tokens.dep_in(labels.PREMODIFIER) & (tokens.index < tokens.head))[host]
    has_before = (first >= 0) & (tokens.left_edge[first] < ones)
    has_modal = tokens.child(tokens.tag_in("MD"))[verb] >= 0
    symbols = {
        "positionInNP": 2 * has_before + modifies,
        "isOfPlural": (scene.of_object >= 0) * (1 + scene.of_plural),
        "W0POS": tokens.tag[ones],
        "isAnimateVerb": subject * (1 + tokens.lemma_in(_cognition_verbs())[verb]),
        "W-1POS": tokens.tag[scene.neighbour(-1)],
        "isSubj": subject,
        "isModalVerb": subject * (1 + has_modal),
    }
    return Features(len(ones), {}, symbols)


def find_candidates(scene: OneScene) -> tuple[np.ndarray, np.ndarray]:
    """The base noun phrases before each "one", the nearest first."""
    tokens, mentions, ones = scene.tokens, scene.mentions, scene.ones
    last = mentions.head.searchsorted(ones)
    first = np.maximum(
        mentions.sentence.searchsorted(tokens.sentence[ones] - _SENTENCES_BACK),
        mentions.doc.searchsorted(tokens.doc[ones]),
    )
    query_of, back = expand_ranges(0 * last, np.minimum(last - first, _MOST_CANDIDATES))
    candidate = last[query_of] - 1 - back
    base = (mentions.kind[candidate] != COORDINATION) & ~tokens.dep_in("poss compound nmod")[
        mentions.head[candidate]
    ]
    return query_of[base], candidate[base]


def pair_features(scene: OneScene, query_of: np.ndarray, candidate: np.ndarray) -> Features:
    """The five of section 5.2."""
    tokens = scene.tokens
    head = scene.mentions.head[candidate]
    theirs, ours = tokens.preposition[head], tokens.preposition[scene.ones[query_of]]
    same_word = tokens.word_hash[theirs] == tokens.word_hash[ours]
    relative = tokens.dep_in("relcl")
    top = follow(np.where(relative | (tokens.head < 0), tokens.index, tokens.head))
    symbols = {
        "hwPOSofAnte": tokens.tag[head],
        "bothInPP": np.select([theirs < 0, ours < 0, theirs == ours, same_word], range(4), 4),
        "AnteInRelClause": relative[top[head]],
        "AnteIsNearestNP": np.diff(query_of, prepend=-1) > 0,
        "AnteIsSubj": tokens.dep_in(labels.SUBJECT)[head],
    }
    return Features(len(candidate), {}, symbols)


class PaperClassifier:
    ARCHITECTURE = "uses.tree.v1"

    def __init__(self, bundle: Bundle) -> None:
        self.tree = Tree(bundle)

    def classify(self, scene: OneScene) -> np.ndarray:
        return self.tree.predict(use_features(scene))[1]

    def explain(self, scene: OneScene, place: int) -> dict[str, dict[str, float]]:
        use = int(self.classify(scene)[place].argmax())
        return {USES[use]: self.tree.effects(use_features(scene), place, use)}


class PaperResolver:
    ARCHITECTURE = "ones.tree.v1"

    def __init__(self, bundle: Bundle) -> None:
        self.tree = Tree(bundle)
        self.precision: dict[str, float] = bundle.meta["precision"]

    def resolve(
        self, scene: OneScene, uses: np.ndarray, _: Association | None = None
    ) -> list[Reading]:
        """A backward search that stops at the first candidate that the tree accepts."""
        query_of, candidate = find_candidates(scene)
        accepted, probabilities = self.tree.predict(pair_features(scene, query_of, candidate))
        bounds = query_of.searchsorted(np.arange(len(uses) + 1)).tolist()
        readings = []
        for place, shares in enumerate(uses):
            reading = Reading.likeliest(shares)
            if reading.use == ANAPHORIC:
                remaining = reading.confidence
                for pair in bounds[place] + np.flatnonzero(
                    accepted[bounds[place] : bounds[place + 1]]
                ):
                    # The tree learnt from as many wrong pairs as right ones, so it is too sure.
                    share = remaining * min(probabilities[pair, 1] * self.precision["accepted"], 1)
                    share = min([share, *(sense.probability for sense in reading.candidates[-1:])])
                    reading.candidates.append(
                        Sense(int(candidate[pair]), int(candidate[pair]), float(share))
                    )
                    remaining -= share
                best = next(
                    iter(reading.candidates), Sense(-1, -1, remaining * self.precision["none"])
                )
                reading.antecedent, reading.confidence = best.mention, best.probability
            readings.append(reading)
        return readings

    def explain(
        self, scene: OneScene, place: int, _: Association | None = None
    ) -> dict[int, dict[str, float]]:
        query_of, candidate = find_candidates(scene)
        features = pair_features(scene, query_of, candidate)
        own = np.flatnonzero(query_of == place).tolist()
        return {int(candidate[pair]): self.tree.effects(features, pair, 1) for pair in own}
