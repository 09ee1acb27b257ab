"""The layout of Markdown: CommonMark, with tables, strikethrough and front matter."""

import re
from typing import Any

from markdown_it.token import Token

from .builder import Fragment, LayoutBuilder
from .html import add_html
from .markdown_inline import add_inline, markdown_parser
from .result import BlockKind, Layout

_LINE_END = re.compile(r"\r\n?|\n")
_FRONT_MATTER = re.compile(
    r"\ufeff?(?:(---|\+\+\+)[ \t]*(?:\r\n?+|\n)(?![\r\n])"
    r".*?(?<=[\r\n])(?:\1|\.\.\.)[ \t]*(?![^\r\n]))?",
    re.DOTALL,
)
_BLOCK_KINDS: dict[str, BlockKind] = {
    "heading_open": "heading",
    "th_open": "cell",
    "td_open": "cell",
}


def read_markdown(source: str) -> Layout:
    front_matter = _FRONT_MATTER.match(source)
    body = front_matter.end() if front_matter else 0
    builder, lines = LayoutBuilder(source), _Lines(source, body)
    references: dict[str, Any] = {}
    kind: BlockKind = "paragraph"
    n_open_items = 0
    for token in markdown_parser().parse(source[body:], references):
        if token.type == "html_block" and (fragment := lines.find(token, "paragraph")):
            add_html(builder, fragment)
        elif token.type == "inline" and (fragment := lines.find(token, kind)):
            builder.open_block(kind, "markdown")
            add_inline(builder, fragment, references)
        builder.n_open_quotations += token.nesting * (token.tag == "blockquote")
        n_open_items += token.nesting * (token.tag == "li")
        kind = _BLOCK_KINDS.get(token.type, "item" if n_open_items else "paragraph")
    return builder.finish()


class _Lines:
    """markdown-it gives a block's lines, and its content without the containers' prefixes."""

    def __init__(self, source: str, start: int) -> None:
        self._source = source.replace("\0", "\ufffd")
        self._starts = [start, *(m.end() for m in _LINE_END.finditer(source, start)), len(source)]
        self._found_up_to = start

    def find(self, token: Token, kind: BlockKind) -> Fragment | None:
        if not token.map or not token.content:
            return None
        starts, origins, offset = [], [], 0
        search = self._source.find if kind == "cell" else self._source.rfind
        for number, line in enumerate(token.content.removesuffix("\n").split("\n"), token.map[0]):
            # A table's parser takes the backslash from `\|`, and any parser may expand tabs.
            for piece in re.split(r"(?=\|)", line) if kind == "cell" else [line]:
                if words := piece.strip():
                    first = max(self._starts[number], self._found_up_to)
                    if (origin := search(words, first, self._starts[number + 1])) < 0:
                        return None
                    starts.append(offset + piece.index(words))
                    origins.append(origin)
                    self._found_up_to = origin + len(words)
                offset += len(piece)
            offset += 1
        return Fragment(token.content, starts, origins) if starts else None
