"""A Layout as plain data on a Doc's tokens.

Each row starts with its distance in characters from the token that holds it, and goes on:

marks: the source's text, its kind, and what the parser read in its place
blocks: length, kind, syntax
turns: length, speaker, hearers; a name is its start and end from the turn's start, or empty
parts: length, transfer encoding, charset

The first token also has the `format`.
"""

from bisect import bisect_right
from collections import defaultdict
from weakref import WeakKeyDictionary

from spacy.attrs import IDX
from spacy.tokens import Doc

from .. import doc_data
from ..doc_data import LAYOUT, Entry
from .result import NOBODY, Block, Layout, Mark, Part, Range, Turn

_layouts: "WeakKeyDictionary[Doc, tuple[object, Layout | None]]" = WeakKeyDictionary()


def store_layout(doc: Doc, layout: Layout, format: str) -> None:
    """On a Doc that has no results yet. `format` names the reader that found the layout."""
    starts = doc.to_array(IDX).tolist()
    parts: dict[int, Entry] = defaultdict(dict)

    def add(name: str, start: int, *fields: object) -> None:
        token = starts[bisect_right(starts, start) - 1]
        parts[token].setdefault(name, []).append([start - token, *fields])

    for start, end, kind, reading in layout.marks:
        # A space that only parts a dash from a word has done its work once there are tokens.
        if start < end or kind != "spelling":
            add("marks", start, layout.source[start:end], kind, reading)
    for block in layout.blocks:
        add("blocks", block.start, block.end - block.start, block.kind, block.syntax)
    for start, end, speaker, hearers in layout.turns:
        names = [
            [] if name == NOBODY else [edge - start for edge in name]
            for name in (speaker, *hearers)
        ]
        add("turns", start, end - start, names[0], names[1:])
    for start, end, transfer, charset in layout.parts:
        add("parts", start, end - start, transfer, charset)
    if starts:
        parts[0]["format"] = format
    for offset, part in parts.items():
        doc_data.user_data(doc)[doc_data.key_at(offset)] = {"v": doc_data.VERSION, LAYOUT: part}


def layout_of(doc: Doc) -> Layout | None:
    """None for a Doc that no layout stage has seen, as from `nlp(text)`."""
    if not doc.user_data:
        return None
    state, cached = doc_data.state_of(doc), _layouts.get(doc)
    if cached is None or cached[0] != state:
        try:
            cached = _layouts[doc] = state, _read(doc)
        except (AttributeError, KeyError, TypeError) as error:
            raise doc_data.damage_error() from error
    return cached[1]


def format_of(doc: Doc) -> str | None:
    """How to read its text again. None for `nlp(text)`, and for Docs joined from several."""
    if layout_of(doc) is None:
        return None
    parts = (entry.get(LAYOUT, {}) for _, entry in doc_data.entries_of(doc) if entry)
    formats = {part["format"] for part in parts if "format" in part}
    return formats.pop() if len(formats) == 1 else None


def _read(doc: Doc) -> Layout | None:
    entries = [
        pair for pair in doc_data.entries_of(doc) if type(pair[1]) is dict and LAYOUT in pair[1]
    ]
    if not entries:
        return None
    doc_data.check_version(max(entry["v"] for _, entry in entries))
    source, blocks, turns, parts = doc.text, [], [], []
    marks: list[Mark] = []
    for offset, entry in sorted(entries, key=lambda pair: pair[0]):
        for distance, text, kind, reading in _rows(entry, "marks"):
            # A slice keeps the entries of the tokens outside it, so the text must still be there.
            start = offset + distance
            if start >= (marks[-1].end if marks else 0) and source.startswith(text, start):
                marks.append(Mark(start, start + len(text), kind, reading))
        for distance, length, kind, syntax in _rows(entry, "blocks"):
            blocks.append(Block(offset + distance, offset + distance + length, kind, syntax))
        for distance, length, speaker, hearers in _rows(entry, "turns"):
            start = offset + distance
            names = [_name(start, name, len(source)) for name in (speaker, *hearers)]
            turns.append(Turn(start, start + length, names[0], tuple(names[1:])))
        for distance, length, transfer, charset in _rows(entry, "parts"):
            parts.append(Part(offset + distance, offset + distance + length, transfer, charset))
    return Layout(source, marks, blocks, turns, parts)


def _name(turn: int, distances: list[int], length: int) -> Range:
    """A slice may have lost it."""
    start, end = (turn + distance for distance in distances or (0, 0))
    return (start, end) if 0 <= start < end <= length else NOBODY


def _rows(entry: Entry, name: str) -> list[list]:
    rows = entry[LAYOUT].get(name, ())
    if any(len(row) != len(Mark._fields) for row in rows):
        raise doc_data.damage_error()
    return rows
