"""Draw the edits that `names=True` adds in news, for a reader to judge.

They are made a sentence at a time, at a confidence of 0.8 or more, in articles that have no label
of ours. The judgments are in assets/labels/name-replacements.jsonl.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from experiments.documents import lot, pipeline
from experiments.workbench import our_labels
from spacy_pathcoref import Replacement
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.files.texts import read_texts

LEAST_CONFIDENCE, MOST_AN_ARTICLE, AFTER = 0.8, 3, 160
LENGTHS = range(800, 3000)


def name_edits(doc: Doc) -> Iterator[Replacement]:
    for sentence in doc.sents:
        plain, named = (
            doc._.coref.replacements(
                sentence, minimal=True, names=names, min_confidence=LEAST_CONFIDENCE
            )
            for names in (False, True)
        )
        # A verb that agrees is no name.
        yield from (edit for edit in named if edit not in plain and not edit.text.islower())


def main(raw: Path, model: str = "default", size: int = 200, seed: int = 0) -> None:
    """`raw` is the raw corpus's folder. Another `seed` draws from other articles."""
    labelled = {row["id"] for name in ("pronouns", "ones", "entities") for row in our_labels(name)}
    articles = [
        record
        for file in sorted(raw.glob("wikinews-*"))
        for record in read_texts(file)
        if record.id not in labelled and len(record.text) in LENGTHS
    ]
    nlp = pipeline(model)
    for article in sorted(articles, key=lambda record: lot(f"{seed} {record.id}")):
        text, edits = article.text, list(name_edits(nlp(article.text)))
        edits.sort(key=lambda edit: lot(f"{article.id} {edit.start_char}"))
        for edit in edits[: min(MOST_AN_ARTICLE, size)]:
            start, end = edit.start_char, edit.end_char
            change = f"[[{text[start:end]} -> {edit.text}]]"
            row = {"model": model, "id": article.id, "s": start, "e": end}
            context = " ".join((text[:start] + change + text[end : end + AFTER]).split())
            print(json.dumps(row | {"confidence": round(edit.confidence, 2), "context": context}))
            size -= 1
        if not size:
            return


if __name__ == "__main__":
    run_script(main)
