"""The shipped pronoun models: accuracy, genres, calibration, the weak kinds and errors."""

from collections import Counter

from threadpoolctl import threadpool_limits

from spacy_pathcoref.evaluation.benchmark import Benchmark
from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import (
    Outcome,
    outcomes,
    pronoun_scores,
    reliability,
    summarise,
)
from spacy_pathcoref.syntax.pipelines import DEFAULT_PIPELINE
from spacy_pathcoref.training.recipes import FIELDS, HARD_KINDS

from .workbench import Workbench, headline, new_plot

_TIERS = ("accurate", "default")
_REPORT_SETS = ("anc-report", "gap-report")
_SETS = (*_REPORT_SETS, "gum-dev", "litbank-dev")
# Measured outside this project by the same rules; docs/results.md has the notes.
_PEERS = [
    ("coreferee 1.5.0, retrained", 63.4, 52.5, 53.1, 59.1, 4),
    ("neuralcoref 4.0", 61.5, 53.8, 55.8, 58.2, 5),
]
_CALIBRATION_SETS = ("gum-dev", "litbank-dev", "passages-dev")
_FEWEST_TO_PLOT = 15

Found = dict[str, dict[str, list[Outcome]]]  # by model and set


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


def _found(bench: Workbench, names: tuple[str, ...]) -> Found:
    return {
        model: {name: outcomes(bench.run(bench.examples(name), model=model)) for name in names}
        for model in _TIERS
    }


def _cost(bench: Workbench, model: str) -> str:
    """To one digit, which is all that carries over to another machine."""
    articles = [example.labels.text for example in bench.examples("gum-dev")]
    with threadpool_limits(1):
        return f"{Benchmark(DEFAULT_PIPELINE, model).cost(articles):.1g}"


def _accuracy(bench: Workbench) -> Figures:
    scores = {
        model: {n: pronoun_scores(bench.run(bench.examples(n), model=model)) for n in _SETS}
        for model in (*_TIERS, "paper")
    }
    rows: list[tuple] = [
        (f"`{model}`", *(percent(headline(s)) for s in by_set.values()), _cost(bench, model))
        for model, by_set in scores.items()
    ]
    yield "headline", table(["System", *_SETS, "Cost"], rows + _PEERS)
    keys = ("antecedent_acc", "referent_p", "referent_r")
    rows = [
        (f"`{model}`", name, each["n"], *(percent(each[key]) for key in keys))
        for model in _TIERS
        for name, each in scores[model].items()
        if "n" in each
    ]
    header = ["Model", "Set", "Pronouns with a noun", "Antecedent accuracy", "Referent P"]
    yield "pronoun-details", table([*header, "Referent R"], rows, 2)
    rows = []
    for model in _TIERS:
        he, she = (scores[model]["gap-report"][f"gap_{g}_f"] for g in ("masculine", "feminine"))
        rows.append((f"`{model}`", percent(he), percent(she), f"{she / he:.2f}"))
    yield "gap-genders", table(["Model", "Masculine F1", "Feminine F1", "Ratio"], rows)


def _by_genre(found: Found, split: bool) -> str:
    rows = []
    for name, results in found[_TIERS[0]].items():
        for genre in sorted({outcome.genre for outcome in results}) if split else [""]:
            summaries = [
                summarise([o for o in found[model][name] if o.genre == genre or not split])
                for model in _TIERS
            ]
            cells = (percent(summary["referent_f"]) for summary in summaries)
            rows.append((f"{name}, {genre}" if split else name, summaries[0]["n"], *cells))
    return table(["Set", "Pronouns with a noun", *(f"`{model}`" for model in _TIERS)], rows)


def _calibration(bench: Workbench, found: Found) -> str:
    figure, panels = new_plot(len(found))
    rows, keys = [], ("sure_p", "sure_share", "calibration_error")
    for axes, (model, by_set) in zip(panels, found.items(), strict=True):
        axes.plot([0, 1], [0, 1], ":", color="grey")
        pooled = [outcome for results in by_set.values() for outcome in results]
        for name, results in (by_set | {"all three": pooled}).items():
            rows.append((f"`{model}`", name, *(percent(summarise(results)[key]) for key in keys)))
            bins = [(said, was) for said, was, n in reliability(results) if n >= _FEWEST_TO_PLOT]
            width = 2.5 if results is pooled else 1
            axes.plot(*zip(*bins, strict=True), marker="o", label=name, linewidth=width)
        axes.set(title=model, xlabel="Confidence", ylabel="Share of referents that are right")
        axes.legend()
    bench.save_plot(figure, "reliability")
    header = ["Right at 0.9 or more", "Answered at 0.9 or more", "Calibration error"]
    return table(["Model", "Set", *header], rows, 2)


def _kinds(found: Found) -> str:
    rows = []
    for model, by_set in found.items():
        for name, results in by_set.items():
            summary, sizes = summarise(results), Counter(outcome.wanted for outcome in results)
            pleonastic = sizes["pleonastic"], percent(summary["pleonastic_f"])
            cataphors = sizes["cataphoric"], percent(summary["cataphoric_r"])
            rows.append((f"`{model}`", name, *pleonastic, *cataphors))
    return table(["Model", "Set", 'Pleonastic "it"', "F1", "Cataphors", "Recall"], rows, 2)


def _errors(found: Found) -> str:
    pooled = [[o for results in by_set.values() for o in results] for by_set in found.values()]
    counts = [Counter(filter(None, map(_cause, results))) for results in pooled]
    rows = [(cause, *(each[cause] for each in counts)) for cause, _ in counts[-1].most_common()]
    return table([f"Error, among {len(pooled[0])} pronouns", *(f"`{m}`" for m in found)], rows)


def run(bench: Workbench) -> Figures:
    yield from _accuracy(bench)
    found = _found(bench, _CALIBRATION_SETS)
    yield "calibration", _calibration(bench, found)
    yield "errors", _errors(found)
    yield "genres", _by_genre(_found(bench, ("gum-dev",)), split=True)
    fields = tuple(f"{name}-dev" for name in FIELDS + HARD_KINDS)
    yield "fields", _by_genre(_found(bench, fields), split=False)
    yield "kinds", _kinds(_found(bench, ("gum-full-dev", "passages-dev", "written-dev")))
