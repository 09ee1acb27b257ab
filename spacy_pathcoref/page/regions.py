"""The stretches of a source that are never edited."""

from typing import NamedTuple

from spacy.tokens import Doc

from ..layout.stored import format_of, layout_of
from ..layout.unformatted import ProtectedRegions

_REASONS = {
    "markup": "Left alone: markup, code or a header, which is not read",
    "code": "Left alone: code, which is read as a name",
    "address": "Left alone: an address",
    "label": "Left alone: read, but never edited",
}


class KeptRegion(NamedTuple):
    start: int
    end: int
    kind: str
    reason: str


def kept_regions(doc: Doc) -> list[KeptRegion]:
    text, layout = doc.text, layout_of(doc)
    if layout is None or format_of(doc) == "text":
        found = ProtectedRegions(text).overlapping(0, len(text))
        return [KeptRegion(r.start, r.end, "code", "Left alone: code or a tag") for r in found]
    return [
        KeptRegion(mark.start, mark.end, mark.kind, _REASONS[mark.kind])
        for mark in layout.marks
        if mark.kind in _REASONS and text[mark.start : mark.end].strip()
    ]
