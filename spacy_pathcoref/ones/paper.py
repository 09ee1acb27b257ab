"""The two steps of Ng et al. (2005, sections 4 and 5), each a decision tree."""

from functools import cache
from importlib.resources import files

import numpy as np

from ..bundles import Bundle
from ..models.features import Features
from ..models.protocol import Effects
from ..models.tree import Tree
from ..syntax import labels
from ..syntax.mentions import COORDINATION
from ..syntax.tokens import expand_ranges, follow
from .occurrences import ANAPHORIC, Classified, Occurrences, OneDecision, Sense

_SENTENCES_BACK = 3
_MOST_CANDIDATES = 80  # so that a huge sentence stays cheap


@cache
def _cognition_verbs() -> frozenset[str]:
    lines = files("spacy_pathcoref.syntax").joinpath("cognition_verbs.txt").read_text("utf-8")
    return frozenset(line for line in lines.splitlines() if not line.startswith("#"))


def use_features(occurrences: Occurrences) -> Features:
    """The seven of section 4.1. Where a feature does not apply, it is 0."""
    tokens, ones = occurrences.tokens, occurrences.ones
    subject, verb = tokens.dep_in(labels.SUBJECT)[ones], tokens.head[ones]
    modifies = tokens.dep_in(labels.PREMODIFIER)[ones] & (tokens.head[ones] > ones)
    host = np.where(modifies, tokens.head[ones], ones)
    first = tokens.child(tokens.dep_in(labels.PREMODIFIER) & (tokens.index < tokens.head))[host]
    has_before = (first >= 0) & (tokens.left_edge[first] < ones)
    has_modal = tokens.child(tokens.tag_in("MD"))[verb] >= 0
    symbols = {
        "positionInNP": 2 * has_before + modifies,
        "isOfPlural": (occurrences.of_object >= 0) * (1 + occurrences.of_plural),
        "W0POS": tokens.tag[ones],
        "isAnimateVerb": subject * (1 + tokens.lemma_in(_cognition_verbs())[verb]),
        "W-1POS": tokens.tag[occurrences.neighbour(-1)],
        "isSubj": subject,
        "isModalVerb": subject * (1 + has_modal),
    }
    return Features(len(ones), {}, symbols)


def find_candidates(occurrences: Occurrences) -> tuple[np.ndarray, np.ndarray]:
    """The base noun phrases before each "one", the nearest first."""
    tokens, mentions, ones = occurrences.tokens, occurrences.mentions, occurrences.ones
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
    base &= ~mentions.is_label[candidate]
    return query_of[base], candidate[base]


def pair_features(
    occurrences: Occurrences, query_of: np.ndarray, candidate: np.ndarray
) -> Features:
    """The five of section 5.2."""
    tokens = occurrences.tokens
    head = occurrences.mentions.head[candidate]
    theirs, ours = tokens.preposition[head], tokens.preposition[occurrences.ones[query_of]]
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

    def predict(self, occurrences: Occurrences, threshold: float = 0.0) -> np.ndarray:
        return self.tree.predict(use_features(occurrences))[1]

    def explain(self, occurrences: Occurrences, place: int) -> Effects:
        use = int(self.predict(occurrences)[place].argmax())
        return {use: self.tree.effects(use_features(occurrences), place, use)}


class PaperResolver:
    ARCHITECTURE = "ones.tree.v1"

    def __init__(self, bundle: Bundle) -> None:
        self.tree = Tree(bundle)
        self.precision: dict[str, float] = bundle.meta["precision"]

    def predict(self, classified: Classified, threshold: float = 0.0) -> list[OneDecision]:
        decisions = self.decide(classified.occurrences, classified.uses)
        return [decision.held_to(threshold) for decision in decisions]

    def decide(self, occurrences: Occurrences, uses: np.ndarray) -> list[OneDecision]:
        """A backward search that stops at the first candidate that the tree accepts."""
        query_of, candidate = find_candidates(occurrences)
        accepted, probabilities = self.tree.predict(pair_features(occurrences, query_of, candidate))
        bounds = query_of.searchsorted(np.arange(len(uses) + 1)).tolist()
        decisions = []
        for place, shares in enumerate(uses):
            decision = OneDecision.likeliest(shares)
            if decision.use == ANAPHORIC:
                remaining = decision.confidence
                for pair in bounds[place] + np.flatnonzero(
                    accepted[bounds[place] : bounds[place + 1]]
                ):
                    # The tree learnt from as many wrong pairs as right ones, so it is too sure.
                    share = remaining * min(probabilities[pair, 1] * self.precision["accepted"], 1)
                    share = min([share, *(sense.probability for sense in decision.candidates[-1:])])
                    decision.candidates.append(
                        Sense(int(candidate[pair]), int(candidate[pair]), float(share))
                    )
                    remaining -= share
                best = next(
                    iter(decision.candidates), Sense(-1, -1, remaining * self.precision["none"])
                )
                decision.antecedent, decision.confidence = best.mention, best.probability
            decisions.append(decision)
        return decisions

    def explain(self, classified: Classified, place: int) -> Effects:
        occurrences = classified.occurrences
        query_of, candidate = find_candidates(occurrences)
        features = pair_features(occurrences, query_of, candidate)
        own = np.flatnonzero(query_of == place).tolist()
        return {int(candidate[pair]): self.tree.effects(features, pair, 1) for pair in own}
