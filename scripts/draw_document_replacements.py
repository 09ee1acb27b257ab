"""Draw replacements at random from manuals in HTML and Markdown, for a reader to judge.

They are made with the chunks' defaults, a sentence a chunk. The first line has the sample's counts,
and each other line a replacement in its context. The judgments are in
assets/labels/document-replacements.jsonl.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from experiments.debian_packages import REPORT_MANUALS
from experiments.documents import (
    Document,
    lot,
    manuals,
    markdown_pages,
    pipeline,
    resolved,
)
from spacy_pathcoref import Replacement
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.syntax import lexicon

BEFORE, AFTER = 260, 60  # characters, without tags
_TAG = re.compile(r"<(?!/?code)[^<>]*>|(?<=<code)[^<>]+|^[^<>]*>|<[^<>]*$")


def first_pages(downloads: Path, pages_a_manual: int) -> list[Document]:
    books = [*manuals(REPORT_MANUALS, downloads), markdown_pages(downloads)]
    return [page for pages in books for page in pages[:pages_a_manual]]


def in_context(document: Document, edit: Replacement) -> str:
    text = document.text
    before = text[max(edit.start_char - 10 * BEFORE, 0) : edit.start_char]
    after = text[edit.end_char : edit.end_char + 10 * AFTER]
    if document.format == "html":
        before, after = _TAG.sub("", before), _TAG.sub("", after)
    before, after = re.sub(r"\s+", " ", before), re.sub(r"\s+", " ", after)
    change = f"[[{text[edit.start_char : edit.end_char]} -> {edit.text}]]"
    return before[-BEFORE:] + change + after[:AFTER]


def anaphors(doc: Doc) -> dict[int, bool]:
    """Those that the model links, by offset, and whether the referent is in another sentence."""
    coref = doc._.coref
    links = [
        (pronoun.token, pronoun.referent or next(iter(pronoun.members), None))
        for pronoun in coref.pronouns
        if pronoun.kind != "deictic" and pronoun.token.lower_ not in lexicon.REFLEXIVES
    ]
    links += [(one.token, one.antecedent) for one in coref.ones]
    return {token.idx: span[0].sent != token.sent for token, span in links if span}


def sample(
    docs: Iterable[tuple[Document, Doc]], size: int, min_confidence: float | None
) -> Iterator[dict[str, Any]]:
    rows, counts = [], Counter[str]()
    for document, doc in docs:
        chunks = doc._.coref.chunks(doc.sents, min_confidence=min_confidence)
        edits, places = [edit for chunk in chunks for edit in chunk.replacements], anaphors(doc)
        counts.update(
            documents=1,
            edits=len(edits),
            anaphors=len(places),
            replaced=sum(edit.start_char in places for edit in edits),
            far_anaphors=sum(places.values()),
            far_replaced=sum(places.get(edit.start_char, False) for edit in edits),
        )
        rows += [
            {
                "id": document.id,
                "s": edit.start_char,
                "e": edit.end_char,
                "confidence": round(edit.confidence, 2),
                "anaphor": edit.start_char in places,
                "context": in_context(document, edit),
            }
            for edit in edits
        ]
    yield {**counts, "min_confidence": min_confidence}
    # Manuals repeat whole passages from page to page.
    distinct = {row["context"]: row for row in rows}.values()
    yield from sorted(distinct, key=lambda row: lot(f"{row['id']}:{row['s']}"))[:size]


def main(
    downloads: Path,
    size: int = 300,
    model: str = "default",
    min_confidence: float | None = None,
    pages: int = 130,
) -> None:
    docs = resolved(pipeline(model), first_pages(downloads, pages))
    for row in sample(docs, size, min_confidence):
        print(json.dumps({"model": model} | row, ensure_ascii=False))


if __name__ == "__main__":
    run_script(main)
