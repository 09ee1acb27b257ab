"""Entries between a source's offsets, in which they are stored, and those of its prose."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..doc_data import LAYOUT, Entry
from ..layout.result import Layout
from ..layout.wording import code_by_name, with_code

_NOWHERE = "\0"


@dataclass(frozen=True)
class Translation:
    """It knows a pointer by its form, and `text` as that from the entry's own token on."""

    old_text: str
    new_text: str
    new_range: Callable[[int, int], tuple[int, int]]
    code: dict[str, str] = field(default_factory=dict)  # by the name invented for the parser

    @classmethod
    def to_source(cls, layout: Layout) -> "Translation":
        return cls(layout.prose, layout.source, layout.source_range, code_by_name(layout))

    @classmethod
    def to_prose(cls, layout: Layout) -> "Translation":
        return cls(layout.source, layout.prose, layout.prose_range)

    def offset(self, offset: int) -> int:
        return self.new_range(offset, offset + 1)[0]

    def entry(self, offset: int, entry: Entry) -> Entry:
        new_offset = self.offset(offset)

        def moved(value: Any) -> Any:
            if isinstance(value, dict):
                return {
                    name: member(name, inner) for name, inner in value.items() if name != LAYOUT
                }
            if not isinstance(value, list | tuple):
                return value
            if len(value) == 2 and type(value[0]) is int and isinstance(value[1], str):
                start, text = self._stretch(offset + value[0], value[1])
                return [start - new_offset, text]
            return list(map(moved, value))

        def member(name: str, value: Any) -> Any:
            if name in ("name", "alias") and value:
                return with_code(value, self.code)
            return self._stretch(offset, value)[1] if name == "text" else moved(value)

        return moved(entry)

    def _stretch(self, start: int, text: str) -> tuple[int, str]:
        if start < 0 or not self.old_text.startswith(text, start):  # it leads out of a slice
            return -abs(start), _NOWHERE + text
        start, end = self.new_range(start, start + len(text))
        return start, self.new_text[start:end]
