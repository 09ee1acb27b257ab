"""Makes a Layout from the prose that a reader finds. Whatever it is not given is markup."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from .code import CodeNames
from .result import Block, BlockKind, Layout, Mark, MarkKind, Part, Syntax, Turn

BLOCK_BREAK = "\n\n"

_WORDS_OR_SPACE = re.compile(r"(\S+(?: \S+)*)|\s+")
_WORD_OR_SPACE = re.compile(r"\S+|\s+")
# No token begins inside one of these. A word before an apostrophe may be cut anywhere: "do|n't".
_PIECE_OF_TOKEN = re.compile(r"[^\W_]++(?!['’])|\S|\s+")


class Fragment:
    """Text that a parser took out of the source, perhaps in several pieces."""

    def __init__(self, text: str, starts: Sequence[int], origins: Sequence[int]) -> None:
        """Where each piece starts in the text, and in the source."""
        self.text, self._starts, self._origins = text, starts, origins

    def source_range(self, start: int, end: int) -> tuple[int, int]:
        return self._origin(start), self._origin(end - 1) + 1

    def _origin(self, offset: int) -> int:
        piece = max(bisect_right(self._starts, offset) - 1, 0)
        return self._origins[piece] + offset - self._starts[piece]


class LayoutBuilder:
    def __init__(self, source: str) -> None:
        self._source = source
        self._marks: list[Mark] = []
        self._blocks: list[Block] = []
        self._names = CodeNames()
        self._position = 0  # the end of the last prose
        self._gap = ""  # how the prose reads what has come since
        self._opening: tuple[BlockKind, Syntax] | None = ("paragraph", "text")
        self.n_open_quotations = 0
        self.depths: list[int] = []  # by block: how many quotations it is in
        self.parts: list[Part] = []

    def open_block(self, kind: BlockKind, syntax: Syntax) -> None:
        """It counts only if prose comes before the next one opens."""
        self._opening = (
            "quotation" if self.n_open_quotations and kind != "heading" else kind,
            syntax,
        )

    def add_space(self, *, breaks_line: bool = False) -> None:
        self._gap = "\n" if breaks_line else self._gap or " "

    def add_text(self, fragment: Fragment, start: int, end: int) -> None:
        for match in _WORDS_OR_SPACE.finditer(fragment.text, start, end):
            if not match[1]:
                self.add_space(breaks_line="\n" in match[0] or "\r" in match[0])
            elif self._source[slice(*fragment.source_range(*match.span()))] == match[1]:
                self.add_reading(fragment, *match.span(), "spelling", match[1])
            else:  # one mark for all of them would make them one token
                for piece in _PIECE_OF_TOKEN.finditer(fragment.text, *match.span()):
                    self.add_reading(fragment, *piece.span(), "spelling", piece[0])

    def add_words(self, fragment: Fragment, start: int, end: int, kind: MarkKind) -> None:
        for word in _WORD_OR_SPACE.finditer(fragment.text, start, end):
            self.add_reading(fragment, *word.span(), kind, word[0])

    def add_code(self, fragment: Fragment, start: int, end: int, kind: MarkKind = "code") -> None:
        self.add_reading(fragment, start, end, kind, self._names.name_for(fragment.text[start:end]))

    def add_reading(
        self, fragment: Fragment, start: int, end: int, kind: MarkKind, reading: str
    ) -> None:
        if not reading.strip():
            self.add_space()
            return
        start, end = fragment.source_range(start, end)
        if self._opening:
            self._gap = BLOCK_BREAK if self._blocks else ""
            self._blocks.append(Block(start, end, *self._opening))
            self.depths.append(self.n_open_quotations)
        self._mark(self._position, start, "markup", self._gap)
        self._mark(start, end, kind, reading)
        self._blocks[-1] = self._blocks[-1]._replace(end=end)
        self._position, self._gap, self._opening = end, "", None

    def _mark(self, start: int, end: int, kind: MarkKind, reading: str) -> None:
        if kind not in ("markup", "spelling") or self._source[start:end] != reading:
            self._marks.append(Mark(start, end, kind, reading))

    def finish(self, turns: Sequence[Turn] = ()) -> Layout:
        self._mark(self._position, len(self._source), "markup", "")
        return Layout(self._source, self._marks, self._blocks, turns, self.parts)
