"""Bytes to text and its lines, in one pass and in bounded memory."""

import codecs
import io
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import IO, Any, NamedTuple

import chardet

from ..errors import PathcorefError
from .foreign import refuse_foreign
from .json_parsing import json_object
from .paths import Source, open_bytes, source_name

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
BLOCK_BYTES = 1 << 16
DETECTED_BYTES = 10_000_000  # not all, because a corpus may be larger than the memory

_BYTE_ORDER_MARK = "\ufeff"
_MARKED_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")  # NUL, and the bytes that "surrogateescape" kept
_log = logging.getLogger(__name__)
_ENCODING_FIX = "save the file as UTF-8 text, or name its encoding with --encoding."
_GUESS_FIX = "If its characters come out wrong, save it as UTF-8."


class Charset(NamedTuple):
    """How to write a text as the bytes that it was read from."""

    encoding: str = "utf-8"
    byte_order_mark: str = ""


OnCharset = Callable[[Charset], object]


def read_blocks(
    source: Source, encoding: str | None = None, on_charset: OnCharset | None = None
) -> Iterator[str]:
    """The text without a byte order mark, cut anywhere but inside a CRLF.

    Stray bytes stay in it for `check_text`, so that they cost a table only their own row.
    """
    name, line = source_name(source), 1
    with open_bytes(source) as stream:
        try:
            blocks = _decode(stream, encoding, name, on_charset)
            for number, block in enumerate(filter(None, blocks)):
                yield block if number else block.removeprefix(_BYTE_ORDER_MARK)
                line += count_line_ends(block)
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            raise _stray_byte(error.object[error.start], name, line) from error
        except UnicodeError as error:
            raise PathcorefError(f"{name}: {error}. Either {_ENCODING_FIX}") from error


def check_text(text: str, name: str, first_line: int = 1) -> str:
    """The text, unless it holds a NUL or a byte that could not be decoded."""
    if stray := _NOT_TEXT.search(text):
        line = first_line + count_line_ends(text[: stray.start()])
        raise _stray_byte(ord(stray[0]) & 0xFF, name, line)
    return text


def count_line_ends(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def split_lines(blocks: Iterable[str], name: str, longest: int | None = None) -> Iterator[str]:
    """Each line with its own end (LF, CRLF or CR)."""
    parts: list[str] = []
    number, length = 1, 0
    for block in blocks:
        for part in io.StringIO(block, newline=""):
            parts.append(part)
            length += len(part)
            if longest and length > longest:
                raise too_long(f"{name}:{number}", longest)
            if part.endswith(("\n", "\r")):
                line, parts, number, length = "".join(parts), [], number + 1, 0
                yield line
    if parts:
        yield "".join(parts)


def too_long(place: str, longest: int) -> PathcorefError:
    return PathcorefError(
        f"{place}: longer than the limit of {longest:,} characters for one row. "
        "Split it into several."
    )


def read_lines(source: Source, encoding: str | None = None) -> Iterator[str]:
    """Each line with its own end, checked."""
    name = source_name(source)
    for number, line in enumerate(split_lines(read_blocks(source, encoding), name), 1):
        yield check_text(line, name, number)


def numbered_lines(source: Source) -> Iterator[tuple[str, str]]:
    """Each line's place ("file:line") and its text without the line end."""
    for number, line in enumerate(read_lines(source), 1):
        yield f"{source_name(source)}:{number}", line.rstrip("\r\n")


def json_objects(lines: Iterable[str], name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """The line number and the object of each JSON line that is not blank."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield number, json_object(line, f"{name}:{number}")


def _stray_byte(byte: int, name: str, line: int) -> PathcorefError:
    return PathcorefError(
        f"{name}:{line}: byte {byte:#04x} cannot be read as text. Delete it, {_ENCODING_FIX}"
    )


def _decode(
    stream: IO[bytes], encoding: str | None, name: str, on_charset: OnCharset | None
) -> Iterator[str]:
    head = stream.read(DETECTED_BYTES if encoding is None else BLOCK_BYTES)
    refuse_foreign(head[:BLOCK_BYTES], name)
    if encoding is None:
        head += stream.readline(BLOCK_BYTES)  # to a line's end
        encoding = _detect(head, name)
    try:
        "".encode(encoding)  # unlike codecs.lookup, this refuses "zip" and "hex"
    except LookupError as error:
        raise PathcorefError(
            f"{name}: unknown encoding {encoding!r}. Use a name such as utf-8, utf-16 or cp1252."
        ) from error
    if on_charset:
        on_charset(_charset(encoding, head))
    characters = codecs.getincrementaldecoder(encoding)("surrogateescape")
    decoder = io.IncrementalNewlineDecoder(characters, translate=False)
    blocks = (iter(partial(part.read, BLOCK_BYTES), b"") for part in (io.BytesIO(head), stream))
    yield from map(decoder.decode, chain.from_iterable(blocks))
    yield decoder.decode(b"", final=True)


def _charset(encoding: str, head: bytes) -> Charset:
    """Python's own "utf-16" would write this machine's byte order, and not the file's."""
    family = codecs.lookup(encoding).name.removesuffix("-sig")
    for exact in _MARKED_ENCODINGS:
        if exact.startswith(family) and head.startswith(_BYTE_ORDER_MARK.encode(exact)):
            return Charset(exact, _BYTE_ORDER_MARK)
    return Charset(family)


def _detect(head: bytes, name: str) -> str:
    guess = chardet.detect(
        head, include_encodings=ENCODINGS, no_match_encoding=None, max_bytes=len(head) + 1
    )["encoding"]
    if guess == "Windows-1252":
        _refuse_mixed(head, name)
        _log.warning("%s: read as %s, which is a guess. %s", name, guess, _GUESS_FIX)
    # ASCII may turn into UTF-8 after the head, and `check_text` finds the place in a binary file.
    return "utf-8" if guess in ("ascii", None) else str(guess)


def _refuse_mixed(head: bytes, name: str) -> None:
    """One stray byte makes UTF-8 pass for Windows-1252, which would garble every other accent."""
    text = head.decode("utf-8", "surrogateescape")
    strays = _NOT_TEXT.findall(text)
    n_beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if strays and n_beyond_ascii >= 2 * len(strays):
        line = 1 + count_line_ends(text[: text.index(strays[0])])
        raise PathcorefError(
            f"{name}:{line}: byte {ord(strays[0]) & 0xFF:#04x} is not UTF-8, though other "
            "characters are. Delete it, or give --encoding utf-8 --on-error skip to pass its row."
        )
