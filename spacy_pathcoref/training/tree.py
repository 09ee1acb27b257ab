"""Fits scikit-learn's entropy tree, which stands in for C4.5."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.tree import DecisionTreeClassifier

from ..bundles import Bundle
from ..models.features import Features

_FOLDS = 5


def fit_tree(
    features: Features, classes: np.ndarray, n_classes: int, options: Mapping[str, Any], seed: int
) -> Bundle:
    """The leaves' shares are smoothed as far as cross-validation shows to be right."""
    names = [name for name in features.symbols if name not in options["without"]]
    symbols = features.symbol_matrix(names)
    tests = [
        (column, value) for column in range(len(names)) for value in np.unique(symbols[:, column])
    ]
    columns = np.array([column for column, _ in tests])
    values = np.array([value for _, value in tests], dtype=np.uint64)
    matrix = symbols[:, columns] == values
    one_hot = np.eye(n_classes)[classes]

    def fit(rows: np.ndarray) -> tuple[DecisionTreeClassifier, np.ndarray]:
        tree = DecisionTreeClassifier(
            criterion="entropy",
            min_samples_leaf=options["min_samples_leaf"],
            ccp_alpha=options["pruning"],
            random_state=seed,
        ).fit(matrix[rows], classes[rows])
        return tree, tree.decision_path(matrix[rows]).T @ one_hot[rows]

    held_out = np.zeros_like(one_hot)
    fold = np.arange(len(classes)) % _FOLDS
    for number in np.unique(fold):
        tree, counts = fit(fold != number)
        held_out[fold == number] = counts[tree.apply(matrix[fold == number])]

    def smoothed(counts: np.ndarray, added: float) -> np.ndarray:
        return (counts + added) / (counts + added).sum(axis=1, keepdims=True)

    added = minimize_scalar(
        lambda added: -(one_hot * np.log(smoothed(held_out, added))).sum(), bounds=(0.01, 20)
    ).x
    tree, counts = fit(fold >= 0)
    test = np.maximum(tree.tree_.feature, 0)
    arrays = {
        "children": np.stack([tree.tree_.children_left, tree.tree_.children_right], axis=1),
        "feature": columns[test],
        "value": values[test],
        "counts": counts,
        "probabilities": smoothed(counts, added),
    }
    return Bundle("model", {"features": names, "trained_on": len(classes)}, arrays)
