"""How often a keyword search finds a question's answer among its first five chunks."""

import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from experiments.documents import Document, pipeline, resolved
from experiments.search_collections import biographies, manual, title
from experiments.workbench import our_labels
from spacy_pathcoref import Chunk
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.evaluation.figures import percent, publish, table
from spacy_pathcoref.rewriting import sentence_groups

N_RESULTS = 5
CHUNK_SENTENCES = (1, 3, 10)


class Question(NamedTuple):
    id: str  # the document's
    at: int  # a character of the sentence that answers it
    question: str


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
COMPARED = (
    ("Resolved, entities", "Source"),
    ("Resolved, entities", "Title, source"),
    ("Title, resolved, entities", "Title, source"),
)


def entries_of(docs: Sequence[tuple[Document, Doc]], n_sentences: int) -> Iterator[Entry]:
    for document, doc in docs:
        for chunk in doc._.coref.chunks(sentence_groups(doc, n_sentences)):
            yield Entry(document.id, title(document), chunk)


def found_questions(
    entries: list[Entry], fields: Callable[[Entry], list[str]], questions: list[Question]
) -> set[Question]:
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE chunks USING fts5(words, tokenize = porter)")
        index.executemany("INSERT INTO chunks VALUES (?)", ([" ".join(fields(e))] for e in entries))
        found = set()
        for question in questions:
            query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question.question))
            rows = index.execute("SELECT rowid FROM chunks(?) ORDER BY rank", [query])
            if any(answers(entries[row - 1], question) for (row,) in rows.fetchmany(N_RESULTS)):
                found.add(question)
    return found


def answers(entry: Entry, question: Question) -> bool:
    holds_answer = entry.chunk.start_char <= question.at < entry.chunk.end_char
    return holds_answer and entry.document_id == question.id


def change(new: set[Question], old: set[Question]) -> str:
    return f"+{len(new - old)} −{len(old - new)}"


def main(
    downloads: Path, raw: Path | None = None, model: str = "default", docs: Path | None = None
) -> None:
    """The biographies are searched only with --raw, the folder of the raw corpus."""
    collections = {"Biographies": biographies(raw)} if raw else {}
    collections["Docker's manual"] = manual(downloads)
    nlp, recalls, changes = pipeline(model), [], []
    for name, documents in collections.items():
        ids = {document.id for document in documents}
        questions = [Question(**row) for row in our_labels("questions") if row["id"] in ids]
        read = list(resolved(nlp, documents))
        for n_sentences in CHUNK_SENTENCES:
            entries = list(entries_of(read, n_sentences))
            found = {
                indexed: found_questions(entries, fields, questions)
                for indexed, fields in INDEXED.items()
            }
            shares = (percent(len(own) / len(questions)) for own in found.values())
            recalls.append((name, n_sentences, *shares))
            changes.append((name, n_sentences, *(change(found[a], found[b]) for a, b in COMPARED)))
    columns = ["Collection", "Sentences a chunk"]
    figures = {
        "search-recall": table([*columns, *INDEXED], recalls),
        "search-changes": table(
            [*columns, *(f"{a} against {b.lower()}" for a, b in COMPARED)], changes
        ),
    }
    publish(iter(figures.items()), docs)


if __name__ == "__main__":
    run_script(main)
