"""Draw tokens "one" and "ones" at random from texts that have no labels, for a reader to label.

Each line has a token in its context. The labels are the `fresh` sample in assets/labels/ones.jsonl.
"""

import json
import random
import re
from pathlib import Path

from experiments.workbench import our_labels
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.files.texts import read_texts

SAMPLE = "fresh"
SIZES = {"informative": 600, "books": 300}
BEFORE, AFTER = 560, 140
ONE = re.compile(r"\bones?\b", re.IGNORECASE)


def genre(text_id: str) -> str:
    return "books" if text_id.startswith("books/") else "informative"


def document(text_id: str) -> str:
    """All books but one have labels somewhere, so each piece of a book counts as a document."""
    return text_id if genre(text_id) == "books" else text_id.partition("#")[0]


def labelled_documents() -> set[str]:
    rows = [*our_labels("ones"), *our_labels("pronouns")]
    return {document(row["id"]) for row in rows if row.get("sample") != SAMPLE}


def main(raw: Path, seed: int = 0) -> None:
    labelled, draw = labelled_documents(), random.Random(seed)
    texts = {
        record.id: record.text
        for file in raw.glob("*.jsonl*")
        for record in read_texts(file)
        if document(record.id) not in labelled
    }
    tokens = [(name, *one.span()) for name in sorted(texts) for one in ONE.finditer(texts[name])]
    for source, size in SIZES.items():
        for name, start, end in draw.sample([t for t in tokens if genre(t[0]) == source], size):
            text = texts[name]
            before, after = text[max(start - BEFORE, 0) : start], text[end : end + AFTER]
            context = f"{before}[[{text[start:end]}]]{after}"
            row = {"id": name, "s": start, "e": end, "context": context}
            print(json.dumps(row, ensure_ascii=False))


if __name__ == "__main__":
    run_script(main)
