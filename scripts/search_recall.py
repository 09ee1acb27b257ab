"""How often a keyword search finds a question's answer among its first five chunks."""

import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc

from experiments.documents import Document, pipeline, resolved
from experiments.search_collections import biographies, manual, title
from experiments.workbench import our_labels
from spacy_pathcoref import Chunk
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.evaluation.figures import percent, publish, table
from spacy_pathcoref.rewriting import sentence_groups

N_RESULTS = 5
CHUNK_SENTENCES = (1, 3)


class Entry(NamedTuple):
    document_id: str
    title: str
    chunk: Chunk


INDEXED: dict[str, Callable[[Entry], list[str]]] = {
    "Source": lambda e: [e.chunk.text],
    "Title, source": lambda e: [e.title, e.chunk.text],
    "Resolved": lambda e: [e.chunk.resolved_text],
    "Resolved, entities": lambda e: [e.chunk.resolved_text, *e.chunk.entities],
    "Title, resolved, entities": lambda e: [e.title, e.chunk.resolved_text, *e.chunk.entities],
}


def entries_of(docs: Sequence[tuple[Document, Doc]], n_sentences: int) -> Iterator[Entry]:
    for document, doc in docs:
        for chunk in doc._.coref.chunks(sentence_groups(doc, n_sentences)):
            yield Entry(document.id, title(document), chunk)


def recall(
    entries: list[Entry], fields: Callable[[Entry], list[str]], questions: list[Any]
) -> float:
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE chunks USING fts5(words, tokenize = porter)")
        index.executemany("INSERT INTO chunks VALUES (?)", ([" ".join(fields(e))] for e in entries))
        n_found = 0
        for question in questions:
            query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question["question"]))
            rows = index.execute("SELECT rowid FROM chunks(?) ORDER BY rank", [query])
            n_found += any(
                answers(entries[row - 1], question) for (row,) in rows.fetchmany(N_RESULTS)
            )
    return n_found / len(questions)


def answers(entry: Entry, question: dict[str, Any]) -> bool:
    holds_answer = entry.chunk.start_char <= question["at"] < entry.chunk.end_char
    return holds_answer and entry.document_id == question["id"]


def main(
    downloads: Path, raw: Path | None = None, model: str = "default", docs: Path | None = None
) -> None:
    """The biographies are searched only with --raw, the folder of the raw corpus."""
    collections = {"Biographies": biographies(raw)} if raw else {}
    collections["Docker's manual"] = manual(downloads)
    nlp, rows = pipeline(model), []
    for name, documents in collections.items():
        ids = {document.id for document in documents}
        questions = [row for row in our_labels("questions") if row["id"] in ids]
        read = list(resolved(nlp, documents))
        for n_sentences in CHUNK_SENTENCES:
            entries = list(entries_of(read, n_sentences))
            found = (percent(recall(entries, fields, questions)) for fields in INDEXED.values())
            rows.append((name, len(questions), n_sentences, *found))
    header = ["Collection", "Questions", "Sentences a chunk", *INDEXED]
    publish(iter([("search-recall", table(header, rows))]), docs)


if __name__ == "__main__":
    run_script(main)
