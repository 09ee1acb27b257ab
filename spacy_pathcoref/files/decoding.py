"""Bytes to lines of text, in one pass and in bounded memory."""

import codecs
import io
import json
import logging
import string
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import IO, Any

import chardet

from ..errors import PathcorefError
from .paths import Source, open_bytes, source_name

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
BLOCK_BYTES = 1 << 16
DETECTED_BYTES = 10_000_000  # not all, because a corpus may be larger than the memory

# ASCII that says nothing of the encoding but misleads chardet: "BMW" starts like a bitmap, and
# page breaks or a terminal's codes look binary.
_MISLEADING = string.ascii_uppercase.encode() + b"\a\b\v\f\x1a\x1b\x7f"
_MASK = bytes.maketrans(_MISLEADING, b"e" * len(_MISLEADING))
_log = logging.getLogger(__name__)
_ENCODING_FIX = "Save it as UTF-8 text, or name its encoding with --encoding."
_GUESS_FIX = "If its characters come out wrong, save it as UTF-8."


def read_lines(source: Source, encoding: str | None = None) -> Iterator[str]:
    """Each line with its own end (LF, CRLF or CR), without a byte order mark."""
    name, n_lines, unfinished = source_name(source), 0, ""
    with open_bytes(source) as stream:
        try:
            for piece in _decode(stream, encoding, name):
                if "\0" in piece:
                    raise PathcorefError(f"{name}: is binary, not text. {_ENCODING_FIX}")
                if not n_lines and not unfinished:
                    piece = piece.removeprefix("\ufeff")
                # The last line waits for the next piece, which may hold the LF of its CRLF.
                *lines, unfinished = list(io.StringIO(unfinished + piece, newline="")) or [""]
                n_lines += len(lines)
                yield from lines
        except UnicodeDecodeError as error:
            line = n_lines + unfinished.count("\n") + error.object.count(b"\n", 0, error.start) + 1
            raise PathcorefError(
                f"{name}:{line}: byte {error.object[error.start]:#04x} cannot be decoded. "
                f"{_ENCODING_FIX}"
            ) from error
        except UnicodeError as error:
            raise PathcorefError(f"{name}: {error}. {_ENCODING_FIX}") from error
    if unfinished:
        yield unfinished


def numbered_lines(source: Source) -> Iterator[tuple[str, str]]:
    """Each line's place ("file:line") and its text without the line end."""
    for number, line in enumerate(read_lines(source), 1):
        yield f"{source_name(source)}:{number}", line.rstrip("\r\n")


def json_objects(lines: Iterable[str], name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """The line number and the object of each JSON line that is not blank."""
    fix = "Write one whole JSON object a line."
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except json.JSONDecodeError as error:
            raise PathcorefError(
                f"{name}:{number}: broken JSON ({error.msg}: character {error.pos + 1}). {fix}"
            ) from error
        if not isinstance(row, dict):
            raise PathcorefError(f"{name}:{number}: the line is not a JSON object. {fix}")
        yield number, row


def _decode(stream: IO[bytes], encoding: str | None, name: str) -> Iterator[str]:
    head = b""
    if encoding is None:
        head = stream.read(DETECTED_BYTES) + stream.readline(BLOCK_BYTES)  # to a line's end
        encoding = _detect(head, name)
    try:
        "".encode(encoding)  # unlike codecs.lookup, this refuses "zip" and "hex"
    except LookupError as error:
        raise PathcorefError(
            f"{name}: unknown encoding {encoding!r}. Use a name such as utf-8, utf-16 or cp1252."
        ) from error
    blocks = (iter(partial(part.read, BLOCK_BYTES), b"") for part in (io.BytesIO(head), stream))
    yield from codecs.iterdecode(chain.from_iterable(blocks), encoding)


def _detect(head: bytes, name: str) -> str:
    guess = chardet.detect(
        head.translate(_MASK), include_encodings=ENCODINGS, max_bytes=len(head) + 1
    )
    if guess["encoding"] is None:
        raise PathcorefError(f"{name}: is binary, not text. {_ENCODING_FIX}")
    encoding = "utf-8" if guess["encoding"] == "ascii" else guess["encoding"]
    if not encoding.lower().startswith("utf"):
        _log.warning("%s: read as %s, which is a guess. %s", name, encoding, _GUESS_FIX)
    return encoding
