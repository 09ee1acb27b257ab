"""The default pronoun model, trained again without a kind of evidence or of data."""

from pathlib import Path

from joblib import Parallel, delayed

from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import pronoun_scores
from spacy_pathcoref.training import default_pronouns
from spacy_pathcoref.training.recipes import PRONOUN_CORPORA

from .workbench import DEV_SETS, Workbench

# The families of features left out, and the training corpora.
_VARIANTS: dict[str, tuple[list[str], tuple[str, ...]]] = {
    "No C(p)": (["path", "prior", "forward"], PRONOUN_CORPORA),
    "No forward paths": (["forward"], PRONOUN_CORPORA),
    "No gender features": (["gender"], PRONOUN_CORPORA),
    "No MI": (["mi"], PRONOUN_CORPORA),
    "No model-labelled data": (
        [],
        tuple(c for c in PRONOUN_CORPORA if not c.startswith(("passages", "written"))),
    ),
    "With GUM's non-commercial texts": ([], (*PRONOUN_CORPORA, "gum-noncommercial-train")),
}


def _row(data: Path, work: Path, name: str) -> list[str]:
    bench, models = Workbench(data, work, None), []
    if name in _VARIANTS:
        without, corpora = _VARIANTS[name]
        settings = bench.settings(pronouns={"without": without})
        models = [default_pronouns.train(bench.examples(*corpora), bench.tables, settings, [])]
    kinds = pronoun_scores(
        bench.run(bench.examples("gum-full-dev", "passages-dev", "written-dev"), *models)
    )
    scores = bench.f_scores([*DEV_SETS, "written-dev"], *models)
    return [name, *scores, percent(kinds["pleonastic_f"]), percent(kinds["cataphoric_r"])]


def run(bench: Workbench) -> Figures:
    rows = Parallel(-1)(
        delayed(_row)(bench.data, bench.work, name) for name in [*_VARIANTS, "The shipped model"]
    )
    yield (
        "ablations",
        table(
            ["Model", *DEV_SETS, "written-dev", "Pleonastic F1", "Cataphora R"],
            [rows[-1], *rows[:-1]],
        ),
    )
