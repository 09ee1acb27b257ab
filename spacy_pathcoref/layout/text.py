"""The layout of plain text: words that a line's end broke, and dashes without spaces."""

import re
from collections.abc import Iterator

from ..word_sets import word_set
from .result import Block, Layout, Mark

_PARAGRAPH = re.compile(r"\S[^\r\n]*+(?:(?:\r\n?+|\n)[^\S\r\n]*+\S[^\r\n]*+)*+")
_BROKEN_WORD = re.compile(
    r"[-\u2010\xad](?<=[^\W_].)[ \t]*+(?:\r\n?+|\n)[ \t]*+(?=([^\W\d_]+)(-?))"
)
_LAST_WORD = re.compile(r"(-?)([^\W_]+)$")
_LONGEST_WORD = 40
_DASH = re.compile(r"-{2,}|—+")
_BEFORE_DASH = re.compile(r"[\w.,;:!?)\]]['\"’”]{0,2}$")
# A hyphen after or before one of these was most likely there before the line was broken.
_FIRST_PARTS = word_set(
    "all cross first full half high large long low non open real second self short small third "
    "two three four five well twenty thirty forty fifty sixty seventy eighty ninety"
)
_SECOND_PARTS = word_set(
    "based class driven free friendly known level like made old oriented owned party related "
    "scale specific term year"
)
_ENDINGS = word_set("ed en er ers est ing ish ly ness ment teen teenth ty")


def read_text(source: str) -> Layout:
    marks = sorted([*_broken_words(source), *_dashes(source)])
    blocks = [Block(*match.span(), "paragraph", "text") for match in _PARAGRAPH.finditer(source)]
    return Layout(source, marks, blocks)


def _broken_words(source: str) -> Iterator[Mark]:
    breaks = list(_BROKEN_WORD.finditer(source))
    words = set(re.findall(r"\w+(?:-\w+)*", source.lower())) if breaks else set()
    for match in breaks:
        start, second = match.start(), match[1]
        before = _LAST_WORD.search(source, max(start - _LONGEST_WORD, 0), start)
        if before is None or second in ("and", "or"):  # "pre- and post-war"
            continue
        in_compound = bool(before[1] or match[2])  # "mother-in-law"
        stays = source[start] != "\xad" and _keeps_hyphen(before[2], second, in_compound, words)
        yield Mark(start + stays, match.end(), "spelling", "")


def _keeps_hyphen(first: str, second: str, in_compound: bool, words: set[str]) -> bool:
    """How the text spells the word elsewhere counts most."""
    if (first + second).lower() in words:
        return False
    if f"{first}-{second}".lower() in words or not first.isalpha():
        return True
    if second in _ENDINGS:
        return False
    capital = second[0].isupper() != first.isupper()  # "Anglo-Saxon", "EU-wide"
    return capital or in_compound or first.lower() in _FIRST_PARTS or second in _SECOND_PARTS


def _dashes(source: str) -> Iterator[Mark]:
    """The tokenizer splits a dash off only between letters. An option, `--all`, stays whole."""
    for match in _DASH.finditer(source):
        start, end = match.span()
        if not _BEFORE_DASH.search(source, max(start - 3, 0), start):
            continue
        following = source[end : end + 1].strip()
        if source[start - 1].isalpha() and (following.isalpha() or not following):
            continue
        yield Mark(start, start, "spelling", " ")
        if following:
            yield Mark(end, end, "spelling", " ")
