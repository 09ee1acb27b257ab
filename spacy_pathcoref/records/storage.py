"""Results as plain data in `Token._.coref_data`. docs/formats.md describes it.

A pointer is [characters from the token that holds it, text]. Relative offsets survive
`Doc.from_docs` and slicing, and the text shows whether a pointer still leads where it did.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Span

from ..errors import PathcorefError

VERSION = 1
EXTENSION = "coref_data"

Entry = dict[str, Any]
Pointer = Sequence[Any]

_REQUIRED = {
    "pronoun": {"text", "kind", "confidence"},
    "one": {"text", "use", "confidence"},
    "mentions": {"text", "first", "rank", "gender", "label"},
}


def _holds_entry(key: object) -> bool:
    return type(key) is tuple and len(key) == 4 and key[1] == EXTENSION and key[2] is not None


def _data(doc: Doc) -> dict[Any, Any]:
    """spaCy types its keys as strings, but an extension's are tuples."""
    return doc.user_data


def stored_part(doc: Doc, offset: int, part: str) -> Entry | None:
    return (_data(doc).get(("._.", EXTENSION, offset, None)) or {}).get(part)


def write(doc: Doc, parts: Iterable[str], entries: Mapping[int, Entry]) -> None:
    """Replace these parts of the Doc's results. `entries` are by their tokens' offsets."""
    data, replaced = _data(doc), set(parts)
    for key in [key for key in data if _holds_entry(key)]:
        rest = {name: value for name, value in (data[key] or {}).items() if name not in replaced}
        if rest.keys() - {"v"}:
            data[key] = rest
        else:
            del data[key]
    for offset, entry in entries.items():
        key = ("._.", EXTENSION, offset, None)
        data[key] = {**(data.get(key) or {}), "v": VERSION, **entry}
    _indexes.pop(doc, None)


def _is_whole(entry: Entry) -> bool:
    parts = [("mentions", mention) for mention in entry.get("mentions", ())]
    parts += [(part, entry[part]) for part in ("pronoun", "one") if part in entry]
    return all(_REQUIRED[part] <= stored.keys() for part, stored in parts)


def _check(entries: Collection[Entry]) -> None:
    try:
        newest = max((entry["v"] for entry in entries), default=0)
        damaged = newest <= VERSION and not all(map(_is_whole, entries))
    except (KeyError, TypeError, AttributeError):
        damaged = True
    if damaged:
        raise PathcorefError(
            f"This Doc's results, in Token._.{EXTENSION}, are damaged or were not written by "
            "spacy-pathcoref. Run the pipeline on its text again."
        )
    if newest > VERSION:
        raise PathcorefError(
            f"A newer release wrote this Doc's results: their version is {newest}, and this "
            f"one reads up to {VERSION}. Upgrade spacy-pathcoref."
        )


class Index:
    """A Doc's entries. It holds no reference to the Doc, so that the cache lets the Doc go."""

    def __init__(self, doc: Doc) -> None:
        found = [(key[2], entry) for key, entry in _data(doc).items() if _holds_entry(key)]
        self.entries: dict[int, Entry] = dict(sorted(pair for pair in found if pair[1]))
        self.text = doc.text if self.entries else ""
        self.state = _state(doc)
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
    def chains(self) -> list[list[tuple[int, Entry]]]:
        """Each chain's mentions with their offsets, in text order."""
        by_first: dict[tuple[int, str], list[tuple[int, Entry]]] = {}
        for offset, entry in self.entries.items():
            for mention in entry.get("mentions", ()):
                if self.holds(offset, mention["text"]):
                    distance, text = mention["first"]
                    by_first.setdefault((offset + distance, text), []).append((offset, mention))
        return list(by_first.values())

    @cached_property
    def chain_ids(self) -> dict[tuple[int, int], int]:
        """By a mention's start and end."""
        return {
            (offset, offset + len(mention["text"])): number
            for number, chain in enumerate(self.chains)
            for offset, mention in chain
        }

    @cached_property
    def bounds(self) -> list[tuple[int, int]]:
        return sorted(self.chain_ids)


_indexes: "WeakKeyDictionary[Doc, Index]" = WeakKeyDictionary()


def _state(doc: Doc) -> tuple[int, int, int]:
    return len(doc), len(doc.user_data), id(doc.user_data)


def index_of(doc: Doc) -> Index:
    index = _indexes.get(doc)
    if index is None or index.state != _state(doc):
        index = _indexes[doc] = Index(doc)
    return index
