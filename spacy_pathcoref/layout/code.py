"""Inline code: what it says, how it is copied, and the name that the parser reads in its place."""

import re
from collections import Counter
from html import unescape

_ATTRIBUTES = r"""(?:[^>"']|"[^"]*"|'[^']*')*+"""
_ELEMENT = re.compile(rf"<(\w+)({_ATTRIBUTES})>(.*)</[^>]*>", re.DOTALL)
_TAG = re.compile(rf"<{_ATTRIBUTES}>")
_CLASS = re.compile(r"""\sclass\s*=\s*(?:"[^"]*"|'[^']*'|[\w-]+)""", re.IGNORECASE)
_LONGEST_NAME = 24


def code_text(written: str) -> str:
    """Without its backticks, tags or angle brackets."""
    if element := _ELEMENT.fullmatch(written):
        return unescape(_TAG.sub("", element[3])).strip()
    return written[1:-1] if written.startswith("<") else written.strip("`").strip()


def code_copy(written: str) -> str:
    """On one line, and without the ids and links that an element may hold."""
    if element := _ELEMENT.fullmatch(written):
        # Only its class makes code of a span.
        kept = _CLASS.search(element[2]) if element[1].lower() != "code" else None
        opening = element[1] + (kept[0] if kept else "")
        written = f"<{opening}>{_TAG.sub('', element[3])}</{element[1]}>"
    return re.sub(r"(?:\r\n?|\n)\s*", " ", written)


class CodeNames:
    """Words that the parser takes for the names of single things: one for each distinct code."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._uses: Counter[str] = Counter()

    def name_for(self, written: str) -> str:
        code = code_text(written)
        if code not in self._names:
            words = re.findall(r"[A-Za-z][A-Za-z0-9]*", code[: 4 * _LONGEST_NAME]) or ["code"]
            stem = "".join(word.capitalize() for word in words)[:_LONGEST_NAME]
            n_before = self._uses[stem.lower()]
            self._uses[stem.lower()] += 1
            self._names[code] = f"{stem}{f'X{n_before}' if n_before else ''}Kit"
        return self._names[code]
