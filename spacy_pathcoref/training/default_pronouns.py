"""Trains the default pronoun model: links first, then entities on the model's own histories."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..bundles import Bundle
from ..errors import PathcorefError
from ..models.network import family_of
from ..models.vectors import Vectors
from ..pronouns.default import DefaultModel
from ..pronouns.link_features import LinkFeatures
from ..pronouns.link_scores import LinkScores, RawScores
from ..pronouns.reading import Reading
from ..settings import Settings
from ..tables.lookup import TableLookup
from .dataset import Dataset, Labelled
from .examples import Parsed, require_enough
from .network import adapt_network, fit_network
from .pronoun_entities import Linked, train_entities
from .pronoun_links import Batch, count_labels, link_examples, prepare
from .vectors import fit_vectors

_FEWEST_PRONOUNS = 200
_FEWEST_TO_ADAPT = 20


def train(
    examples: Sequence[Parsed],
    tables: Bundle,
    settings: Settings,
    skipped: list[str],
    base: Bundle | None = None,
) -> Bundle:
    seed, options = settings["training"]["seed"], settings["pronouns"]
    reading = Reading.of(base) if base else None
    batches = list(prepare(examples, TableLookup(tables), settings, skipped, reading=reading))
    n_labels = count_labels(batches)
    require_enough(n_labels, _FEWEST_TO_ADAPT if base else _FEWEST_PRONOUNS, "pronouns", base)
    if base:
        return _adapt(base, batches, settings)
    folds = {group % options["folds"] for b in batches for group in b.groups[b.weights > 0]}
    if len(folds) < options["folds"]:
        raise PathcorefError(
            "Too little data: training holds some texts out in turn, so it needs several with "
            "labels. Split the text into documents, or use --base default."
        )
    vectors = fit_vectors(tables, seed=seed, **settings["vectors"])
    unscored: list[RawScores] = []
    data = Dataset.pack(
        labelled_links(batches, vectors, unscored),
        keep=lambda name: family_of(name) not in options["without"],
    )
    linked = list(map(Linked, batches, _out_of_fold(data, unscored, settings)))
    link_network = fit_network(data, settings["link_network"], seed)
    del data
    rest = train_entities(linked, settings)
    meta = {"architecture": DefaultModel.ARCHITECTURE, "links": link_network.layout}
    return Bundle(
        "model",
        meta | rest.meta | {"trained_on": n_labels},
        vectors.arrays | link_network.arrays("links") | rest.arrays,
    )


def labelled_links(
    batches: Iterable[Batch], vectors: Vectors, unscored: list[RawScores] | None = None
) -> Iterator[Labelled]:
    """`unscored` gets each batch's pairs, without their bulky features."""
    for batch in batches:
        found = LinkFeatures(batch.discourse, vectors)(batch.discourse.pronouns)
        if unscored is not None:
            unscored.append(found.scored(np.zeros(0), np.zeros(0)))
        yield link_examples(batch, found)


def _adapt(base: Bundle, batches: Sequence[Batch], settings: Settings) -> Bundle:
    model = DefaultModel(base)
    data = Dataset.pack(labelled_links(batches, model.vectors), layout=model.link_network.layout)
    gently = settings["link_network"] | settings["adapting"]
    adapted = adapt_network(model.link_network, data, gently, settings["training"]["seed"])
    meta = base.meta | {"adapted_on": count_labels(batches)}
    return Bundle("model", meta, base.arrays | adapted.arrays("links"))


def _out_of_fold(
    data: Dataset, unscored: Sequence[RawScores], settings: Settings
) -> Iterator[LinkScores]:
    pairs, options = np.zeros(len(data.query_of)), np.zeros(data.option_labels.shape)
    n_folds, seed = settings["pronouns"]["folds"], settings["training"]["seed"]
    for fold in range(n_folds):
        held = data.groups % n_folds == fold
        network = fit_network(data, settings["link_network"], seed, queries=np.flatnonzero(~held))
        pairs[held[data.query_of]], options[held] = data.scores(network, np.flatnonzero(held))
    pairs_by_batch = np.split(pairs, np.cumsum([len(raw.candidates) for raw in unscored])[:-1])
    by_batch = np.split(options, np.cumsum([len(raw.in_construction) for raw in unscored])[:-1])
    for raw, own_pairs, own_options in zip(unscored, pairs_by_batch, by_batch, strict=True):
        yield LinkScores.of(raw._replace(pairs=own_pairs, options=own_options))
