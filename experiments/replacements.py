"""The judgments of the replacements that the scripts named draw_*replacements.py drew."""

from collections import Counter
from typing import Any

from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import SURE

from .workbench import Workbench, our_labels

FAULTS = ("false", "ill-worded", "damaging")
_VERDICT_HEADER = ["Read", "Right, %", *(fault.capitalize() for fault in FAULTS)]

Row = dict[str, Any]


def run(bench: Workbench) -> Figures:
    yield "replacements", _prose_table(our_labels("replacements"))
    rows = our_labels("name-replacements")
    by_model = {
        name: [row for row in rows if row["model"] == name] for name in ("default", "accurate")
    }
    lines = [(f"`{name}`", *_verdicts(own)) for name, own in by_model.items()]
    yield "name-replacements", table(["Model", *_VERDICT_HEADER], lines)
    yield "document-replacements", _documents_table(our_labels("document-replacements"))


def _verdicts(rows: list[Row]) -> list[object]:
    counts = Counter(row["verdict"] for row in rows)
    return [len(rows), percent(counts["right"] / len(rows)), *(counts[fault] for fault in FAULTS)]


def _prose_table(rows: list[Row]) -> str:
    corpora = sorted({row["corpus"] for row in rows})
    parts = {f"`{name}`": [row for row in rows if row["corpus"] == name] for name in corpora}
    parts |= {"all": rows, "confidence 0.9 or more": [r for r in rows if r["confidence"] >= SURE]}
    return table(["Sample", *_VERDICT_HEADER], [(n, *_verdicts(part)) for n, part in parts.items()])


def _documents_table(rows: list[Row]) -> str:
    """A row without a verdict has the counts of its whole sample."""
    judged = [row for row in rows if "verdict" in row]
    lines = []
    for counts in (row for row in rows if "verdict" not in row):
        own = [row for row in judged if row["model"] == counts["model"]]
        replaced = (counts[f"{far}replaced"] / counts[f"{far}anaphors"] for far in ("", "far_"))
        name = f"`{counts['model']}`"
        lines.append((name, "All", *_verdicts(own), *map(percent, replaced)))
        for kind, is_anaphor in (("Anaphors", True), ("Names and verbs", False)):
            part = [row for row in own if row["anaphor"] == is_anaphor]
            lines.append((name, kind, *_verdicts(part), "", ""))
    shares = ["Anaphors replaced, %", "Far ones replaced, %"]
    return table(["Model", "Edits", *_VERDICT_HEADER, *shares], lines, n_text_columns=2)
