"""The output file of `pathcoref resolve`, checked before the pipeline is loaded."""

import io
import logging
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, TextIO

from ..errors import PathcorefError
from ..files.paths import ending, open_path, source_name
from ..files.texts import format_of
from .resolve_inputs import Input

_HTML_ENDINGS = (".html", ".htm")
_log = logging.getLogger(__name__)


def warn_of_ending(path: Path, inputs: list[Input]) -> None:
    """For a run without --format, whose output has the form of its input."""
    wanted = format_of(path)
    if ending(path) in _HTML_ENDINGS:
        fits = all(ending(Path(source)) in _HTML_ENDINGS for source, _ in inputs)
        fix = "For a page, give --format html."
    else:
        fits = wanted == "text" or all(kind == wanted != "docbin" for _, kind in inputs)
        fix = "For JSON, give --format json." if wanted == "jsonl" else "Give it another ending."
    if not fits:
        _log.warning("%s: will have the input's form, whatever its ending says. %s", path, fix)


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
        with open_text(path) if path else nullcontext(sys.stdout) as output:
            yield output
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _unwritable(path or "Standard output", error.strerror) from error


def open_text(path: Path) -> TextIO:
    """For writing, compressed if the ending says so."""
    return io.TextIOWrapper(open_path(path, "wb"), "utf-8", "backslashreplace", newline="")


def _unwritable(name: Path | str, cause: str | None) -> PathcorefError:
    return PathcorefError(
        f"{name}: cannot be written ({cause}). "
        "Give --output a file in a writable folder with free space."
    )
