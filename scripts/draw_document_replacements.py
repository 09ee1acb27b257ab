"""Draw replacements at random from READMEs and manuals, for a reader to judge.

They are made with the chunks' defaults, a sentence a chunk. Each line has one in its context. The
judgments are in assets/labels/document-replacements.jsonl.
"""

import json
import random
import re
import sys
from pathlib import Path

from spacy.tokens import Doc

from experiments.documents import manual_pages, pipeline, readmes, resolved
from spacy_pathcoref import Replacement
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.rewriting import CHUNK_CONFIDENCE
from spacy_pathcoref.syntax import lexicon

BEFORE, AFTER = 260, 60  # characters, without tags
_TAG = re.compile(r"<(?!/?code)[^<>]*>|(?<=<code)[^<>]+|^[^<>]*>|<[^<>]*$")


def in_context(text: str, edit: Replacement) -> str:
    before = text[max(edit.start_char - 10 * BEFORE, 0) : edit.start_char]
    after = text[edit.end_char : edit.end_char + 10 * AFTER]
    before, after = (re.sub(r"\s+", " ", _TAG.sub("", part)) for part in (before, after))
    change = f"[[{text[edit.start_char : edit.end_char]} -> {edit.text}]]"
    return before[-BEFORE:] + change + after[:AFTER]


def anaphors(doc: Doc) -> set[int]:
    """The offsets of those that the model takes to stand for something."""
    records = [p for p in doc._.coref.pronouns if p.kind in ("anaphoric", "cataphoric")]
    records += [one for one in doc._.coref.ones if one.use == "anaphoric"]
    return {r.token.idx for r in records if r.token.lower_ not in lexicon.REFLEXIVES}


def main(
    downloads: Path,
    seed: int,
    size: int = 300,
    n_readmes: int = 50,
    n_pages: int = 100,
    model: str = "default",
    min_confidence: float = CHUNK_CONFIDENCE,
) -> None:
    documents = [*readmes(n_readmes, seed), *manual_pages(downloads, n_pages, seed)]
    rows, n_anaphors, n_replaced = [], 0, 0
    for document, doc in resolved(pipeline(model), documents):
        chunks = doc._.coref.chunks(doc.sents, min_confidence=min_confidence)
        edits, places = [edit for chunk in chunks for edit in chunk.replacements], anaphors(doc)
        n_anaphors += len(places)
        n_replaced += sum(edit.start_char in places for edit in edits)
        rows += [
            {
                "id": document.id,
                "s": edit.start_char,
                "e": edit.end_char,
                "confidence": round(edit.confidence, 2),
                "anaphor": edit.start_char in places,
                "context": in_context(document.text, edit),
            }
            for edit in edits
        ]
    for row in random.Random(seed).sample(rows, min(size, len(rows))):
        print(json.dumps(row, ensure_ascii=False))
    print(f"{len(rows)} edits; {n_replaced} of {n_anaphors} anaphors replaced", file=sys.stderr)


if __name__ == "__main__":
    run_script(main)
