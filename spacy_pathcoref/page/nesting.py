"""Marks on a text, which may nest or cross, as the tree that HTML needs."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

_BLANK_LINES = re.compile(r"(\r?\n(?:[ \t]*\r?\n)+)")
_WRAPPED_LENGTHS = range(45, 101)


@dataclass
class Element:
    """A mark, or one part of a mark that crosses the end of another."""

    mark: Any
    is_first: bool = True
    is_last: bool = True
    children: list["Element | str"] = field(default_factory=list)


def nest(text: str, marks: Iterable[Any]) -> list[Element | str]:
    """Marks have a `start` and an `end`. Of two with the same range, the earlier is the outer."""
    starting = defaultdict(list)
    positions = {0, len(text)}
    for mark in sorted(marks, key=lambda mark: -mark.end):
        starting[mark.start].append(mark)
        positions |= {mark.start, mark.end}
    root = Element(None)
    stack, previous = [root], 0
    for position in sorted(positions):
        if position > previous:
            stack[-1].children.append(text[previous:position])
        opening = [Element(mark) for mark in starting[position]]
        while any(element.mark.end == position for element in stack[1:]):
            closed = stack.pop()
            if closed.mark.end > position:
                closed.is_last = False
                opening.insert(0, Element(closed.mark, is_first=False))
        for element in sorted(opening, key=lambda element: -element.mark.end):
            stack[-1].children.append(element)
            stack.append(element)
        previous = position
    return root.children


@dataclass
class Paragraph:
    """A browser lays out each block apart, which keeps a whole book quick."""

    content: list[Element | str] = field(default_factory=list)
    gap: str = ""  # the blank lines after it

    @property
    def is_wrapped(self) -> bool:
        """Whether its line breaks only came from a fixed width."""
        *lines, _ = "".join(map(_text, self.content)).split("\n")
        return bool(lines) and all(len(line) in _WRAPPED_LENGTHS for line in lines)


def paragraphs(content: list[Element | str]) -> list[Paragraph]:
    found = [Paragraph()]
    for node in content:
        for number, piece in enumerate(
            _BLANK_LINES.split(node) if isinstance(node, str) else [node]
        ):
            if number % 2:
                found[-1].gap = str(piece)
                found.append(Paragraph())
            else:
                found[-1].content.append(piece)
    return found


def _text(node: Element | str) -> str:
    return node if isinstance(node, str) else "".join(map(_text, node.children))
