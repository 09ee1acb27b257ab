"""Draw replacements at random from the dev splits of GUM and LitBank, for a reader to judge.

They are made with the defaults of `resolved_text`. Each line has one in its context. The judgments
are in assets/labels/replacements.jsonl.
"""

import json
import random
from dataclasses import replace
from pathlib import Path

from experiments.workbench import Workbench
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.components.sources import OUR_FACTORIES
from spacy_pathcoref.extensions.coref import Coref
from spacy_pathcoref.rewriting import Replacement, apply_replacements

SIZES = {"gum-dev": 130, "litbank-dev": 70}
BEFORE, AFTER = 330, 70


def in_context(text: str, judged: Replacement, edits: list[Replacement]) -> str:
    """The judged edit is in double brackets. Its neighbours are shown too, for agreement."""
    start, end = max(judged.start_char - BEFORE, 0), judged.end_char + AFTER
    marked = [
        replace(e, text=f"[[{change}]]" if e is judged else f"[{change}]")
        for e in edits
        if start <= e.start_char and e.end_char <= end
        for change in [f"{text[e.start_char : e.end_char]} -> {e.text}"]
    ]
    return apply_replacements(text[start:end], start, marked)


def main(work: Path, seed: int = 0) -> None:
    bench, draw = Workbench(work, work, None), random.Random(seed)
    for corpus, size in SIZES.items():
        resolved = bench.run(bench.examples(corpus), components=OUR_FACTORIES)
        edits = [(text, Coref(doc).replacements()) for text, doc in resolved]
        choices = [(text, edit, all_edits) for text, all_edits in edits for edit in all_edits]
        for text, edit, all_edits in draw.sample(choices, size):
            row = {
                "corpus": corpus,
                "id": text.id,
                "s": edit.start_char,
                "e": edit.end_char,
                "confidence": round(edit.confidence, 2),
                "context": " ".join(in_context(text.text, edit, all_edits).split()),
            }
            print(json.dumps(row, ensure_ascii=False))


if __name__ == "__main__":
    run_script(main)
