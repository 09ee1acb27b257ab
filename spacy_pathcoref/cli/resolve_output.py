"""The output file of `pathcoref resolve`, checked before the pipeline is loaded."""

import io
import logging
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

from ..errors import PathcorefError
from ..files.decoding import Charset
from ..files.paths import open_path, source_name
from ..files.texts import format_of
from ..layout.formats import format_of_file
from .resolve_inputs import Input

_log = logging.getLogger(__name__)
_FIXES = {
    "jsonl": "For JSON, give --format json.",
    "conll": "Give --format conllu or --format conll2012.",
}


def warn_of_ending(path: Path, inputs: list[Input]) -> None:
    """For a run without --format, whose output has the form of its input."""
    wanted = format_of(path)
    if format_of_file(path) == "html":
        fits = all((found.format, found.layout) == ("text", "html") for found in inputs)
        fix = "For a page, give --format html."
    else:
        fits = wanted == "text" or all(found.format == wanted != "docbin" for found in inputs)
        fix = _FIXES.get(wanted, "Give it another ending.")
    if not fits:
        _log.warning("%s: will have the input's form, whatever its ending says. %s", path, fix)


def check_output(path: Path | None, inputs: list[Input]) -> None:
    """The output must be writable, and not an input under any name."""
    if written := _identity(path or sys.stdout):
        for source in (found.source for found in inputs):
            if _identity(source if isinstance(source, Path) else sys.stdin) == written:
                raise PathcorefError(
                    f"{path or 'Standard output'}: is also the input {source_name(source)}. "
                    "Write to another file, outside the input folders."
                )
    if path is None:
        return
    try:
        nearest = next(place for place in (path, *path.parents) if place.exists())
    except OSError as error:
        raise _unwritable(path, error.strerror) from error
    if nearest.is_dir() == (nearest == path):
        raise _unwritable(path, f"{nearest} is {'a' if nearest == path else 'not a'} folder")
    if not os.access(nearest, os.W_OK):
        raise _unwritable(path, "Permission denied")


def _identity(file: Path | IO[Any]) -> tuple[int, int] | None:
    """What all the names of a regular file share."""
    try:
        # Resolved first, because "new/../input.txt" leads to an input once "new" is made.
        status = file.resolve().stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except (OSError, ValueError, RuntimeError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


@contextmanager
def open_output(path: Path | None, charset: Charset) -> Iterator[TextIO]:
    """Written in place, so that what is finished outlasts even a killed run."""
    try:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        with open_text(path, charset) if path else _standard_output(charset) as output:
            yield output
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _unwritable(path or "Standard output", error.strerror) from error


def open_text(path: Path, charset: Charset) -> TextIO:
    """For writing, compressed if the ending says so."""
    return _encoding_into(open_path(path, "wb"), charset)


@contextmanager
def _standard_output(charset: Charset) -> Iterator[TextIO]:
    if charset == Charset() or sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        yield sys.stdout
        return
    output = _encoding_into(sys.stdout.buffer, charset)
    try:
        yield output
    finally:
        output.detach()  # or it would close the standard output


def _encoding_into(stream: IO[bytes], charset: Charset) -> io.TextIOWrapper:
    output = io.TextIOWrapper(stream, charset.encoding, "backslashreplace", newline="")
    output.write(charset.byte_order_mark)
    return output


def _unwritable(name: Path | str, cause: str | None) -> PathcorefError:
    return PathcorefError(
        f"{name}: cannot be written ({cause}). "
        "Give --output a file in a writable folder with free space."
    )
