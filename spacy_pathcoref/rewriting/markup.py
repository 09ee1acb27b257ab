"""Carries an edit of the prose over to its source, or refuses one that could damage that."""

import re
from dataclasses import replace
from functools import cached_property
from html import escape

from spacy.tokens import Span

from ..layout.code import code_copy, code_text
from ..layout.result import Block, BlockKind, Layout, Mark
from ..layout.transfer import can_hold
from ..layout.unformatted import ProtectedRegions
from .edits import Replacement, apply_replacements

# Code travels in a phrase as its offset between two surrogates, which no Doc can hold. So no
# change of case or spacing touches it.
_CARRIED_CODE = re.compile("\ud800(\\d+)\ud801")
_LOOSE_MARKUP = re.compile(r"[*<>`]|~~|\]\(|(?<!\w)_|_(?!\w)")
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<|~]|&(?=[#\w])|(?<![^\W_])_|_(?![^\W_])")
_SIGIL = re.compile(r"(?:[\\&<@$#%=]|[a-z]:)\Z")  # as in "$it" and "about:it"
_CALL_OR_ASSIGNMENT = re.compile(r"\(|\[\w+\][.(\[]| ?[-+*/]?=")
# Without these the words would say something else, as 10<sup>3</sup> is not 103.
_MEANINGFUL_MARKUP = re.compile(r"(?i)</?(?:sub|sup|img|math|svg|del|s|strike)\b|!\[|~~")
_OPENS = re.compile(r"(?i)(?:[*_]|<(?:em|i|b|strong|dfn)>)\Z")
_CLOSES = re.compile(r"(?i)[*_]|</(?:em|i|b|strong|dfn)>")
_REACH = 200  # characters


class Markup:
    """Of one Doc. Offsets count in the prose unless a name says otherwise."""

    def __init__(self, prose: str, layout: Layout | None) -> None:
        self._prose, self._layout = prose, layout or Layout(prose, [], [])

    @cached_property
    def _regions(self) -> ProtectedRegions:
        return ProtectedRegions(self._prose)

    @cached_property
    def _references(self) -> dict[int, str]:
        """The characters that the source only writes as references: its encoding may lack them."""
        written, source = set(self._layout.source), self._layout.source
        return {
            ord(character): source[mark.start : mark.end]
            if mark.reading == character and source[mark.end - 1] == ";"
            else f"&#{ord(character)};"
            for mark in self._layout.marks
            for character in mark.reading
            if not character.isascii() and character not in written
        }

    def _marks(self, start: int, end: int) -> list[Mark]:
        return list(self._layout.marks_in(*self._layout.source_range(start, end)))

    def has_code(self, start: int, end: int) -> bool:
        return any(mark.kind in ("code", "address") for mark in self._marks(start, end))

    def plain_words(self, start: int, end: int) -> str:
        """As a reader sees them: on one line, and any code without its delimiters."""
        layout = self._layout
        edits = [
            Replacement(
                *layout.prose_range(m.start, m.end), code_text(layout.source[m.start : m.end]), 1
            )
            for m in self._marks(start, end)
            if m.kind in ("code", "address")
        ]
        return " ".join(apply_replacements(self._prose[start:end], start, edits).split())

    def copying_edits(self, span: Span) -> list[Replacement] | None:
        """What keeps the phrase's code whole. None if it has markup that cannot be copied."""
        start, end = span.start_char, span.end_char
        marks, regions = self._marks(start, end), self._regions.overlapping(start, end)
        if any(map(self._cannot_be_copied, marks)):
            return None
        if not all(r.is_inline_code and start <= r.start and r.end <= end for r in regions):
            return None
        edges = [start, *(edge for r in regions for edge in (r.start, r.end)), end]
        outside_code = (self._prose[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        if self._syntax_at(start) == "text" and any(map(_LOOSE_MARKUP.search, outside_code)):
            return None
        return [
            *(Replacement(r.start, r.end, self._prose[r.start : r.end], 1.0) for r in regions),
            *(
                Replacement(*self._layout.prose_range(m.start, m.end), f"\ud800{m.start}\ud801", 1)
                for m in marks
                if m.kind == "code"
            ),
        ]

    def _cannot_be_copied(self, mark: Mark) -> bool:
        if mark.kind == "markup":
            return bool(_MEANINGFUL_MARKUP.search(self._layout.source, mark.start, mark.end))
        return mark.kind == "address"

    def block_at(self, offset: int) -> Block | None:
        return self._layout.block_at(self._layout.source_range(offset, offset + 1)[0])

    def kind_at(self, offset: int) -> BlockKind:
        """What lies in no block counts as a paragraph."""
        block = self.block_at(offset)
        return block.kind if block else "paragraph"

    def is_typed_item(self, offset: int) -> bool:
        """Whether it is in a chat message's list."""
        return (self.kind_at(offset), self._syntax_at(offset)) == ("item", "text")

    def code_around(self, start: int, end: int) -> str | None:
        """With its backticks, if these characters lie in code that is part of the prose."""
        for region in self._regions.overlapping(start, end):
            if region.is_inline_code and region.start <= start and end <= region.end:
                return self._prose[region.start : region.end]
        return None

    def _syntax_at(self, offset: int) -> str:
        block = self.block_at(offset)
        return block.syntax if block else "text"

    def is_set_apart(self, start: int, end: int) -> bool:
        """Whether markup opens just before the words and closes just after, as italics do."""
        start, end = self._layout.source_range(start, end)
        source = self._layout.source
        return bool(_OPENS.search(source, max(start - 9, 0), start) and _CLOSES.match(source, end))

    def in_source(self, edit: Replacement) -> Replacement | None:
        start, end = edit.start_char, edit.end_char
        if self._regions.overlapping(start, end) or self._is_in_notation(start, end):
            return None
        if any(mark.kind != "spelling" for mark in self._marks(start, end)):
            return None
        source_start, source_end = self._layout.source_range(start, end)
        block = self._layout.block_at(source_start)
        if block is None or block.syntax == "text":
            # A slice may have lost its block, and with it the way to escape.
            special = "\ud800" in edit.text or re.search(r"[\\*_\[\]<|~&]", edit.text)
            if special and block is None and self._layout.marks:
                return None
            text: str | None = edit.text
        elif block.syntax == "markdown" and self._would_change_markdown(edit, block):
            return None
        else:
            text = self._written(edit.text, block)
        if text is None or "\ud800" in text:
            return None
        if (part := self._layout.part_at(source_start)) and not can_hold(part, text):
            return None
        return replace(edit, start_char=source_start, end_char=source_end, text=text)

    def _is_in_notation(self, start: int, end: int) -> bool:
        before = self._prose[max(start - 2, 0) : start]
        return bool(_SIGIL.search(before) or _CALL_OR_ASSIGNMENT.match(self._prose, end))

    def _would_change_markdown(self, edit: Replacement, block: Block) -> bool:
        start, end, prose = edit.start_char, edit.end_char, self._prose
        block_start, block_end = self._layout.prose_range(block.start, block.end)
        before = prose[max(start - _REACH, block_start) : start]
        has_backtick = "\ud800" in edit.text or "`" in edit.text
        return (
            block.kind == "heading"  # links find it by its words
            or before.rfind("[") > before.rfind("]")  # it may become a link's label
            or (edit.text.isdigit() and prose.startswith((".", ")"), end))  # a list's number
            or (has_backtick and prose.find("`", block_start, block_end) >= 0)  # they would pair up
        )

    def _written(self, text: str, block: Block) -> str | None:
        parts = []
        for number, part in enumerate(_CARRIED_CODE.split(text)):
            if number % 2 == 0:
                parts.append(self._escaped(part, block))
            elif (code := self._code(int(part), block)) is not None:
                parts.append(code)
            else:
                return None
        return "".join(parts)

    def _escaped(self, words: str, block: Block) -> str:
        if block.syntax == "html":
            return escape(words, quote=False).translate(self._references)
        return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", words).translate(self._references)

    def _code(self, source_start: int, block: Block) -> str | None:
        (mark,) = self._layout.marks_in(source_start, source_start + 1)
        code, home = self._layout.source[mark.start : mark.end], self._layout.block_at(mark.start)
        if home is None or home.syntax != block.syntax:
            return None
        # A table reads a bar in its own way, and a quotation's next line opens with its mark.
        if block.syntax == "markdown" and re.search(r"\||[\r\n]\s*>", code):
            return None
        return code_copy(code)
