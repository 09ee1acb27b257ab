"""Running text from a corpus that only has tokens."""

import re
from collections.abc import Iterable

from .labels import Offsets

_JOINS_PREVIOUS = re.compile(r"[,.;:?!)”’]+|n['’]t|['’](?:s|ll|ve|m|d|re)", re.IGNORECASE)
_JOINS_NEXT = re.compile(r"[(“‘]+")


def detokenise(sentences: Iterable[list[str]]) -> tuple[str, list[list[Offsets]]]:
    """The text, and the offsets of each sentence's tokens in it."""
    pieces: list[str] = []
    offsets: list[list[Offsets]] = []
    length, joined, quoting = 0, True, False
    for tokens in sentences:
        offsets.append([])
        for token in tokens:
            # Straight quotes open and close by turns.
            quoting ^= token == '"'
            closes = _JOINS_PREVIOUS.fullmatch(token) or (token == '"' and not quoting)
            pieces.append(token if joined or closes else f" {token}")
            length += len(pieces[-1])
            offsets[-1].append((length - len(token), length))
            joined = bool(_JOINS_NEXT.fullmatch(token)) or (token == '"' and quoting)
    return "".join(pieces), offsets
