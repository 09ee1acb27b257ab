"""Users' texts in JSON: an object a line, an array of objects, or indented objects in a row."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from ..errors import PathcorefError
from .decoding import check_text, count_line_ends, split_lines, too_long
from .faults import ShapeError
from .json_parsing import describe_broken_json, json_limits, json_object, members_of
from .messages import MESSAGES, read_messages
from .rows import MAX_ROW_LENGTH, JsonRow, OnBadRow, Record

_NOT_LINES = re.compile(r'\s*(\[|\{[ \t]*[\r\n]|\{[^\r\n{}]*,[ \t]*[\r\n]\s*")')
_VISIBLE = re.compile(r"\S")
_LINE_BREAK = re.compile(r"[\r\n]\s*")  # never inside a string
_DECODER = json.JSONDecoder()
_FIX = "Mend the JSON there."


class _Value(NamedTuple):
    text: str
    line: int
    item: int | None = None  # its number in an array


def read_json_rows(
    blocks: Iterator[str], name: str, column: str, on_bad_row: OnBadRow, chats: bool
) -> Iterator[Record]:
    for value in _values(blocks, name):
        try:
            yield _record(value, name, column, chats)
        except PathcorefError as fault:
            on_bad_row(fault)


def read_json_objects(
    blocks: Iterator[str], name: str
) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """Each with its number in the array or else its line, and its place."""
    for value in _values(blocks, name):
        yield value.item or value.line, *_object(value, name)


def _values(blocks: Iterator[str], name: str) -> Iterator[_Value]:
    first = next(blocks, "")
    blocks = chain([first], blocks)
    if _NOT_LINES.match(first):
        return _Scanner(blocks, name).values()
    lines = enumerate(split_lines(blocks, name, MAX_ROW_LENGTH), 1)
    return (_Value(line, number) for number, line in lines if not line.isspace())


def _object(value: _Value, name: str) -> tuple[str, dict[str, Any]]:
    place = f"{name}:{value.line}" + (f" (item {value.item})" if value.item else "")
    return place, json_object(check_text(value.text, name, value.line), place)


def _record(value: _Value, name: str, column: str, chats: bool) -> Record:
    place, values = _object(value, name)
    if chats and column == "text" and values.get("text") is None:
        if {"role", "content"} <= values.keys():
            raise PathcorefError(
                f'{place}: is one message. Put all of a chat in {{"messages": [...]}}.'
            )
        column = MESSAGES if MESSAGES in values else column
    if column not in values:
        raise ShapeError(
            f"{place}: no field {column!r} among {list(values)[:20]}.",
            "Name the text field with --column.",
        )
    is_chat = chats and isinstance(values[column], list)
    is_chat = is_chat and (column == MESSAGES or any(isinstance(m, dict) for m in values[column]))
    if column == MESSAGES and not isinstance(values[column], list | str):
        raise PathcorefError(f"{place}: {column!r} is {values[column]!r:.40}. Give a list of them.")
    if not is_chat and not isinstance(values[column], str):
        raise ShapeError(
            f"{place}: field {column!r} is {values[column]!r:.40}, not a string.",
            "Put the text there, or name the text field with --column.",
        )
    text = value.text.strip()
    members = list(members_of(text))
    ours = [member for member in members if member.name == column][-1]
    others = ", ".join(text[member.start : member.end] for member in members if member != ours)
    row = JsonRow(
        before=text[: ours.value_start],
        after=text[ours.end :],
        others="{" + _LINE_BREAK.sub(" ", others) + "}",
        in_array=value.item is not None,
    )
    record = Record.from_row(values, column, place, row)
    if not is_chat:
        return record
    written = text[ours.value_start : ours.end]
    read_messages(written, place)
    return replace(record, text=written, layout=MESSAGES)


class _Scanner:
    """Finds values whatever their lines, holding one at a time. Broken JSON ends the file."""

    def __init__(self, blocks: Iterator[str], name: str) -> None:
        self._blocks, self._name = blocks, name
        self._text, self._position, self._line = "", 0, 1

    def values(self) -> Iterator[_Value]:
        while self._peek():
            if not self._skip("["):
                yield self._value(None)
                continue
            item = 0
            while not self._skip("]"):
                if item and not self._skip(","):
                    raise PathcorefError(
                        f"{self._name}:{self._line}: broken JSON (no ',' or ']' after item {item})."
                        f" {_FIX}"
                    )
                if self._peek() != "]":  # a typed array may end in a comma
                    item += 1
                    yield self._value(item)

    def _value(self, item: int | None) -> _Value:
        line = self._line
        with json_limits(f"{self._name}:{line}"):
            while True:
                try:
                    _, end = _DECODER.raw_decode(self._text, self._position)
                    return _Value(self._advance(end), line, item)
                except json.JSONDecodeError as error:
                    if not self._read_more():
                        raise self._fault(error) from error

    def _fault(self, error: json.JSONDecodeError) -> PathcorefError:
        held = len(self._text) - self._position
        if held > MAX_ROW_LENGTH and error.msg.startswith("Unterminated"):
            return too_long(f"{self._name}:{self._line}", MAX_ROW_LENGTH)
        check_text(self._text[self._position : error.pos + 1], self._name, self._line)
        self._advance(error.pos)
        return PathcorefError(f"{self._name}:{self._line}: {describe_broken_json(error)}. {_FIX}")

    def _skip(self, character: str) -> bool:
        return self._peek() == character and bool(self._advance(self._position + 1))

    def _peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while not (visible := _VISIBLE.search(self._text, self._position)):
            self._advance(len(self._text))
            if not self._read_more():
                return ""
        self._advance(visible.start())
        return visible[0]

    def _advance(self, end: int) -> str:
        passed, self._position = self._text[self._position : end], end
        self._line += count_line_ends(passed)
        return passed

    def _read_more(self) -> bool:
        """Doubles what is held, so that a long value is parsed only a few times."""
        held = len(self._text) - self._position
        wanted, more = min(held, MAX_ROW_LENGTH - held), []
        while wanted >= 0 and (block := next(self._blocks, None)) is not None:
            more.append(block)
            wanted -= len(block)
        if more:
            self._text, self._position = "".join([self._text[self._position :], *more]), 0
        return bool(more)
