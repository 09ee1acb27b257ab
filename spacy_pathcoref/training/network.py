"""Fits a Network to each query's right choices, or to a teacher's probabilities."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse
from thinc.api import NumpyOps

from ..models.features import PARTS
from ..models.network import Network, relu
from .dataset import Dataset

Weights = dict[str, np.ndarray]

_BLOCK = 4  # neighbouring queries share most items, so they are shuffled together
_STATISTICS_ROWS = 200_000


def fit_network(
    data: Dataset,
    settings: Mapping[str, Any],
    seed: int,
    *,
    queries: np.ndarray | None = None,
    start: Network | None = None,
    stretch: tuple[float, float] = (0.0, 1.0),
) -> Network:
    """Adam with a falling rate.

    start: A network to go on from, with the data's layout.
    stretch: Where this call begins and ends in a longer run, over which the rate falls.
    """
    random = np.random.default_rng(seed)
    queries = data.answerable if queries is None else np.intersect1d(queries, data.answerable)
    weights = initial_weights(data, settings, random) if start is None else dict(start.weights)
    data = data.indexed(weights["symbols"])
    learned = [name for name in weights if not name.endswith(("symbols", "mean", "scale"))]
    flat = np.concatenate([weights[name].ravel() for name in learned])
    sizes = np.cumsum([weights[name].size for name in learned])
    for name, view in zip(learned, np.split(flat, sizes[:-1]), strict=True):
        weights[name] = view.reshape(weights[name].shape)
    first, second = np.zeros_like(flat), np.zeros_like(flat)

    blocks = np.array_split(queries, max(len(queries) // _BLOCK, 1))
    n_batches = max(len(queries) // settings["batch_size"], 1)
    n_steps = max(settings["epochs"] * n_batches, settings["min_steps"])
    ops = NumpyOps()
    batches: list[np.ndarray] = []
    for step in range(1, n_steps + 1):
        batches = batches or np.array_split(
            random.permutation(len(blocks)), min(n_batches, len(blocks))
        )
        batch = data.select(np.concatenate([blocks[block] for block in batches.pop()]))
        gradients = loss_gradients(weights, batch, settings, random)
        progress = stretch[0] + (stretch[1] - stretch[0]) * step / n_steps
        rate = settings["learning_rate"] * min(step / 30, 1, 1.5 * (1.01 - progress))
        flat *= 1 - rate * settings["weight_decay"]
        gradient = np.concatenate([gradients[name].ravel() for name in learned])
        correction = np.sqrt(1 - 0.999**step) / (1 - 0.9**step)
        ops.adam(flat, gradient, first, second, 0.9, 0.999, 1e-6, rate * correction)
        weights["embeddings"][-1] = 0
    # As it will be stored, so that a saved model decides as this one does.
    weights["embeddings"] = weights["embeddings"].astype(np.float16)
    return Network(data.layout, weights)


def common_symbols(data: Dataset, min_count: int) -> np.ndarray:
    counted = (np.unique(data.parts[part].symbols, return_counts=True) for part in PARTS)
    return np.unique(np.concatenate([keys[counts >= min_count] for keys, counts in counted]))


def adapt_network(start: Network, data: Dataset, settings: Mapping[str, Any], seed: int) -> Network:
    """Only a `share` of the way to the fitted weights, which forgets less than a lower rate."""
    start = with_symbols(start, common_symbols(data, settings["min_count"]))
    fitted = fit_network(data, settings, seed, start=start).weights
    moved = {
        name: old + settings["share"] * (fitted[name] - old)
        for name, old in start.weights.items()
        if name != "symbols"
    }
    moved["embeddings"] = moved["embeddings"].astype(np.float16)
    return Network(start.layout, start.weights | moved)


def with_symbols(network: Network, symbols: np.ndarray) -> Network:
    """With room for a field's own words. Each starts as the zeros that an unknown one gets."""
    known, old = network.weights["symbols"], network.weights["embeddings"]
    joined = np.union1d(known, symbols)
    embeddings = np.zeros((len(joined) + 1, old.shape[1]), np.float32)
    embeddings[joined.searchsorted(known)] = old[:-1]
    return Network(network.layout, network.weights | {"symbols": joined, "embeddings": embeddings})


