"""Trains Bergsma & Lin's linear SVM on pairs, with its cost chosen by cross-validation."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from sklearn.svm import LinearSVC

from ..bundles import Bundle
from ..models.features import ranked, softmax
from ..models.network import family_of
from ..pronouns.discourse import Discourse
from ..pronouns.paper import PaperModel, find_candidates, paper_features
from ..settings import Settings
from ..syntax.tokens import Tokens
from ..tables.lookup import TableLookup
from .alignment import Gold
from .dataset import RIGHT
from .examples import Parsed, require_enough

_FEWEST_PRONOUNS = 100


def train(
    examples: Sequence[Parsed],
    tables: Bundle,
    settings: Settings,
    skipped: list[str],
    base: Bundle | None = None,
) -> Bundle:
    options = settings["paper_pronouns"]
    discourse = Discourse(Tokens([example.doc for example in examples]), TableLookup(tables))
    gold = Gold(discourse, [example.labels for example in examples], skipped)
    labelled = gold.labelled[discourse.pronouns]
    anaphoric = labelled & (gold.chain[discourse.pronouns] >= 0)
    require_enough(int(anaphoric.sum()), _FEWEST_PRONOUNS, "pronouns", None)
    query_of, candidate = find_candidates(discourse)
    features = paper_features(discourse, query_of, candidate)
    names = [name for name in features.numbers if family_of(name) not in options["without"]]
    matrix = features.matrix(names).astype(np.float64)
    right = gold.of_pairs(discourse.pronouns[query_of], candidate) == RIGHT
    usable = anaphoric[query_of]
    fold = discourse.mentions.doc[candidate] % options["folds"]

    def fit(rows: np.ndarray, cost: float) -> LinearSVC:
        return LinearSVC(C=cost, dual=False).fit(matrix[rows], right[rows])

    def cross_validate(cost: float) -> np.ndarray:
        margins = np.zeros(len(right))
        for held in np.unique(fold):
            rest = usable & (fold != held)
            svm = fit(rest if len(set(right[rest])) > 1 else usable, cost)
            margins[fold == held] = svm.decision_function(matrix[fold == held])
        return margins

    def accuracy(margins: np.ndarray) -> float:
        order, bounds = ranked(margins, query_of, len(anaphoric), usable)
        firsts = np.array(bounds[:-1])[np.diff(bounds) > 0]
        return float(right[order[firsts]].sum() / anaphoric.sum())

    trials = {cost: cross_validate(cost) for cost in options["costs"]}
    cost = max(trials, key=lambda cost: accuracy(trials[cost]))
    svm = fit(usable, cost)
    meta = {
        "architecture": PaperModel.ARCHITECTURE,
        "features": names,
        "bias": float(svm.intercept_[0]),
        "cost": cost,
        "cross_validated_accuracy": round(100 * accuracy(trials[cost]), 2),
        "calibration": _calibrate(trials[cost], query_of, right, labelled),
        "trained_on": int(anaphoric.sum()),
    }
    return Bundle("model", meta, {"weights": svm.coef_[0]})


def _calibrate(
    margins: np.ndarray, query_of: np.ndarray, right: np.ndarray, labelled: np.ndarray
) -> dict[str, float]:
    """A softmax over the held-out margins and one more score, for "none is right"."""
    findable = np.bincount(query_of, right, len(labelled)) > 0

    def loss(parameters: np.ndarray) -> float:
        sharpness, none = parameters
        shares, rest = softmax(sharpness * margins, query_of, np.full((len(labelled), 1), none))
        truth = np.where(findable, np.bincount(query_of, shares * right, len(labelled)), rest[:, 0])
        return -np.log(truth[labelled] + 1e-9).mean()

    sharpness, none = minimize(loss, [3.0, -2.0], method="Nelder-Mead").x
    return {"sharpness": float(sharpness), "none": float(none)}
