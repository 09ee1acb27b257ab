"""Bytes to text and its lines, in one pass and in bounded memory."""

import codecs
import io
import json
import logging
import re
import string
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import IO, Any

import chardet

from ..errors import PathcorefError
from .foreign import refuse_foreign
from .paths import Source, open_bytes, source_name

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
BLOCK_BYTES = 1 << 16
DETECTED_BYTES = 10_000_000  # not all, because a corpus may be larger than the memory

# ASCII that says nothing of the encoding but misleads chardet: "BMW" starts like a bitmap, and
# page breaks or a terminal's codes look binary.
_MISLEADING = string.ascii_uppercase.encode() + b"\a\b\v\f\x1a\x1b\x7f"
_MASK = bytes.maketrans(_MISLEADING, b"e" * len(_MISLEADING))
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")  # NUL, and the bytes that "surrogateescape" kept
_log = logging.getLogger(__name__)
_ENCODING_FIX = "save the file as UTF-8 text, or name its encoding with --encoding."
_GUESS_FIX = "If its characters come out wrong, mend that line or save it as UTF-8."


def read_blocks(source: Source, encoding: str | None = None) -> Iterator[str]:
    """The text without a byte order mark, cut anywhere but inside a CRLF.

    Stray bytes stay in it for `check_text`, so that they cost a table only their own row.
    """
    name, line = source_name(source), 1
    with open_bytes(source) as stream:
        try:
            for number, block in enumerate(filter(None, _decode(stream, encoding, name))):
                yield block if number else block.removeprefix("\ufeff")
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


def json_object(text: str, place: str) -> dict[str, Any]:
    fix = "Write one whole JSON object a line."
    with json_limits(place):
        try:
            row = json.loads(text)
        except json.JSONDecodeError as error:
            raise PathcorefError(f"{place}: {describe_broken_json(error)}. {fix}") from error
    if not isinstance(row, dict):
        raise PathcorefError(f"{place}: {text.strip():.40} is not a JSON object. {fix}")
    return row


def describe_broken_json(error: json.JSONDecodeError) -> str:
    found = error.doc[error.pos : error.pos + 20].splitlines()
    where = repr(found[0]) if found else "the end"
    return f"broken JSON ({error.msg.removesuffix(' at')} at {where})"


@contextmanager
def json_limits(place: str) -> Iterator[None]:
    """Names the valid JSON that Python will not read."""
    try:
        yield
    except RecursionError as error:
        raise PathcorefError(f"{place}: the JSON is nested too deeply. Flatten it.") from error
    except MemoryError as error:  # parsed, a row can take twenty times its length
        raise PathcorefError(f"{place}: the JSON does not fit in memory. Split it.") from error
    except PathcorefError:
        raise
    except ValueError as error:
        raise PathcorefError(f"{place}: a number has too many digits. Put it in quotes.") from error


def _stray_byte(byte: int, name: str, line: int) -> PathcorefError:
    return PathcorefError(
        f"{name}:{line}: byte {byte:#04x} cannot be read as text. Delete it, {_ENCODING_FIX}"
    )


def _decode(stream: IO[bytes], encoding: str | None, name: str) -> Iterator[str]:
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
    characters = codecs.getincrementaldecoder(encoding)("surrogateescape")
    decoder = io.IncrementalNewlineDecoder(characters, translate=False)
    blocks = (iter(partial(part.read, BLOCK_BYTES), b"") for part in (io.BytesIO(head), stream))
    yield from map(decoder.decode, chain.from_iterable(blocks))
    yield decoder.decode(b"", final=True)


def _detect(head: bytes, name: str) -> str:
    guess = chardet.detect(
        head.translate(_MASK),
        include_encodings=ENCODINGS,
        no_match_encoding="utf-8",
        max_bytes=len(head) + 1,
    )
    encoding = guess["encoding"] or "ascii"
    if encoding.lower().startswith("utf"):
        return encoding
    # One stray byte makes chardet say Windows-1252, which would garble every other accent.
    text = head.decode("utf-8", "surrogateescape")
    strays = _NOT_TEXT.findall(text)
    if encoding == "ascii" or len(text) - len(text.encode("ascii", "ignore")) >= 2 * len(strays):
        return "utf-8"
    line = 1 + count_line_ends(text[: text.index(strays[0])])
    _log.warning(
        "%s: read as %s, a guess, because line %d is not UTF-8. %s",
        name,
        encoding,
        line,
        _GUESS_FIX,
    )
    return encoding
