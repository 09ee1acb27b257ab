"""The layout of a chat message: plain text, with the light Markdown that assistants write."""

import re
from itertools import pairwise

from .builder import Fragment, LayoutBuilder
from .result import BlockKind, Layout

_LINE = re.compile(
    r"(?<![^\r\n])(?P<indent>[ \t]*+)(?:"
    r"(?P<fence>```|~~~)(?![^\r\n]*(?P=fence)).*?(?:[\r\n][ \t]*(?P=fence)[`~]*|\Z)"
    r"|(?:(?P<heading>#{1,6})[ \t]+)?(?:(?:(?P<bullet>[-*+•])|\**(?P<number>\d{1,3})[.)])[ \t]+)?"
    r"(?P<words>[^\r\n]*+))",
    re.DOTALL,
)
_NUMBER_IN_LINE = re.compile(r"(?<!\S)\(?(\d{1,2})[.)] +")
_CODE_OR_MARKUP = re.compile(
    r"(?P<code>`[^`]*`)|(?<![\w*])\*{1,3}(?=[^\s*])|(?<=[^\s*])\*{1,3}(?![\w*])"
    r"|\[(?=[^][]*\]\()|\]\([^()\s]*\)"
)
_ENTRY = re.compile(r"(?P<name>(\*{1,3})[^*\r\n]{1,80}\2|[^:`\r\n]{1,60}?(?= [-–—] |: ))[ :–—-]*")
_CODE_LINE = re.compile(r"[{}]\s*$|\);\s*$|[!=]==?\s|\+\+\w|\w\+\+;")
_WRAPPED = 60  # characters


def read_message(source: str) -> Layout:
    """Only the entries of the outermost list are items. Inline code stays in the prose."""
    builder, whole, previous = LayoutBuilder(source), Fragment(source, [0], [0]), ""
    lines = list(_LINE.finditer(source))
    marker = "number" if any(line["number"] for line in lines) else "bullet"
    outermost = min((len(line["indent"]) for line in lines if line[marker]), default=0)
    is_listing = False
    for line in lines:
        words = line["words"] or ""
        is_marked = line["bullet"] or line["number"] or line["heading"]
        is_indented = len(line["indent"].expandtabs(4)) >= 4 and not previous and not is_listing
        if not is_marked and (is_indented or _CODE_LINE.search(re.sub("`[^`]*`", "", words))):
            words = ""
        is_listing = bool(is_marked) or (is_listing and (not words or bool(line["indent"])))
        kind: BlockKind | None = None
        if is_marked or len(previous) < _WRAPPED or not words[:1].islower():
            kind = "heading" if line["heading"] else "paragraph"
            is_item = line[marker] and len(line["indent"]) == outermost
            kind = "item" if is_item else kind
            builder.open_block(kind, "text")
        builder.add_space()
        if words:
            _add_line(builder, whole, *line.span("words"), int(line["number"] or 0), kind == "item")
        previous = words
    return builder.finish()


def _add_line(
    builder: LayoutBuilder, whole: Fragment, start: int, end: int, opening: int, is_item: bool
) -> None:
    """A list may be numbered within one line. `opening` is the line's own number, or 0."""
    numbers: list[re.Match[str]] = []
    for found in _NUMBER_IN_LINE.finditer(whole.text, start, end):
        if int(found[1]) == opening + len(numbers) + 1:
            numbers.append(found)
    cuts = [edge for number in numbers for edge in number.span()]
    edges = [start, *(cuts if opening + len(numbers) > 1 else ()), end]
    for place, (first, last) in enumerate(list(pairwise(edges))[::2]):
        if place:
            builder.open_block("item", "text")
        # What is said of an entry is no part of its name.
        name = _ENTRY.match(whole.text, first, last) if place or is_item else None
        if name and whole.text[name.end() : last].strip("*. "):
            _add_words(builder, whole, first, name.end("name"))
            builder.open_block("paragraph", "text")
            first = name.end()
        _add_words(builder, whole, first, last)


def _add_words(builder: LayoutBuilder, whole: Fragment, start: int, end: int) -> None:
    is_paired = whole.text.count("*", start, end) > 1  # one alone is a footnote or a wildcard
    for mark in _CODE_OR_MARKUP.finditer(whole.text, start, end):
        if not mark["code"] and (is_paired or mark[0] != "*"):
            builder.add_text(whole, start, mark.start())
            start = mark.end()
    builder.add_text(whole, start, end)
