"""The layout of HTML, also of that inside Markdown."""

import re
from functools import partial
from html import unescape
from html.parser import HTMLParser

from ..word_sets import word_set
from .builder import Fragment, LayoutBuilder
from .result import BlockKind, Layout, MarkKind

CODE_TAGS = frozenset({"code", "kbd", "samp", "tt", "var"})
HIDDEN_TAGS = word_set(
    "address iframe listing math nav noembed noframes plaintext pre script select style svg "
    "template textarea title xmp"
)
_INLINE_TAGS = word_set(
    "a abbr acronym b bdi bdo big cite data del dfn em font i img ins mark nobr q s small span "
    "strike strong sub sup time u wbr"
)
_VOID_TAGS = word_set("area base br col embed hr img input link meta source track wbr")
_BLOCK_KINDS: dict[str, BlockKind] = {
    **{f"h{level}": "heading" for level in range(1, 7)},
    **{"li": "item", "dt": "item", "dd": "item", "td": "cell", "th": "cell"},
}
# DocBook, Sphinx and their like set code apart by a class. The rest are no part of a sentence.
_CODE_CLASSES = frozenset({"command", "filename", "literal", "pre"})
_HIDDEN_CLASSES = word_set(
    "footnote-reference headerlink highlight literallayout math programlisting screen sig "
    "sourceCode"
)
_REFERENCE = re.compile(r"&(?:#[xX][0-9a-fA-F]{1,8}|#\d{1,8}|[A-Za-z][A-Za-z0-9]{0,31});?")
# HTMLParser holds text back after an ampersand, and raises on a section that it does not know.
_STUMBLING_BLOCK = re.compile(r"&|(?<=<!)\[(?!CDATA\[)")


def read_html(source: str) -> Layout:
    builder = LayoutBuilder(source)
    add_html(builder, Fragment(source, [0], [0]))
    return builder.finish()


def add_html(builder: LayoutBuilder, fragment: Fragment) -> None:
    builder.open_block("paragraph", "html")
    # The parser is never closed, so what follows an unfinished tag or comment stays markup.
    _Reader(builder, fragment).feed(_STUMBLING_BLOCK.sub("_", fragment.text))


class _Reader(HTMLParser):
    def __init__(self, builder: LayoutBuilder, fragment: Fragment) -> None:
        super().__init__()
        self._builder, self._fragment = builder, fragment
        self._line_starts = [0, *(m.end() for m in re.finditer("\n", fragment.text))]
        self._kind: BlockKind = "paragraph"
        # The outermost element that holds no prose, and how many of its name are open.
        self._skipped, self._depth = "", 0
        self._code_start: int | None = None
        self._in_link = False

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._depth:
            self._depth += tag == self._skipped
            return
        classes = (dict(attrs).get("class") or "").split()
        is_literal = ("translate", "no") in attrs or not _CODE_CLASSES.isdisjoint(classes)
        is_code = tag in CODE_TAGS or (tag in _INLINE_TAGS and is_literal)
        is_footnote = tag == "sup" and "reference" in classes
        is_aside = is_footnote or ("role", "navigation") in attrs
        is_hidden = tag in HIDDEN_TAGS or is_aside or not _HIDDEN_CLASSES.isdisjoint(classes)
        if not is_code:
            self._in_link |= tag == "a" and "href" in dict(attrs) and not is_hidden
            self._builder.n_open_quotations += tag == "blockquote" and not is_hidden
            self._pass_tag(tag, _BLOCK_KINDS.get(tag, self._kind))
        if tag not in _VOID_TAGS and (is_code or is_hidden):
            self._skipped, self._depth = tag, 1
            self._code_start = self._offset() if is_code else None

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if not self._depth:
            self._pass_tag(tag, self._kind)

    def handle_endtag(self, tag: str) -> None:
        if not self._depth:
            self._in_link &= tag != "a"
            if tag == "blockquote" and self._builder.n_open_quotations:
                self._builder.n_open_quotations -= 1
            self._pass_tag(tag, "paragraph" if tag in _BLOCK_KINDS else self._kind)
            return
        self._depth -= tag == self._skipped
        if not self._depth and self._code_start is not None:
            end = self._fragment.text.index(">", self._offset()) + 1
            self._builder.add_code(self._fragment, self._code_start, end)

    def _pass_tag(self, tag: str, kind: BlockKind) -> None:
        if tag == "br":
            self._builder.add_space(breaks_line=True)
        elif tag == "q":  # a browser shows its quotation marks
            start = self._offset()
            end = self._fragment.text.index(">", start) + 1
            self._builder.add_reading(self._fragment, start, end, "label", '"')
        elif tag not in _INLINE_TAGS and tag not in CODE_TAGS:
            self._kind = kind
            self._builder.open_block(kind, "html")

    def handle_data(self, data: str) -> None:
        if self._depth:
            return
        start = self._offset()
        kind: MarkKind = "label" if self._in_link else "spelling"
        add_escaped(self._builder, self._fragment, start, start + len(data), kind)


def add_escaped(
    builder: LayoutBuilder, fragment: Fragment, start: int, end: int, kind: MarkKind = "spelling"
) -> None:
    """Text that may have character references."""
    add = builder.add_text if kind == "spelling" else partial(builder.add_words, kind=kind)
    for match in _REFERENCE.finditer(fragment.text, start, end):
        add(fragment, start, match.start())
        if reading := unescape(match[0]).replace("\xad", ""):
            builder.add_reading(fragment, *match.span(), kind, reading)
        start = match.end()
    add(fragment, start, end)
