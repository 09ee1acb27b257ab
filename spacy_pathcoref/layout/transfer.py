"""The transfer encodings of e-mail: a part's text with the place of each character, and back."""

import binascii
import codecs
import re
from base64 import encodebytes
from bisect import bisect_left
from collections.abc import Iterator

from .builder import Fragment
from .result import Part

BASE64, QUOTED_PRINTABLE = "base64", "quoted-printable"
LONGEST_LINE = 76

_QUOTED_BYTE = re.compile(r"(?P<soft>=[ \t]*(?:\r\n?|\n|\Z))|=(?P<hex>[0-9A-Fa-f]{2})|.", re.DOTALL)
_BASE64_DIGIT = re.compile(r"[A-Za-z0-9+/]")


class Decoded(Fragment):
    """Each character has its own range of the source. In base64 that is only roughly its own."""

    def __init__(self, text: str, starts: list[int], ends: list[int]) -> None:
        self.text, self._first, self._last = text, starts, ends

    def source_range(self, start: int, end: int) -> tuple[int, int]:
        return self._first[start], self._last[end - 1]

    def offset_of(self, source_offset: int) -> int:
        return bisect_left(self._first, source_offset)


def decode(source: str, part: Part) -> Decoded | None:
    """None if the part is not what its headers say, for then it could not be written back."""
    read = _base64_bytes if part.transfer == BASE64 else _quoted_bytes
    characters: list[str] = []
    starts, ends, pending = [], [], None
    try:
        decoder = codecs.getincrementaldecoder(part.charset)()
        for data, start, end in read(source, part):
            pending = start if pending is None else pending
            if text := decoder.decode(data):
                characters += text
                starts += [pending, *[end] * (len(text) - 1)]
                ends += [end] * len(text)
                pending = None
        decoder.decode(b"", final=True)
    except (LookupError, ValueError):
        return None
    return Decoded("".join(characters), starts, ends)


def _quoted_bytes(source: str, part: Part) -> Iterator[tuple[bytes, int, int]]:
    for unit in _QUOTED_BYTE.finditer(source, part.start, part.end):
        if not unit["soft"]:
            data = bytes.fromhex(unit["hex"]) if unit["hex"] else unit[0].encode(part.charset)
            yield data, *unit.span()


def _base64_bytes(source: str, part: Part) -> Iterator[tuple[bytes, int, int]]:
    digits = [digit.start() for digit in _BASE64_DIGIT.finditer(source, part.start, part.end)]
    data = binascii.a2b_base64("".join(source[part.start : part.end].split()), strict_mode=True)
    for number in range(len(data)):
        first, last = number * 4 // 3, (number + 1) * 4 // 3 - 1
        yield data[number : number + 1], digits[first], digits[last] + 1


def can_hold(part: Part, text: str) -> bool:
    try:
        text.encode(part.charset)
    except (LookupError, UnicodeError):
        return text.isascii()
    return True


def as_quoted_printable(text: str, part: Part) -> str:
    """On one line, however long."""
    characters = (binascii.b2a_qp(c.encode(part.charset)).decode() if c != " " else c for c in text)
    return "".join(characters).replace("=2E", ".")


def as_base64(text: str, part: Part, line_end: str) -> str:
    return encodebytes(text.encode(part.charset)).decode().rstrip().replace("\n", line_end)
