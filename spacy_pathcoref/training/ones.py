"""Trains the two steps for "one": the paper's trees, and the default networks."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .. import locations
from ..bundles import Bundle
from ..models.features import Choices, Features
from ..models.network import family_of
from ..models.vectors import Vectors
from ..ones import features, paper
from ..ones.default import DefaultClassifier, DefaultResolver
from ..ones.occurrences import ANAPHORIC, USES, Occurrences
from ..pronouns.default import DefaultModel
from ..pronouns.discourse import Discourse
from ..pronouns.links import Link
from ..settings import Settings
from ..syntax import lexicon
from ..syntax.tokens import Tokens
from ..tables.lookup import TableLookup
from .dataset import RIGHT, UNKNOWN, WRONG, Dataset, Labelled
from .examples import Parsed, in_batches, require_enough
from .network import adapt_network, fit_network
from .tree import fit_tree
from .vectors import fit_vectors

MASKED = "masked"  # the use of a mined noun that stands in for an anaphor

_FEWEST_ONES, _FEWEST_ANAPHORS, _FEWEST_TO_ADAPT = 50, 20, 10
_WITH_PRONOUNS = 0.7  # the share of texts that are read as if `pronoun_resolver` had run


class OneGold(NamedTuple):
    """Of the labelled "ones" alone."""

    occurrences: Occurrences
    uses: np.ndarray  # -1 for a masked noun
    heads: np.ndarray  # each antecedent's head token, or -1

    @staticmethod
    def align(examples: Sequence[Parsed], skipped: list[str]) -> "OneGold":
        tokens = Tokens([example.doc for example in examples])
        rows = []
        for doc, (text, *_) in enumerate(examples):
            for label in sorted(text.ones, key=lambda label: label.start):
                token = int(tokens.at(doc, label.start))
                if label.use != MASKED and tokens.words[token] not in lexicon.ONES:
                    skipped.append(f'{text.place}: no token "one" at character {label.start}')
                    continue
                head = tokens.at(doc, label.antecedent[1] - 1) if label.antecedent else -1
                rows.append((token, -1 if label.use == MASKED else USES.index(label.use), head))
        ones, uses, heads = np.array(rows, dtype=np.int64).reshape(-1, 3).T
        return OneGold(Occurrences(tokens, ones), uses, heads)

    def gives_sense(self, query_of: np.ndarray, mention: np.ndarray) -> np.ndarray:
        """Any phrase with the marked head noun gives the same sense."""
        lemma, head = self.occurrences.tokens.lemma_hash, self.occurrences.mentions.head[mention]
        return (
            (mention >= 0)
            & (self.heads[query_of] >= 0)
            & (lemma[head] == lemma[self.heads[query_of]])
        )


def _stamped(bundle: Bundle, **meta: object) -> Bundle:
    return Bundle("model", meta | bundle.meta, bundle.arrays)


def _labelled_only(examples: Sequence[Parsed]) -> list[Parsed]:
    return [e for e in examples if any(label.use != MASKED for label in e.labels.ones)]


def fit_paper_classifier(gold: OneGold, settings: Settings) -> Bundle:
    tree = fit_tree(
        paper.use_features(gold.occurrences),
        gold.uses,
        len(USES),
        settings["paper_ones"],
        settings["training"]["seed"],
    )
    return _stamped(tree, architecture=paper.PaperClassifier.ARCHITECTURE)


def fit_paper_resolver(gold: OneGold, settings: Settings) -> Bundle:
    """Negatives come from between antecedent and anaphor, as many as there are positives."""
    seed, occurrences = settings["training"]["seed"], gold.occurrences
    query_of, candidate = paper.find_candidates(occurrences)
    all_pairs = paper.pair_features(occurrences, query_of, candidate)
    marked, mentions = gold.heads[query_of], occurrences.mentions
    holds_head = (mentions.head[candidate] <= marked) & (marked < mentions.base_end[candidate])
    positives = np.flatnonzero(holds_head)
    between = np.flatnonzero((marked >= 0) & (mentions.head[candidate] > marked))
    require_enough(min(len(positives), len(between)), _FEWEST_ANAPHORS, "one-anaphors", None)
    negatives = np.random.default_rng(seed).permutation(between)[: len(positives)]
    rows = np.sort(np.concatenate([positives, negatives]))
    sample = Features(
        len(rows), {}, {name: column[rows] for name, column in all_pairs.symbols.items()}
    )
    tree = fit_tree(sample, holds_head[rows].astype(int), 2, settings["paper_ones"], seed)

    unscaled = _stamped(tree, precision={"accepted": 1.0, "none": 1.0})
    anaphors = np.flatnonzero(gold.uses == ANAPHORIC)
    decisions = paper.PaperResolver(unscaled).decide(
        occurrences.of(anaphors), np.eye(len(USES))[gold.uses[anaphors]]
    )
    found, confidence = (
        np.array(column)
        for column in zip(*((r.antecedent, r.confidence) for r in decisions), strict=True)
    )
    precision = {
        "accepted": (gold.gives_sense(anaphors, found).sum() + 1)
        / (confidence[found >= 0].sum() + 2),
        "none": ((gold.heads[anaphors][found < 0] < 0).sum() + 1) / ((found < 0).sum() + 2),
    }
    return _stamped(
        tree,
        architecture=paper.PaperResolver.ARCHITECTURE,
        precision={k: float(v) for k, v in precision.items()},
    )


def train_paper_classifier(
    examples: Sequence[Parsed],
    tables: Bundle,
    settings: Settings,
    skipped: list[str],
    base: Bundle | None = None,
) -> Bundle:
    gold = OneGold.align(_labelled_only(examples), skipped)
    require_enough(len(gold.uses), _FEWEST_ONES, '"one"', None)
    return fit_paper_classifier(gold, settings)


def train_paper_resolver(
    examples: Sequence[Parsed],
    tables: Bundle,
    settings: Settings,
    skipped: list[str],
    base: Bundle | None = None,
) -> Bundle:
    return fit_paper_resolver(OneGold.align(_labelled_only(examples), skipped), settings)


def _vectors(tables: Bundle, settings: Settings, base: Bundle | None) -> Vectors:
    options = settings["vectors"] | settings["one_vectors"]
    return (
        Vectors(base.arrays)
        if base
        else fit_vectors(tables, seed=settings["training"]["seed"], **options)
    )


def use_examples(gold: OneGold, vectors: Vectors) -> Labelled:
    return Labelled(
        Choices.of_options(features.use_features(gold.occurrences, vectors)),
        np.zeros(0, np.int8),
        np.eye(len(USES), dtype=np.int8)[gold.uses],
        np.ones(len(gold.uses)),
        np.arange(len(gold.uses)),
    )


def train_classifier(
    examples: Sequence[Parsed],
    tables: Bundle,
    settings: Settings,
    skipped: list[str],
    base: Bundle | None = None,
) -> Bundle:
    gold = OneGold.align(_labelled_only(examples), skipped)
    n_labels = len(gold.uses)
    require_enough(n_labels, _FEWEST_TO_ADAPT if base else _FEWEST_ONES, '"one"', base)
    vectors, start = (
        _vectors(tables, settings, base),
        DefaultClassifier(base).network if base else None,
    )
    data = Dataset.pack([use_examples(gold, vectors)], layout=start.layout if start else None)
    options, seed = settings["use_network"], settings["training"]["seed"]
    if start:
        network = adapt_network(start, data, options | settings["adapting"], seed)
    else:
        network = fit_network(data, options, seed)
    meta = {
        "architecture": DefaultClassifier.ARCHITECTURE,
        "uses": network.layout,
        "trained_on": n_labels,
    }
    return Bundle("model", meta, vectors.arrays | network.arrays("uses"))


def fill_some_referents(
    occurrences: Occurrences, links: Iterable[Link], random: np.random.Generator
) -> None:
    """Not in every text, because a pipeline may have no `pronoun_resolver`."""
    resolved = random.random(len(occurrences.tokens.docs)) < _WITH_PRONOUNS
    for link in links:
        if resolved[occurrences.mentions.doc[link.pronoun]] and link.kind != "deictic":
            occurrences.referents[link.pronoun] = link.referent


def antecedent_examples(
    golds: Iterable[OneGold], vectors: Vectors, lookup: TableLookup, seed: int
) -> Iterator[Labelled]:
    pronoun_model = DefaultModel(
        Bundle.from_disk("model", locations.MODELS / "default/pronoun_resolver")
    )
    random = np.random.default_rng(seed)
    for gold in golds:
        occurrences, uses, heads = gold
        tokens, mentions = occurrences.tokens, occurrences.mentions
        if (uses >= 0).any():
            links = pronoun_model.predict(Discourse(tokens, lookup)).links
            fill_some_referents(occurrences, links, random)
        choices, candidate = features.antecedent_choices(occurrences, vectors, lookup.association)
        query_of, head = choices.query_of, mentions.head[candidate]
        right = gold.gives_sense(query_of, occurrences.referents[candidate])
        # A "one" between the antecedent and the anaphor nearly always shares its sense.
        chained = (
            tokens.word_in(lexicon.ONES)[head] & (heads[query_of] >= 0) & (head > heads[query_of])
        )
        found = np.bincount(query_of, right, len(uses)) > 0
        unfound = (uses == ANAPHORIC) & ~found
        options = np.stack(
            [unfound & (heads < 0), uses != ANAPHORIC, unfound & (heads >= 0)], axis=1
        )
        option_labels = np.where(uses[:, None] < 0, UNKNOWN, options).astype(np.int8)
        pair_labels = np.where(right | (chained & found[query_of]), RIGHT, WRONG).astype(np.int8)
        yield Labelled(choices, pair_labels, option_labels, np.ones(len(uses)), uses)


def train_resolver(
    examples: Sequence[Parsed],
    tables: Bundle,
    settings: Settings,
    skipped: list[str],
    base: Bundle | None = None,
) -> Bundle:
    """Mined examples, if there are any, are learnt first."""
    seed = settings["training"]["seed"]
    golds = [
        OneGold.align(batch, skipped)
        for batch in in_batches([e for e in examples if e.labels.ones])
    ]
    n_anaphors = sum(int((gold.uses == ANAPHORIC).sum()) for gold in golds)
    require_enough(n_anaphors, _FEWEST_TO_ADAPT if base else _FEWEST_ANAPHORS, "one-anaphors", base)
    vectors, start = (
        _vectors(tables, settings, base),
        DefaultResolver(base).network if base else None,
    )
    data = Dataset.pack(
        antecedent_examples(golds, vectors, TableLookup(tables), seed),
        layout=start.layout if start else None,
        keep=lambda name: family_of(name) not in settings["ones"]["without"],
    )
    options, labelled = settings["antecedent_network"], np.flatnonzero(data.groups >= 0)
    if start:
        network = adapt_network(start, data, options | settings["adapting"], seed)
    else:
        if len(labelled) < len(data):
            start = fit_network(data, options | settings["mined_ones"], seed)
        network = fit_network(data, options, seed, queries=labelled, start=start)
    meta = {
        "architecture": DefaultResolver.ARCHITECTURE,
        "antecedents": network.layout,
        "thresholds": base.meta.get("thresholds", {}) if base else settings["one_thresholds"],
        "trained_on": n_anaphors,
    }
    return Bundle("model", meta, vectors.arrays | network.arrays("antecedents"))
