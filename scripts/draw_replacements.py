"""Draw replacements at random from news, Wikipedia and books, for a reader to judge.

Each line has a replacement in its context. The judgments are in assets/labels/replacements.jsonl.
"""

import json
import random
from pathlib import Path

import typer
from spacy.vocab import Vocab

from spacy_pathcoref.annotations.results import Coref
from spacy_pathcoref.corpora.docbin import read_docs
from spacy_pathcoref.corpora.labels import LabelledText
from spacy_pathcoref.evaluation.experiments.workbench import Workbench
from spacy_pathcoref.training.examples import OUR_FACTORIES, Parsed

SIZES = {"wikinews": 67, "wikipedia": 67, "books": 66}
N_SHARDS, N_DOCS = 5, 10  # for each source, and from each shard
BEFORE, AFTER = 330, 70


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
        edits = [(text, edit) for text, doc in resolved for edit in Coref(doc).replacements()]
        for text, edit in draw.sample(edits, size):
            start, end = edit.start_char, edit.end_char
            before, after = text.text[max(start - BEFORE, 0) : start], text.text[end : end + AFTER]
            context = f"{before}[{text.text[start:end]} -> {edit.text}]{after}"
            row = {"id": text.id, "s": start, "e": end, "confidence": round(edit.confidence, 2)}
            print(json.dumps(row | {"context": " ".join(context.split())}, ensure_ascii=False))


if __name__ == "__main__":
    typer.run(main)
