"""Writes the edits of an e-mail's body in that body's transfer encoding."""

import re
from dataclasses import replace
from itertools import groupby

from ..layout.result import Layout, Part
from ..layout.transfer import (
    BASE64,
    LONGEST_LINE,
    QUOTED_PRINTABLE,
    as_base64,
    as_quoted_printable,
    decode,
)
from .edits import Replacement, apply_replacements

_LINE_END = re.compile(r"\r\n?|\n")
_UNIT = re.compile(r"=[0-9A-F]{2}|.")


def in_transfer_encodings(edits: list[Replacement], layout: Layout) -> list[Replacement]:
    """The edits are in order, and point into the source. Base64 can only be replaced whole."""
    written: list[Replacement] = []
    for part, group in groupby(edits, lambda edit: layout.part_at(edit.start_char)):
        if part is None or part.transfer not in (BASE64, QUOTED_PRINTABLE):
            written += group
            continue
        line_end = found[0] if (found := _LINE_END.search(layout.source)) else "\n"
        write = _in_base64 if part.transfer == BASE64 else _in_quoted_printable
        written += write(list(group), layout.source, part, line_end)
    return written


def _in_base64(
    edits: list[Replacement], source: str, part: Part, line_end: str
) -> list[Replacement]:
    is_whole = part.start >= 0 and part.end <= len(source)  # not so in a slice
    if not is_whole or (body := decode(source, part)) is None:
        return []
    decoded = [
        replace(e, start_char=body.offset_of(e.start_char), end_char=body.offset_of(e.end_char))
        for e in edits
    ]
    text = as_base64(apply_replacements(body.text, 0, decoded), part, line_end)
    return [Replacement(part.start, part.end, text, min(edit.confidence for edit in edits))]


def _in_quoted_printable(
    edits: list[Replacement], source: str, part: Part, line_end: str
) -> list[Replacement]:
    """Soft breaks keep each line within its limit."""
    written, column, position = [], 0, max(part.start, 0)
    for edit in edits:
        *passed, last = _LINE_END.split(source[position : edit.start_char])
        column = len(last) + (0 if passed else column)
        rest = _LINE_END.split(source[edit.end_char : edit.end_char + LONGEST_LINE])[0]
        text = ""
        for unit in _UNIT.findall(as_quoted_printable(edit.text, part)):
            if column + len(unit) >= LONGEST_LINE:
                text, column = f"{text}={line_end}", 0
            text, column = text + unit, column + len(unit)
        if column + len(rest) > LONGEST_LINE:
            text, column = f"{text}={line_end}", 0
        written.append(replace(edit, text=text))
        position = edit.end_char
    return written
