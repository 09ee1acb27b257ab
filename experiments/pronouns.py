"""The shipped pronoun models: accuracy, genres, calibration, other pipelines and errors."""

import warnings
from collections import Counter

from spacy.util import is_package

from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import (
    Outcome,
    outcomes,
    pronoun_scores,
    reliability,
    summarise,
)
from spacy_pathcoref.syntax import lexicon
from spacy_pathcoref.training.examples import Parsed

from .workbench import DEV_SETS, Workbench, headline, new_plot

_SETS = ("gum-dev", "litbank-dev", "anc-report", "gap-report")
# Measured outside this project by the same rules; docs/results.md has the notes.
_PEERS = [
    ("coreferee 1.5.0, retrained", 53.1, 59.1, 63.4, 52.5),
    ("neuralcoref 4.0", 55.8, 58.2, 61.5, 53.8),
]
_CALIBRATION_SETS = ("gum-dev", "litbank-dev", "passages-dev")


def _without_entities(example: Parsed) -> Parsed:
    doc = example.doc.copy()
    doc.set_ents([], default="missing")
    return example._replace(doc=doc)


def _cause(outcome: Outcome) -> str | None:
    if not outcome.has_noun:
        return "Gave a noun to a pronoun that has none" if outcome.answered else None
    if outcome.referent_right:
        return None
    if not outcome.answered:
        return "Left a pronoun that has a noun unresolved, or called it pleonastic"
    if outcome.antecedent_right:
        return "Linked to the right pronoun, but the chain leads to a wrong noun"
    if outcome.among_candidates:
        return "Chose a wrong noun; the right one is a runner-up"
    return "Chose a wrong noun; the right one is not among the best three"


def run(bench: Workbench) -> Figures:
    scores = {
        (model, name): pronoun_scores(bench.run(bench.examples(name), model=model))
        for model in ("default", "paper")
        for name in _SETS
    }
    rows: list[tuple] = [
        (f"spacy-pathcoref, `{model}`", *(percent(headline(scores[model, name])) for name in _SETS))
        for model in ("default", "paper")
    ]
    yield "headline", table(["System", *_SETS], rows + _PEERS)
    keys = ("antecedent_acc", "referent_p", "referent_r")
    rows = [
        (name, scores["default", name]["n"], *(percent(scores["default", name][k]) for k in keys))
        for name in _SETS[:3]
    ]
    yield (
        "pronoun-details",
        table(
            ["Set", "Pronouns with a noun", "Antecedent accuracy", "Referent P", "Referent R"], rows
        ),
    )
    masculine, feminine = (
        scores["default", "gap-report"][f"gap_{g}_f"] for g in ("masculine", "feminine")
    )
    yield (
        "gap-genders",
        table(
            ["Masculine F1", "Feminine F1", "Ratio"],
            [(percent(masculine), percent(feminine), f"{feminine / masculine:.2f}")],
            0,
        ),
    )

    found = {name: outcomes(bench.run(bench.examples(name))) for name in _CALIBRATION_SETS}
    rows = []
    for name, results in found.items():
        for genre in sorted({outcome.genre for outcome in results}):
            of_genre = summarise([outcome for outcome in results if outcome.genre == genre])
            rows.append((name, genre, of_genre["n"], percent(of_genre["referent_f"])))
    yield "genres", table(["Set", "Genre", "Pronouns with a noun", "Referent F1"], rows, 2)

    figure, axes = new_plot()
    axes.plot([0, 1], [0, 1], ":", color="grey")
    pooled = [outcome for results in found.values() for outcome in results]
    rows = []
    for name, results in (found | {"all three": pooled}).items():
        summary = summarise(results)
        rows.append(
            (
                name,
                *(percent(summary[key]) for key in ("sure_p", "sure_share", "calibration_error")),
            )
        )
        said, was, _ = zip(*(row for row in reliability(results) if row[2] >= 15), strict=True)
        axes.plot(said, was, marker="o", label=name, linewidth=2.5 if results is pooled else 1)
    axes.set(xlabel="Confidence", ylabel="Share of referents that are right")
    axes.legend()
    bench.save_plot(figure, "reliability")
    yield (
        "calibration",
        table(
            ["Set", "Right at 0.9 or more", "Answered at 0.9 or more", "Calibration error"], rows
        ),
    )

    rows = []
    for name in ("gum-full-dev", "passages-dev", "written-dev"):
        results = outcomes(bench.run(bench.examples(name)))
        summary, sizes = summarise(results), Counter(outcome.wanted for outcome in results)
        rows.append(
            (
                name,
                sizes["pleonastic"],
                percent(summary["pleonastic_f"]),
                sizes["cataphoric"],
                percent(summary["cataphoric_r"]),
            )
        )
    yield "kinds", table(["Set", 'Pleonastic "it"', "F1", "Cataphors", "Recall"], rows)

    causes = Counter((cause, lexicon.GROUP_OF.get(o.word)) for o in pooled if (cause := _cause(o)))
    groups = ((lexicon.MASC, lexicon.FEM), (lexicon.NEUT,), (lexicon.PLUR,))
    rows = [
        (cause, *(sum(causes[cause, g] for g in group) for group in groups))
        for cause in sorted({c for c, _ in causes})
    ]
    yield (
        "errors",
        table(
            [f"Error, among {len(pooled)} pronouns", "he, she", "it", "they"],
            sorted(rows, key=lambda row: -sum(row[1:])),
        ),
    )
    yield "pipelines", _pipelines(bench)


def _pipelines(bench: Workbench) -> str:
    names = DEV_SETS[:3]
    variants = {
        f"`{pipeline}`": [bench.examples(name, pipeline=pipeline) for name in names]
        for pipeline in ("en_core_web_sm", "en_core_web_md", "en_core_web_lg")
        if is_package(pipeline)
    }
    variants["`en_core_web_sm` without `ner`"] = [
        list(map(_without_entities, bench.examples(n))) for n in names
    ]
    with warnings.catch_warnings(action="ignore"):
        rows = [
            (
                pipeline,
                *(percent(headline(pronoun_scores(bench.run(examples)))) for examples in sets),
            )
            for pipeline, sets in variants.items()
        ]
    return table(["Pipeline", *names], rows)
