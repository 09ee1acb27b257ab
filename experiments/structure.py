"""A document's structure as a browser gets it, by another HTML parser than the product's."""

from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree, html
from markdown_it import MarkdownIt

_INLINE_CODE = ("code", "kbd", "samp", "tt", "var")
_CODE_CLASSES = {"command", "filename", "literal", "pre"}
_LITERAL = ("pre", "script", "style", "textarea", "title")


class Part(NamedTuple):
    tag: str
    depth: int
    attributes: tuple[tuple[str, str], ...]
    literal: str  # the text of code, a link or a comment
    is_inline_code: bool


def first_damage(source: str, resolved: str, format: str) -> str | None:
    """All must be as it was, except that inline code may have been copied."""
    before, after = _parts(source, format), _parts(resolved, format)
    code = {_words(part) for part in before if part.is_inline_code}
    position = 0
    for part in after:
        if before[position : position + 1] == [part]:
            position += 1
        elif not (part.is_inline_code and _words(part) in code):
            return f"new or changed: {part}"
    return f"lost: {before[position]}" if position < len(before) else None


def _words(part: Part) -> str:
    return " ".join(part.literal.split())


def _parts(source: str, format: str) -> list[Part]:
    if format == "markdown":
        source = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source)
    root = etree.fromstring(source.encode() or b" ", html.HTMLParser(encoding="utf-8"))
    return [] if root is None else list(_walk(root, 0))


def _walk(element: html.HtmlElement, depth: int) -> Iterator[Part]:
    if not isinstance(element.tag, str):
        yield Part("comment", depth, (), element.text or "", False)
        return
    by_class = element.tag in ("span", "strong") and not _CODE_CLASSES.isdisjoint(element.classes)
    is_code = element.tag in _INLINE_CODE or by_class
    is_literal = is_code or element.tag in _LITERAL
    literal = element.text_content() if is_literal or element.get("href") else ""
    yield Part(element.tag, depth, tuple(element.items()), literal, is_code)
    for child in () if is_literal else element:
        yield from _walk(child, depth + 1)
