"""Text as the parser reads it best: straight quotes, unwrapped lines, pieces of bounded size."""

import re
from collections.abc import Iterator

import numpy as np

from ..layout.transcript import STOPS

PIECE_LENGTH = 50_000

_STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')
_ODD_SPACE = re.compile(r"[\s\ufeff]{2,}|[^\S ]|\ufeff")
_TURN = re.compile(r"[A-Z][\w.'-]*(?: [A-Z][\w.'-]*){0,3}:\s")
# The tokenizer takes quadratic time over a row of symbols, so it sees only a long run's two ends.
_RUN_END = 100
_LONG_RUN = re.compile(rf"(?<!\S)\S{{{_RUN_END}}}(\S+)\S{{{_RUN_END}}}")
_BREAKS = (re.compile(r"\n\n"), re.compile(r"[.!?]\"?\s(?=\"?[A-Z])"), re.compile(r"\s"))


def straighten(text: str) -> str:
    return text if text.isascii() else text.translate(_STRAIGHT)


def count_newlines(space: str) -> int:
    return len((space + ".").splitlines()) - 1


def tidy(text: str) -> tuple[str, np.ndarray]:
    """The text with regular quotes and spaces, and where each character and the end came from.

    A blank line is kept, and so is a line break before a `Name:` turn. Any other is a space.
    """
    text = straighten(text)
    position = len(text) - len(text.lstrip().lstrip("\ufeff").lstrip())
    end = max(len(text.rstrip()), position)
    parts, origins = [], []
    for gap in _ODD_SPACE.finditer(text, position, end):
        newlines = count_newlines(gap.group())
        turn = newlines and text[gap.start() - 1] in STOPS and _TURN.match(text, gap.end())
        space = "\n\n" if newlines > 1 else "\n" if turn else " "
        parts += [text[position : gap.start()], space]
        origins.append(np.arange(position, gap.start() + len(space)))
        position = gap.end()
    parts.append(text[position:end])
    origins.append(np.arange(position, end + 1))
    return _shorten_runs("".join(parts), np.concatenate(origins))


def _shorten_runs(text: str, origins: np.ndarray) -> tuple[str, np.ndarray]:
    cuts = [0, *(cut for run in _LONG_RUN.finditer(text) for cut in run.span(1)), len(origins)]
    kept = list(map(slice, cuts[::2], cuts[1::2]))
    return "".join(text[part] for part in kept), np.concatenate([origins[part] for part in kept])


def pieces(text: str, length: int = PIECE_LENGTH) -> Iterator[str]:
    """Cuts that join up to the text again, after a paragraph, else a sentence, else a word."""
    start = 0
    while len(text) - start > length:
        limit = start + length
        cuts = (
            [m.end() for m in cut.finditer(text, start + length // 2, limit)] for cut in _BREAKS
        )
        end = next((found[-1] for found in cuts if found), limit)
        yield text[start:end]
        start = end
    yield text[start:]
