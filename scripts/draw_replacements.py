"""Draw replacements at random from news, Wikipedia and books, for a reader to judge.

Each line has a replacement in its context. The judgments are in assets/labels/replacements.jsonl.
"""

import json
import random
from dataclasses import replace
from pathlib import Path

from spacy.vocab import Vocab

from experiments.workbench import Workbench
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.corpora.labels import LabelledText
from spacy_pathcoref.extensions.coref import Coref
from spacy_pathcoref.files.docs import read_docs
from spacy_pathcoref.rewriting import Replacement, apply_replacements
from spacy_pathcoref.training.examples import OUR_FACTORIES, Parsed

SIZES = {"wikinews": 67, "wikipedia": 67, "books": 66}
N_SHARDS, N_DOCS = 5, 10  # for each source, and from each shard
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


def main(work: Path, seed: int) -> None:
    bench, draw = Workbench(work, work, None), random.Random(seed)
    trained_on = {example.labels.id for example in bench.examples("passages-train")}
    for source, size in SIZES.items():
        examples = []
        for shard in draw.sample([s for s in bench.shards() if source in s["file"]], N_SHARDS):
            docs = [
                d
                for d in read_docs(Path(shard["path"]), Vocab())
                if d.user_data["id"] not in trained_on
            ]
            chosen = draw.sample(docs, min(N_DOCS, len(docs)))
            examples += [Parsed(LabelledText(doc.user_data["id"], doc.text), doc) for doc in chosen]
        resolved = bench.run(examples, components=OUR_FACTORIES)
        edits = [(text, Coref(doc).replacements()) for text, doc in resolved]
        choices = [(text, edit, all_edits) for text, all_edits in edits for edit in all_edits]
        for text, edit, all_edits in draw.sample(choices, size):
            start, end = edit.start_char, edit.end_char
            context = in_context(text.text, edit, all_edits)
            row = {"id": text.id, "s": start, "e": end, "confidence": round(edit.confidence, 2)}
            print(json.dumps(row | {"context": " ".join(context.split())}, ensure_ascii=False))


if __name__ == "__main__":
    run_script(main)
