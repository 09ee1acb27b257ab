"""The files of `pathcoref resolve`, checked before the pipeline is loaded."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import accumulate
from pathlib import Path
from typing import IO, Any, NamedTuple, TextIO

from ..components import long_texts
from ..errors import PathcorefError
from ..files.decoding import read_lines
from ..files.paths import open_bytes, source_name
from ..files.texts import STDIN, format_of, list_files

_MOST_BYTES_A_CHARACTER = 4


class Input(NamedTuple):
    source: Path | str  # a file, or STDIN
    format: str


def find_inputs(paths: list[str], input_format: str | None, encoding: str | None) -> list[Input]:
    """In the order given, each file once."""
    sources: list[Path | str] = []
    for path in paths or [STDIN]:
        try:
            sources += [STDIN] if path == STDIN else list_files([path])
        except OSError as error:
            raise PathcorefError(f"{path}: {error.strerror}. Check the path.") from error
    inputs = [Input(source, input_format or format_of(source)) for source in dict.fromkeys(sources)]
    for source, kind in inputs:
        # Opening a pipe to check it would use it up.
        if isinstance(source, Path) and (source.is_file() or not source.exists()):
            with open_bytes(source):
                pass
            if kind == "text":
                _check_size(source, encoding)
    return inputs


def _check_size(path: Path, encoding: str | None) -> None:
    n_bytes = path.stat().st_size
    long_texts.check_length(n_bytes // _MOST_BYTES_A_CHARACTER - 1, str(path))
    if n_bytes > long_texts.MAX_LENGTH:
        for n_characters in accumulate(map(len, read_lines(path, encoding))):
            long_texts.check_length(n_characters, str(path))


def check_output(path: Path | None, inputs: list[Input]) -> None:
    """The output must be writable, and not an input under any name."""
    if written := _identity(path or sys.stdout):
        for source, _ in inputs:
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
def open_output(path: Path | None) -> Iterator[TextIO]:
    """Written in place, so that what is finished outlasts even a killed run."""
    try:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        with (
            path.open("w", encoding="utf-8", errors="backslashreplace", newline="")
            if path
            else nullcontext(sys.stdout)
        ) as output:
            yield output
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _unwritable(path or "Standard output", error.strerror) from error


def _unwritable(name: Path | str, cause: str | None) -> PathcorefError:
    return PathcorefError(
        f"{name}: cannot be written ({cause}). "
        "Give --output a file in a writable folder with free space."
    )
