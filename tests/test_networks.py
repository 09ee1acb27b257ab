"""The arithmetic of training: gradients, soft targets, and stored features chosen by name."""

import numpy as np
import pytest
from pipeline_helpers import ours

from spacy_pathcoref import PathcorefError
from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.components.sources import load_model
from spacy_pathcoref.models.features import Choices, Features
from spacy_pathcoref.training.dataset import RIGHT, UNKNOWN, WRONG, Dataset, Labelled
from spacy_pathcoref.training.network import fit_network, initial_weights, loss_gradients

SETTINGS = {
    "width": 8,
    "embedding_width": 3,
    "min_count": 1,
    "epochs": 1,
    "min_steps": 500,
    "batch_size": 12,
    "learning_rate": 0.02,
    "weight_decay": 0.0,
    "dropout": 0.0,
    "symbol_dropout": 0.0,
}
N_QUERIES, N_EACH, N_OPTIONS = 12, 3, 2
TEXT = "Edith met Rosa at the station. She gave her a map, and they folded it. It was raining."


def random_data(soft):
    random = np.random.default_rng(0)

    def features(size):
        numbers = {"a.block": random.normal(size=(size, 4))}
        return Features(size, numbers, {"a.symbol": random.integers(3, size=size)})

    n_pairs = N_QUERIES * N_EACH
    query_of, item_of = np.arange(n_pairs) // N_EACH, random.integers(9, size=n_pairs)
    choices = Choices(features(N_QUERIES), features(9), features(n_pairs), query_of, item_of)
    if soft:
        labels = random.dirichlet(np.ones(N_EACH + N_OPTIONS), N_QUERIES)
    else:
        labels = random.choice([WRONG, WRONG, RIGHT, UNKNOWN], (N_QUERIES, N_EACH + N_OPTIONS))
        labels[np.arange(N_QUERIES), random.integers(N_EACH + N_OPTIONS, size=N_QUERIES)] = RIGHT
    weights, groups = random.uniform(0.5, 2, N_QUERIES), np.arange(N_QUERIES)
    pairs, options = labels[:, :N_EACH].ravel(), labels[:, N_EACH:]
    return Dataset.pack([Labelled(choices, pairs, options, weights, groups, soft)]), labels


def loss(weights, data, labels, soft):
    """Written out again, in float64 and without the product's code."""
    encoded = {}
    for part, (numbers, symbols) in data.parts.items():
        scaled = (numbers - weights[f"{part}.mean"]) / weights[f"{part}.scale"]
        inputs = np.hstack([scaled, weights["embeddings"][symbols].reshape(len(numbers), -1)])
        encoded[part] = inputs @ weights[f"{part}.weight"] + weights[f"{part}.bias"]
    own, for_options = np.split(encoded["queries"], 2, axis=1)
    first = (encoded["pairs"] + own[data.query_of] + encoded["items"][data.item_of]).clip(0)
    pairs = (first @ weights["hidden"] + weights["hidden_bias"]).clip(0) @ weights["out"]
    options = for_options.clip(0) @ weights["options"] + weights["options_bias"]
    odds = np.exp(np.hstack([pairs.reshape(N_QUERIES, -1), options])) * (labels != UNKNOWN)
    shares = odds / odds.sum(axis=1, keepdims=True)
    each = (labels * np.log(shares)).sum(1) if soft else np.log((shares * (labels == RIGHT)).sum(1))
    return -(data.weights * each).mean()


@pytest.mark.parametrize("soft", [False, True])
def test_gradients_match_finite_differences(soft):
    random = np.random.default_rng(1)
    data, labels = random_data(soft)
    weights = initial_weights(data, SETTINGS, random)
    data = data.indexed(weights.pop("symbols"))
    learned = [name for name in weights if not name.endswith(("mean", "scale"))]
    for name in learned:  # off zero, where a bias would sit on a kink
        weights[name] = weights[name] + random.normal(0, 0.2, weights[name].shape)
    gradients = loss_gradients(weights, data, SETTINGS, random)
    assert sorted(gradients) == sorted(learned)
    for name in learned:
        expected = np.zeros_like(weights[name])
        for place in np.ndindex(expected.shape):
            step = np.zeros_like(expected)
            step[place] = 1e-6
            up, down = (weights | {name: weights[name] + s} for s in (step, -step))
            expected[place] = (loss(up, data, labels, soft) - loss(down, data, labels, soft)) / 2e-6
        assert np.abs(expected).max() > 0.005, name
        assert gradients[name] == pytest.approx(expected, abs=3e-4), name


def test_a_network_learns_the_probabilities_that_it_is_given():
    data, wanted = random_data(soft=True)
    network = fit_network(data, SETTINGS | {"width": 48}, seed=0)
    pairs, options = data.probabilities(*data.scores(network, np.arange(N_QUERIES)))
    assert np.hstack([pairs.reshape(N_QUERIES, -1), options]) == pytest.approx(wanted, abs=0.03)


def resolved_with(parser, meta=(), arrays=()):
    model = load_model("default", "pronoun_resolver")
    nlp = ours(parser, ["pronoun_resolver"])
    changed = Bundle("model", model.meta | dict(meta), model.arrays | dict(arrays))
    nlp.get_pipe("pronoun_resolver").adopt(changed)
    return nlp(parser(TEXT))


def with_entity_columns(change):
    layout = load_model("default", "pronoun_resolver").meta["entities"]
    return {
        "entities": layout
        | {"pairs": {"numbers": change(layout["pairs"]["numbers"]), "symbols": []}}
    }


def test_the_entity_network_finds_its_features_by_name(parser):
    stored = load_model("default", "pronoun_resolver").arrays
    names = [f"entities.pairs.{part}" for part in ("weight", "mean", "scale")]
    rotated = {name: np.roll(stored[name], 1, axis=0) for name in names}
    meta = with_entity_columns(lambda columns: columns[-1:] + columns[:-1])

    def confidences(*changes):
        return [p.confidence for p in resolved_with(parser, *changes)._.coref.pronouns]

    assert confidences(meta, rotated) == pytest.approx(confidences(), abs=1e-4)
    assert confidences((), rotated) != pytest.approx(confidences(), abs=1e-2)


def test_an_unknown_entity_feature_asks_for_an_upgrade(parser):
    meta = with_entity_columns(lambda columns: [*columns[:-1], "history.of_the_future"])
    with pytest.raises(PathcorefError, match="history.of_the_future.*Upgrade"):
        resolved_with(parser, meta)


def test_a_model_brings_its_own_thresholds(parser):
    never = {"pleonastic": 1.1, "pleonastic_in_construction": 1.1}
    assert resolved_with(parser)._.coref.pronouns[-1].kind == "pleonastic"
    assert resolved_with(parser, {"thresholds": never})._.coref.pronouns[-1].kind == "unresolved"
