"""A stretch of a source as a reader sees it: without its markup, and decoded."""

import re

from spacy.tokens import Doc

from .code import code_text
from .result import Layout
from .stored import layout_of


def code_by_name(layout: Layout) -> dict[str, str]:
    """By the names that were invented for the parser."""
    marks = (mark for mark in layout.marks if mark.kind in ("code", "address"))
    return {mark.reading: code_text(layout.source[mark.start : mark.end]) for mark in marks}


def with_code(prose: str, code: dict[str, str]) -> str:
    return re.sub(r"\w+", lambda word: code.get(word[0], word[0]), prose) if code else prose


class PlainWords:
    def __init__(self, doc: Doc) -> None:
        self._layout = layout_of(doc) or Layout(doc.text, [], [])
        self._code = code_by_name(self._layout)

    def __call__(self, start: int, end: int) -> str:
        start, end = self._layout.prose_range(start, end)
        return self.with_code(self._layout.prose[start:end])

    def with_code(self, prose: str) -> str:
        return with_code(prose, self._code)
