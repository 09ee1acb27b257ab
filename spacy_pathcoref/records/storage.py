"""Results as plain data in `Token._.coref_data`.

An entry has its version `v`, and any of these parts. Version 1 lacks those marked with a star.

pronoun: text, kind, confidence, antecedent, referent, members, candidates
one: text, use, confidence, uses (the classifier's), antecedent, head, candidates
mentions: for each that starts here: text, first (of its entity), rank (the highest is `main`),
    gender, label, confidence*, name*, alias* (a name's own), alone* (it is in no chain)
quote*: text (the opening mark), end (the last token), confidence, speaker, addressee
layout*: see `layout.stored`

A pointer is [characters from the token that holds it, text]. Relative offsets survive
`Doc.from_docs` and slicing, and the text shows whether a pointer still leads where it did. Only a
slice joined to other text with the very same words at that distance could mislead it.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Span

from .. import doc_data
from ..doc_data import LAYOUT, VERSION, entries_of, key_at, state_of, user_data
from ..doc_data import Entry as Entry
from ..layout.prose import prose_doc
from ..layout.stored import layout_of
from .translation import Translation

Pointer = Sequence[Any]

_REQUIRED = {
    "pronoun": {"text", "kind", "confidence"},
    "one": {"text", "use", "confidence"},
    "mentions": {"text", "first", "rank", "gender", "label"},
    "quote": {"text", "end", "confidence"},
}


def stored_part(doc: Doc, offset: int, part: str) -> Entry | None:
    """The offset and the part's pointers count in the prose, as those of `Tokens` do."""
    layout = layout_of(doc)
    if layout is None or not layout.marks:
        return (user_data(doc).get(key_at(offset)) or {}).get(part)
    offset = layout.source_range(offset, offset + 1)[0]
    stored = (user_data(doc).get(key_at(offset)) or {}).get(part)
    return stored and Translation.to_prose(layout).entry(offset, stored)


def write(doc: Doc, parts: Iterable[str], entries: Mapping[int, Entry]) -> None:
    """Replace these parts of the Doc's results. `entries` are by their tokens' offsets.

    Offsets and pointers count in the prose, as those of `Tokens` do, and are stored for the source.
    """
    if (layout := layout_of(doc)) is not None and layout.marks:
        move = Translation.to_source(layout)
        entries = {move.offset(at): move.entry(at, entry) for at, entry in entries.items()}
    data, replaced = user_data(doc), set(parts)
    for offset, old in list(entries_of(doc)):
        rest = {name: value for name, value in (old or {}).items() if name not in replaced}
        if rest.keys() - {"v"}:
            data[key_at(offset)] = rest
        else:
            del data[key_at(offset)]
    for offset, entry in entries.items():
        key = key_at(offset)
        data[key] = {**(data.get(key) or {}), "v": VERSION, **entry}
    _indexes.pop(doc, None)


def prose_with_records(doc: Doc) -> Doc:
    """The Doc's prose with its records; the Doc itself if it is all prose."""
    layout = layout_of(doc)
    if layout is None or not layout.marks:
        return doc
    prose, move = prose_doc(doc, layout), Translation.to_prose(layout)
    for offset, entry in index_of(doc).entries.items():
        if 0 <= offset < len(layout.source) and entry.keys() - {"v", LAYOUT}:
            user_data(prose)[key_at(move.offset(offset))] = move.entry(offset, entry)
    return prose


def _is_whole(entry: Entry) -> bool:
    parts = [("mentions", mention) for mention in entry.get("mentions", ())]
    parts += [(part, entry[part]) for part in ("pronoun", "one", "quote") if part in entry]
    return all(_REQUIRED[part] <= stored.keys() for part, stored in parts)


def _check(entries: Collection[Entry]) -> None:
    try:
        newest = max((entry["v"] for entry in entries), default=0)
        damaged = newest <= VERSION and not all(map(_is_whole, entries))
    except (KeyError, TypeError, AttributeError):
        damaged = True
    if damaged:
        raise doc_data.damage_error()
    doc_data.check_version(newest)


class Index:
    """A Doc's entries. It holds no reference to the Doc, so that the cache lets the Doc go."""

    def __init__(self, doc: Doc) -> None:
        self.entries: dict[int, Entry] = dict(sorted(pair for pair in entries_of(doc) if pair[1]))
        self.text = doc.text if self.entries else ""
        self.state = state_of(doc)
        self._tokens: Any = doc.to_array([IDX, LENGTH])
        _check(self.entries.values())

    @cached_property
    def _token_edges(self) -> set[int]:
        return set(self._tokens.cumsum(axis=1).ravel().tolist())

    def _splits_word(self, offset: int) -> bool:
        around = self.text[offset - 1 : offset + 1]
        return len(around) == 2 and around.isalnum() and offset not in self._token_edges

    def holds(self, offset: int, text: str) -> bool:
        """In a slice joined to other text, "Ann" must not be found in "Annabel"."""
        if offset < 0 or not self.text.startswith(text, offset):
            return False
        return not (self._splits_word(offset) or self._splits_word(offset + len(text)))

    def span(self, doc: Doc, origin: int, pointer: Pointer | None) -> Span | None:
        """None if the pointer leads out of a slice."""
        if not pointer or not self.holds(start := origin + pointer[0], pointer[1]):
            return None
        return doc.char_span(start, start + len(pointer[1]), alignment_mode="expand")

    @cached_property
    def _by_first(self) -> dict[tuple[int, str], list[tuple[int, Entry]]]:
        """Each entity's mentions with their offsets, in text order; those alone come last."""
        by_first: dict[tuple[int, str], list[tuple[int, Entry]]] = {}
        for offset, entry in self.entries.items():
            for mention in entry.get("mentions", ()):
                if self.holds(offset, mention["text"]):
                    distance, text = mention["first"]
                    by_first.setdefault((offset + distance, text), []).append((offset, mention))
        return dict(sorted(by_first.items(), key=lambda item: "alone" in item[1][0][1]))

    @cached_property
    def entities(self) -> list[list[tuple[int, Entry]]]:
        return list(self._by_first.values())

    @cached_property
    def n_chains(self) -> int:
        return sum("alone" not in mentions[0][1] for mentions in self.entities)

    @cached_property
    def _numbers(self) -> dict[tuple[int, str], int]:
        return {first: number for number, first in enumerate(self._by_first)}

    def entity_at(self, origin: int, first: Pointer | None) -> int | None:
        """By a pointer to its first mention. A slice need only have one of the others."""
        return self._numbers.get((origin + first[0], first[1])) if first else None

    @cached_property
    def entity_ids(self) -> dict[tuple[int, int], int]:
        """By a mention's start and end."""
        return {
            (offset, offset + len(mention["text"])): number
            for number, mentions in enumerate(self.entities)
            for offset, mention in mentions
        }

    @cached_property
    def chain_ids(self) -> dict[tuple[int, int], int]:
        return {bounds: n for bounds, n in self.entity_ids.items() if n < self.n_chains}

    @cached_property
    def entity_bounds(self) -> list[tuple[int, int]]:
        return sorted(self.entity_ids)

    @cached_property
    def bounds(self) -> list[tuple[int, int]]:
        return sorted(self.chain_ids)


_indexes: "WeakKeyDictionary[Doc, Index]" = WeakKeyDictionary()


def index_of(doc: Doc) -> Index:
    index = _indexes.get(doc)
    if index is None or index.state != state_of(doc):
        index = _indexes[doc] = Index(doc)
    return index
