"""The text and the trees of a CoNLL-U file, with the line that each word came from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import PathcorefError
from ..files.decoding import numbered_lines
from ..files.paths import uncompressed

_WORD_ID = re.compile(r"(\d+)(?:([-.])(\d+))?")


@dataclass
class Word:
    start: int
    end: int  # equal to start for an empty node
    upos: str
    xpos: str
    relation: str  # without its subtype
    misc: dict[str, str]
    place: str
    head: "Word | None" = field(default=None, repr=False, compare=False)
    children: "list[Word]" = field(default_factory=list, repr=False, compare=False)


@dataclass
class Document:
    id: str
    place: str
    genre: str = ""
    text: str = ""
    entity_fields: str = ""  # the `global.Entity` in force, such as "eid-etype-head"
    words: list[Word] = field(default_factory=list)


def read_documents(file: Path) -> Iterator[Document]:
    """Sentences are joined by a space, and paragraphs by a blank line."""
    document = Document(uncompressed(file).stem, f"{file}:1")
    gap = ""
    for comments, rows in _sentences(file):
        for place, key, value in comments:
            if key in ("newdoc", "newdoc id"):
                if document.words:
                    yield document
                fields = document.entity_fields
                document, gap = Document(value or place, place, entity_fields=fields), ""
            elif key == "global.Entity":
                document.entity_fields = value
            elif key == "meta::genre":
                document.genre = value
            elif key in ("newpar", "newpar id") and document.words:
                gap = "\n\n"
        gap = _add_sentence(document, rows, gap)
    if document.words:
        yield document


def _sentences(
    file: Path,
) -> Iterator[tuple[list[tuple[str, str, str]], list[tuple[str, list[str]]]]]:
    """Each sentence's comments (place, key, value) and rows (place, columns)."""
    comments: list[tuple[str, str, str]] = []
    rows: list[tuple[str, list[str]]] = []
    for place, line in numbered_lines(file):
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments.append((place, key.strip(), value.strip()))
        elif line.strip():
            columns = line.rstrip().split("\t")
            if len(columns) != 10 or not _WORD_ID.fullmatch(columns[0]):
                raise PathcorefError(
                    f"{place}: not a CoNLL-U row. Give ten columns with tabs between them, "
                    "the word's number first."
                )
            rows.append((place, columns))
        elif rows:
            yield comments, rows
            comments, rows = [], []
    if rows:
        yield comments, rows


def _add_sentence(document: Document, rows: list[tuple[str, list[str]]], gap: str) -> str:
    """Append the sentence after `gap`, and return the white space that follows it."""
    text, base = "", len(document.text)
    words: dict[str, tuple[Word, str]] = {}
    token_start = position = last_in_token = 0
    for place, (word_id, form, _, upos, xpos, _, head, relation, _, misc_column) in rows:
        misc = dict(item.partition("=")[::2] for item in misc_column.split("|"))
        if "." in word_id:
            start = end = len(text)
        else:
            if "-" in word_id or int(word_id) > last_in_token:
                token_start = position = len(text) + len(gap)
                text += gap + form
                gap = "" if misc.get("SpaceAfter") == "No" else " "
                last_in_token = int(word_id.rpartition("-")[2])
                if "-" in word_id:
                    continue
            # A word of a contraction gets its own letters, or all if it is spelled otherwise.
            spelled = text.startswith(form, position)
            start, end = (position, position + len(form)) if spelled else (token_start, len(text))
            position = end
        word = Word(base + start, base + end, upos, xpos, relation.split(":")[0], misc, place)
        words[word_id] = word, head
        document.words.append(word)
    document.text += text
    _link_heads(words)
    return gap


def _link_heads(words: dict[str, tuple[Word, str]]) -> None:
    for word, head_id in words.values():
        if head_id in words:
            word.head = words[head_id][0]
            word.head.children.append(word)
        elif head_id not in ("0", "_"):
            raise PathcorefError(
                f"{word.place}: the head {head_id!r} is not in the sentence. "
                "Give a word's number, or 0 for the root."
            )
