"""What the layout stage gives, and the way between offsets in a source and in its prose."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Literal, NamedTuple

Syntax = Literal["text", "markdown", "html"]
BlockKind = Literal["heading", "paragraph", "item", "cell", "quotation"]
MarkKind = Literal[
    "markup",  # no prose: tags, code blocks, front matter, what lies between blocks
    "code",  # inline code, read as one name and copied whole
    "address",  # read as one name, and never copied
    "label",  # read and copied, but never edited: the text of a link
    "spelling",  # prose that is written another way: `&amp;`, `\*`, a hyphen at a line's end
]


class Mark(NamedTuple):
    """A stretch of the source, and what the prose has in its place."""

    start: int
    end: int
    kind: MarkKind
    reading: str


class Block(NamedTuple):
    start: int
    end: int
    kind: BlockKind
    syntax: Syntax  # Markdown may hold blocks of HTML


Range = tuple[int, int]
NOBODY: Range = (0, 0)  # stands for a party who is not named


class Turn(NamedTuple):
    """What one party says or writes. The ranges are those of the parties' names."""

    start: int
    end: int
    speaker: Range
    hearers: tuple[Range, ...] = ()


class Part(NamedTuple):
    """A body of an e-mail, and how its characters are written."""

    start: int
    end: int
    transfer: str
    charset: str


class Layout:
    """All its lists are in order and point into the source. What has no mark is prose."""

    def __init__(
        self,
        source: str,
        marks: Sequence[Mark],
        blocks: Sequence[Block],
        turns: Sequence[Turn] = (),
        parts: Sequence[Part] = (),
    ) -> None:
        self.source, self.marks, self.blocks = source, marks, blocks
        self.turns, self.parts = turns, parts
        # Each list opens with an empty mark, so that every offset has one before it.
        self._starts = [0, *(mark.start for mark in marks)]
        self._ends = [0, *(mark.end for mark in marks)]
        self._prose_starts, self._prose_ends = [0], [0]
        pieces = []
        for mark, previous_end in zip(marks, self._ends, strict=False):
            pieces += [source[previous_end : mark.start], mark.reading]
            self._prose_starts.append(self._prose_ends[-1] + mark.start - previous_end)
            self._prose_ends.append(self._prose_starts[-1] + len(mark.reading))
        self.prose = "".join([*pieces, source[self._ends[-1] :]])

    def part_at(self, offset: int) -> Part | None:
        return next((part for part in self.parts if part.start <= offset < part.end), None)

    @property
    def has_markup(self) -> bool:
        return any(mark.kind == "markup" for mark in self.marks)

    def in_prose(self, offset: int) -> int:
        last = max(bisect_left(self._starts, offset) - 1, 0)
        return self._prose_ends[last] + max(offset - self._ends[last], 0)

    def prose_range(self, start: int, end: int) -> tuple[int, int]:
        return self.in_prose(start), self.in_prose(end)

    def source_range(self, start: int, end: int) -> tuple[int, int]:
        """For a range of the prose, without the markup at its edges."""
        passed = bisect_right(self._prose_ends, start) - 1
        if passed < len(self.marks) and self._prose_starts[passed + 1] < start:
            first = self._ends[passed + 1]  # the mark went to whatever has its reading's start
        else:
            first = self._ends[passed] + start - self._prose_ends[passed]
        begun = max(bisect_left(self._prose_starts, end) - 1, 0)
        return first, max(first, self._ends[begun] + max(end - self._prose_ends[begun], 0))

    def marks_in(self, start: int, end: int) -> Sequence[Mark]:
        """Those that overlap a range of the source."""
        return self.marks[
            bisect_right(self._ends, start) - 1 : bisect_left(self._starts, end, 1) - 1
        ]

    def block_at(self, offset: int) -> Block | None:
        position = bisect_right(self.blocks, offset, key=lambda block: block.start) - 1
        return (
            self.blocks[position] if position >= 0 and offset < self.blocks[position].end else None
        )
