"""Parsing JSON, with errors that name the place and the fix."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..errors import PathcorefError
from .faults import ShapeError

_TOKEN = re.compile(r"[^\s,:]")  # in JSON that is known to be valid
_DECODER = json.JSONDecoder()


class Member(NamedTuple):
    name: str  # empty for an array's item
    start: int
    value_start: int
    end: int


def members_of(text: str, opening: int = 0) -> Iterator[Member]:
    """Where the fields or items stand, of the valid object or array that opens at this offset."""
    end, name = opening + 1, ""
    while text[start := next(_TOKEN.finditer(text, end)).start()] not in "}]":
        value_start = start
        if text[opening] == "{":
            name, end = _DECODER.raw_decode(text, start)
            value_start = next(_TOKEN.finditer(text, end)).start()
        _, end = _DECODER.raw_decode(text, value_start)
        yield Member(name, start, value_start, end)


def json_object(text: str, place: str) -> dict[str, Any]:
    fix = "Write one whole JSON object a line."
    with json_limits(place):
        try:
            row = json.loads(text)
        except json.JSONDecodeError as error:
            raise ShapeError(f"{place}: {describe_broken_json(error)}.", fix) from error
    if not isinstance(row, dict):
        raise ShapeError(f"{place}: {text.strip():.40} is not a JSON object.", fix)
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
