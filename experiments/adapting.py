"""What adding raw text to the tables does."""

from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import pronoun_scores

from .corpus_size import path_coverage
from .workbench import Workbench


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
        scores = pronoun_scores(bench.run(bench.examples("litbank-dev"), tables, model="paper"))
        cells = [percent(scores[key]) for key in ("antecedent_acc", "referent_f")]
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
        "`paper` accuracy",
        "F1",
    ]
    return table(header, rows)


def run(bench: Workbench) -> Figures:
    yield "adapting-books", _books(bench)
