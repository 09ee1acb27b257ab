"""Code, tags and addresses that show in a text whatever its format is."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

_PREFIX = r"[ \t>]*+(?:(?:[-*+]|\d+[.)])[ \t]+)?"
_IN_PARAGRAPH = r"(?:(?!\n[ \t\r]*\n).)"
_OPENER = re.compile(
    rf"(?<![^\r\n]){_PREFIX}(?P<fence>`{{3,}}+(?![^\r\n]*`)|~{{3,}}+(?![^\r\n]*~))"
    r"|(?P<comment><!--)"
    r"|<(?P<element>(?i:code|kbd|pre|samp|script|style|textarea|tt))(?=[\s>])"
    # A backtick that opens a word is an old opening quotation mark, and closes nothing.
    rf"|(?<!`)(?P<code>(?P<ticks>`{{1,8}}+)(?!`){_IN_PARAGRAPH}{{1,2000}}?(?<!`)"
    r"(?!(?<=\s)`+\w)(?P=ticks)(?!`))"
    r"""|</?[A-Za-z][\w:.-]{0,80}+(?:\s(?:[^<>"']|"[^"]{0,4000}+"|'[^']{0,4000}+'){0,2000}+)?/?>"""
    r"|\]\((?:[^()\n]|\([^()\n]*\)){0,2000}+\)|\]\[[^][\n]*\]|\[[^][\n]*\]:"
    r"|\{\{[^{}]*\}\}|\{%[^{}]*%\}|\$\$[^$]+\$\$|<%[^%]*%>|(?<!\w):\w+:(?!\w)"
    r"|(?<![^\r\n])[ \t]*+(?:>>> |:::)[^\r\n]*"  # a Python prompt, a directive
    r"|(?<![\w.+-])(?:[A-Za-z][\w.+-]*+://|www\.|mailto:|[\w.+-]++@(?=\w))[^\s<>\"`]*[^\s<>\"`.,;:!?)]",
    re.DOTALL,
)


class Region(NamedTuple):
    start: int
    end: int
    is_inline_code: bool


class ProtectedRegions:
    def __init__(self, text: str) -> None:
        self._regions = list(_find(text))

    def overlapping(self, start: int, end: int) -> list[Region]:
        first = last = bisect_right(self._regions, start, key=lambda region: region.end)
        while last < len(self._regions) and self._regions[last].start < end:
            last += 1
        return self._regions[first:last]


def _find(text: str) -> Iterator[Region]:
    position = 0
    never_closed: set[str] = set()
    while match := _OPENER.search(text, position):
        position = match.end()
        if (closer := _closer(match)) and closer not in never_closed:
            if closed := re.compile(closer, re.IGNORECASE).search(text, position):
                position = closed.end()
            else:
                never_closed.add(closer)
        yield Region(match.start(), position, is_inline_code=bool(match["code"]))


def _closer(opener: re.Match[str]) -> str | None:
    if fence := opener["fence"]:
        closing = rf"(?<=[\r\n])[ \t>]*+{fence[0]}{{{len(fence)},}}+[ \t]*(?![^\r\n])"
        # A row of tildes with no partner is a rule, but an open fence of backticks runs on.
        return closing + (r"|\Z" if fence[0] == "`" else "")
    if opener["element"]:
        return rf"</{opener['element'].lower()}\s*>"
    return "-->" if opener["comment"] else None