def initial_weights(
    data: Dataset, settings: Mapping[str, Any], random: np.random.Generator
) -> Weights:
    def noise(n_in: int, *rest: int, size: float = 1.0) -> np.ndarray:
        return (random.standard_normal((n_in, *rest)) * size / np.sqrt(max(n_in, 1))).astype(
            np.float32
        )

    # In a small corpus even the common symbols are rare.
    known = common_symbols(data, min(settings["min_count"], 2 + len(data) // 200))
    width, embedding = settings["width"], settings["embedding_width"]
    n_options = data.option_labels.shape[1]
    option_width = width if n_options else 0
    weights = {
        "symbols": known,
        "embeddings": (0.02 * random.standard_normal((len(known) + 1, embedding))).astype(
            np.float32
        ),
        "hidden": noise(width, width // 2),
        "hidden_bias": np.zeros(width // 2, np.float32),
        "out": noise(width // 2),
        "options": noise(option_width, n_options),
        "options_bias": np.zeros(n_options, np.float32),
    }
    for part, (numbers, symbol_columns) in data.parts.items():
        sample = numbers[:: 1 + len(numbers) // _STATISTICS_ROWS].astype(np.float64)
        sample = sample if len(sample) else np.zeros((1, numbers.shape[1]))
        n_in = numbers.shape[1] + embedding * symbol_columns.shape[1]
        n_out = width + option_width * (part == "queries")
        weights[f"{part}.mean"] = sample.mean(axis=0).astype(np.float32)
        # The floor keeps a rare flag from becoming a huge input.
        weights[f"{part}.scale"] = np.maximum(sample.std(axis=0), 0.15).astype(np.float32)
        weights[f"{part}.weight"] = noise(n_in, n_out, size=0.6)
        weights[f"{part}.bias"] = np.zeros(n_out, np.float32)
    return weights


def _sum_rows(rows: np.ndarray, target: np.ndarray, n_targets: int) -> np.ndarray:
    ones = np.ones(len(target), np.float32)
    shape = (n_targets, len(target))
    return sparse.csc_matrix((ones, target, np.arange(len(target) + 1)), shape=shape) @ rows


def loss_gradients(
    weights: Weights, batch: Dataset, settings: Mapping[str, Any], random: np.random.Generator
) -> Weights:
    """Of the weighted mean cross-entropy."""
    table, width = weights["embeddings"], len(weights["hidden"])
    inputs, rows, encoded, kept = {}, {}, {}, {}
    for part, (numbers, symbols) in batch.parts.items():
        forgotten = random.random(symbols.shape, np.float32) < settings["symbol_dropout"]
        rows[part] = np.where(forgotten | (symbols < 0), len(table) - 1, symbols)
        embedded = table.take(rows[part], axis=0).reshape(
            len(numbers), symbols.shape[1] * table.shape[1]
        )
        scaled = (numbers - weights[f"{part}.mean"]) / weights[f"{part}.scale"]
        inputs[part] = np.hstack([scaled, embedded])
        if part != "pairs":
            share = 1 - settings["dropout"]
            kept[part] = (random.random(inputs[part].shape, np.float32) < share) / np.float32(share)
            inputs[part] *= kept[part]
        encoded[part] = inputs[part] @ weights[f"{part}.weight"] + weights[f"{part}.bias"]
    first = encoded["pairs"]
    first += encoded["queries"][:, :width][batch.query_of]
    first += encoded["items"][batch.item_of]
    second = relu(relu(first) @ weights["hidden"] + weights["hidden_bias"])
    for_options = relu(encoded["queries"][:, width:])
    scores = second @ weights["out"], for_options @ weights["options"] + weights["options_bias"]

    given, wanted = batch.probabilities(*scores), batch.targets(*scores)
    importance = batch.weights / len(batch)
    d_pairs = ((given[0] - wanted[0]) * importance[batch.query_of]).astype(np.float32)
    d_options = ((given[1] - wanted[1]) * importance[:, None]).astype(np.float32)
    # Most candidates are plainly wrong; leaving them out saves most of the backward pass.
    live = np.flatnonzero(np.abs(d_pairs) > 1e-3 / len(batch))
    d_pairs, first, second = d_pairs[live], first[live], second[live]
    d_second = d_pairs[:, None] * weights["out"] * (second > 0)
    d_first = (d_second @ weights["hidden"].T) * (first > 0)
    d_for_options = (d_options @ weights["options"].T) * (for_options > 0)
    gradients = {
        "out": d_pairs @ second,
        "hidden": first.T @ d_second,
        "hidden_bias": d_second.sum(axis=0),
        "options": for_options.T @ d_options,
        "options_bias": d_options.sum(axis=0),
        "embeddings": np.zeros_like(table),
    }
    inputs["pairs"], rows["pairs"] = inputs["pairs"][live], rows["pairs"][live]
    d_encoded = {
        "queries": np.hstack([_sum_rows(d_first, batch.query_of[live], len(batch)), d_for_options]),
        "items": _sum_rows(d_first, batch.item_of[live], len(encoded["items"])),
        "pairs": d_first,
    }
    for part, delta in d_encoded.items():
        gradients[f"{part}.weight"] = inputs[part].T @ delta
        gradients[f"{part}.bias"] = delta.sum(axis=0)
        n_numbers = len(weights[f"{part}.mean"])
        d_embedded = delta @ weights[f"{part}.weight"][n_numbers:].T
        if part in kept:
            d_embedded *= kept[part][:, n_numbers:]
        d_rows = d_embedded.reshape(-1, table.shape[1])
        gradients["embeddings"] += _sum_rows(d_rows, rows[part].ravel(), len(table))
    return gradients
