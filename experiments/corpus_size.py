"""Accuracy and path coverage against the amount of raw text."""

from pathlib import Path

import numpy as np

from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.pronouns.discourse import Discourse
from spacy_pathcoref.pronouns.pair_statistics import PairStatistics
from spacy_pathcoref.pronouns.paper import find_candidates
from spacy_pathcoref.syntax.paths import LEVELS
from spacy_pathcoref.syntax.tokens import Tokens
from spacy_pathcoref.tables.lookup import TableLookup
from spacy_pathcoref.training import paper_pronouns

from .workbench import Workbench, new_plot, without_priors

_SHARES = (1 / 60, 4 / 60, 15 / 60, 1)


def path_coverage(bench: Workbench, tables: Bundle, *sets: str) -> np.ndarray:
    """By level: the share of the paths to candidates that the tables have counts for."""
    examples = bench.examples(*sets)
    discourse = Discourse(Tokens([example.doc for example in examples]), TableLookup(tables))
    query_of, candidate = find_candidates(discourse)
    return (
        PairStatistics(discourse, discourse.pronouns[query_of], candidate).path_counts.total > 0
    ).mean(axis=0)


def run(bench: Workbench) -> Figures:
    # Shards are named by a hash, so the first few are a random sample.
    shards = sorted(bench.shards(), key=lambda shard: shard["name"])
    sizes = np.cumsum([Path(shard["path"]).stat().st_size for shard in shards])
    rows = []
    for share in _SHARES:
        tables, n_words = bench.count(shards[: sizes.searchsorted(share * sizes[-1]) + 1])
        accuracy = [
            paper_pronouns.train(bench.examples("anc-train"), t, bench.settings(), []).meta[
                "cross_validated_accuracy"
            ]
            / 100
            for t in (without_priors(tables), tables)
        ]
        rows.append(
            (n_words / 1e6, *accuracy, *path_coverage(bench, tables, "gum-dev", "litbank-dev"))
        )
    names = [
        "Accuracy, counts alone",
        "With back-offs",
        *(f"Paths seen: {level}" for level in LEVELS),
    ]
    figure, panels = new_plot(2)
    sizes, *columns = np.transpose(rows)
    for number, (name, column) in enumerate(zip(names, columns, strict=True)):
        panels[int(number > 1)].semilogx(sizes, 100 * column, marker="o", label=name)
    for axes in panels:
        axes.set(xlabel="Million words", ylabel="%")
        axes.set_xticks(sizes, [f"{size:.0f}" for size in sizes])
        axes.legend()
    bench.save_plot(figure, "corpus-size")
    yield (
        "corpus-size",
        table(
            ["Million words", *names],
            [(f"{row[0]:.1f}", *map(percent, row[1:])) for row in rows],
            0,
        ),
    )
