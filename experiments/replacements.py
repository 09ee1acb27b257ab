"""The judgments of the replacements that scripts/draw_replacements.py drew."""

import re

from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import SURE

from .workbench import Workbench, our_labels


def run(bench: Workbench) -> Figures:
    rows = our_labels("replacements")
    sources = ("wikinews", "wikipedia", "books")
    parts = {source: [row for row in rows if re.match(source, row["id"])] for source in sources}
    parts |= {"all": rows, "confidence 0.9 or more": [r for r in rows if r["confidence"] >= SURE]}
    lines = [
        (
            name,
            len(part),
            *(
                percent(sum(r[k] for r in part) / len(part))
                for k in ("grammatical", "same_meaning")
            ),
        )
        for name, part in parts.items()
    ]
    yield (
        "replacements",
        table(["Sample", "Replacements", "Grammatical", "Keep the meaning"], lines),
    )
