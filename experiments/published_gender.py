"""What adding the published gender table does to the default model."""

from spacy_pathcoref.bootstrap.published_gender import with_published
from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import pronoun_scores

from .workbench import DEV_SETS, Workbench


def run(bench: Workbench) -> Figures:
    rows = []
    for name, tables in (
        ("Shipped", bench.tables),
        ("With the published table", with_published(bench.tables, bench.data / "gender")),
    ):
        pooled = pronoun_scores(
            bench.run(bench.examples("gum-dev", "litbank-dev", "passages-dev"), tables)
        )
        rows.append(
            (
                name,
                *bench.f_scores(DEV_SETS, tables),
                percent(pooled["sure_p"]),
                percent(pooled["calibration_error"]),
            )
        )
    yield (
        "published-gender",
        table(["Tables", *DEV_SETS, "Right at 0.9 or more", "Calibration error"], rows),
    )
