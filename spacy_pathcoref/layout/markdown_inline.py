"""The prose inside one block of Markdown.

markdown-it keeps no offsets there, so its rules are wrapped to note what each one consumed.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from .builder import Fragment, LayoutBuilder
from .html import CODE_TAGS, HIDDEN_TAGS

_Rule = Callable[[StateInline, bool], bool]
_RULES: dict[str, _Rule] = {
    "escape": rules_inline.escape,
    "backticks": rules_inline.backtick,
    "strikethrough": rules_inline.strikethrough.tokenize,
    "emphasis": rules_inline.emphasis.tokenize,
    "link": rules_inline.link,
    "image": rules_inline.image,
    "autolink": rules_inline.autolink,
    "html_inline": rules_inline.html_inline,
    "entity": rules_inline.entity,
}
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
# A task's box, an alert's kind and a footnote's number.
_OPENING_LABEL = re.compile(r"\[[ xX]\](?=\s)|\[![A-Za-z]+\]|\[\^[\w-]+\]:")


class _Consumed(NamedTuple):
    start: int
    end: int
    token: Token  # what a delimiter is, its token shows only after the whole block is parsed


class _Output(list[Token]):
    """A block's tokens. An image's text is parsed into a plain list, and so leaves no notes."""

    def __init__(self) -> None:
        self.consumed: list[_Consumed] = []


@cache
def markdown_parser() -> MarkdownIt:
    """`parse` gives blocks only."""
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.core.ruler.disable(["inline", "text_join"])
    parser.inline.ruler2.disable("fragments_join")
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    for name, rule in _RULES.items():
        parser.inline.ruler.at(name, _noting(name, rule))
    return parser


def _noting(name: str, rule: _Rule) -> _Rule:
    def noting_rule(state: StateInline, silent: bool) -> bool:
        start, n_tokens = state.pos, len(state.tokens)
        matched = rule(state, silent)
        if matched and isinstance(state.tokens, _Output) and len(state.tokens) > n_tokens:
            state.tokens.consumed += _consumed(name, state, start)
        return matched

    return noting_rule


def _consumed(rule: str, state: StateInline, start: int) -> Iterator[_Consumed]:
    end, last = state.pos, state.tokens[-1]
    if rule in ("emphasis", "strikethrough"):
        for token in reversed(state.tokens):
            yield _Consumed(end - len(token.content), end, token)
            if (end := end - len(token.content)) <= start:
                break
    elif rule == "link":
        text_end = state.md.helpers.parseLinkLabel(state, start, True)
        yield _Consumed(start, start + 1, Token("link_open", "", 0))
        yield _Consumed(text_end, end, last)
    else:
        yield _Consumed(start, end, last)


def add_inline(builder: LayoutBuilder, fragment: Fragment, references: dict[str, Any]) -> None:
    parser, output, text = markdown_parser(), _Output(), fragment.text
    parser.inline.parse(text, parser, references, output)
    opening = _OPENING_LABEL.match(text)
    position = opening.end() if opening else 0
    in_link = False

    def add_words(end: int) -> None:
        if in_link:
            builder.add_words(fragment, position, end, "label")
        else:
            builder.add_text(fragment, position, end)

    consumed = sorted(output.consumed, key=lambda part: part.start)
    for start, end, token in _with_whole_elements(consumed, len(text)):
        if start < position or (token.type == "text" and token.content):  # an unpaired delimiter
            continue
        add_words(start)
        if token.type in ("code_inline", "code_element"):
            builder.add_code(fragment, start, end)
        elif token.markup == "autolink":
            builder.add_code(fragment, start, end, "address")
        elif token.type == "text_special":
            builder.add_reading(
                fragment, start, end, "label" if in_link else "spelling", token.content
            )
        elif token.type == "hardbreak" or text[start:end].lower().startswith("<br"):
            builder.add_space(breaks_line=True)
        position = end
        if token.markup != "autolink" and (
            token.type.startswith("link_") or _tag_of(token) in ("a", "/a")
        ):
            in_link = token.type == "link_open" or _tag_of(token) == "a"
    add_words(len(text))


def _with_whole_elements(consumed: list[_Consumed], length: int) -> Iterator[_Consumed]:
    """Takes `<code>` or `<script>` together with all up to its end tag, else the block's end."""
    rest = iter(consumed)
    for first in rest:
        name = _tag_of(first.token)
        if name not in CODE_TAGS | HIDDEN_TAGS or first.token.content.endswith("/>"):
            yield first
        elif (last := next((c for c in rest if _tag_of(c.token) == f"/{name}"), None)) is None:
            yield first._replace(end=length)
        elif name in CODE_TAGS:
            yield _Consumed(first.start, last.end, Token("code_element", "", 0))
        else:
            yield first._replace(end=last.end)


def _tag_of(token: Token) -> str:
    tag = _TAG.match(token.content) if token.type == "html_inline" else None
    return tag[1] + tag[2].lower() if tag else ""
