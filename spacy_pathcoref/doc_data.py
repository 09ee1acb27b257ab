"""Where a Doc keeps our plain data, `Token._.coref_data`, and the version of that data."""

from collections.abc import Iterator
from typing import Any

from spacy.tokens import Doc

from .errors import PathcorefError

VERSION = 2
EXTENSION = "coref_data"
LAYOUT = "layout"  # the part of an entry that is stored before any component runs

Entry = dict[str, Any]


def user_data(doc: Doc) -> dict[Any, Any]:
    """spaCy types its keys as strings, but an extension's are tuples."""
    return doc.user_data


def key_at(offset: int) -> tuple[str, str, int, None]:
    return "._.", EXTENSION, offset, None


def entries_of(doc: Doc) -> Iterator[tuple[int, Entry]]:
    """With their tokens' offsets, in no order."""
    for key, entry in user_data(doc).items():
        if type(key) is tuple and len(key) == 4 and key[1] == EXTENSION and key[2] is not None:
            yield key[2], entry


def state_of(doc: Doc) -> tuple[int, int, int]:
    """It changes when what was cached for the Doc is out of date."""
    return len(doc), len(doc.user_data), id(doc.user_data)


def damage_error() -> PathcorefError:
    return PathcorefError(
        f"This Doc's results, in Token._.{EXTENSION}, are damaged or were not written by "
        "spacy-pathcoref. Run the pipeline on its text again."
    )


def check_version(version: int) -> None:
    if version > VERSION:
        raise PathcorefError(
            f"A newer release wrote this Doc's results: their version is {version}, and this "
            f"one reads up to {VERSION}. Upgrade spacy-pathcoref."
        )
