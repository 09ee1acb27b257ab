"""What adding text, labels or the published gender table does to the shipped models."""

from spacy_pathcoref.bootstrap.published_gender import with_published
from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import pronoun_scores

from .corpus_size import path_coverage
from .workbench import DEV_SETS, Workbench


def _books(bench: Workbench) -> str:
    books = [shard for shard in bench.shards() if shard["file"].startswith("books")]
    without, n_words = bench.count([shard for shard in bench.shards() if shard not in books])
    base = (bench.work / "tables-without-books").resolve()
    without.to_disk(base)
    adapted, n_added = bench.count(books, base)
    rows = []
    for name, tables, size in (
        ("Without books", without, n_words),
        ("Books added", adapted, n_words + n_added),
    ):
        scores = [
            pronoun_scores(bench.run(bench.examples("litbank-dev"), tables, model=m))
            for m in ("default", "paper")
        ]
        cells = [
            percent(score[key]) for score in scores for key in ("antecedent_acc", "referent_f")
        ]
        rows.append(
            (
                name,
                f"{size / 1e6:.1f}",
                percent(path_coverage(bench, tables, "litbank-dev")[0]),
                *cells,
            )
        )
    header = [
        "Tables",
        "Million words",
        "Exact paths seen",
        "`default` accuracy",
        "F1",
        "`paper` accuracy",
        "F1",
    ]
    return table(header, rows)


def _published_gender(bench: Workbench) -> str:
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
    return table(["Tables", *DEV_SETS, "Right at 0.9 or more", "Calibration error"], rows)


def run(bench: Workbench) -> Figures:
    yield "adapting-books", _books(bench)
    yield "published-gender", _published_gender(bench)
