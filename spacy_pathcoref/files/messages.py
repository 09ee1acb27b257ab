"""A chat as JSON: a list of messages, each with its `role` and `content`."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..errors import PathcorefError
from .json_parsing import members_of

MESSAGES = "messages"
_RESULTS = ("tool", "function")  # their content is data, which must stay as it is


class Message(NamedTuple):
    """One text of a message. `start` and `end` bound the JSON string that holds it."""

    number: int  # in the list, from 0
    speaker: str
    text: str
    start: int
    end: int


def read_messages(written: str, place: str) -> list[Message]:
    """From a valid JSON array. A `name` tells the speaker if there is one, else the `role`."""
    messages = []
    for number, (item, values) in enumerate(
        zip(members_of(written), json.loads(written), strict=True)
    ):
        where = f"{place}: message {number + 1}"
        if not isinstance(values, dict) or not _is_name(values.get("role")):
            raise PathcorefError(
                f'{where} has no role. Write {{"role": "user", "content": "..."}}.'
            )
        content = values.get("content")
        if not isinstance(content, str | list | None) or (len(values) == 2 and "text" in values):
            raise PathcorefError(f'{where} has no text as its "content". Put the text there.')
        if values["role"].strip().lower() not in _RESULTS:
            speaker = values["name"] if _is_name(values.get("name")) else values["role"]
            for start, end in _strings(written, item.value_start, "content"):
                messages.append(
                    Message(number, speaker, json.loads(written[start:end]), start, end)
                )
    return messages


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _strings(written: str, opening: int, name: str) -> Iterator[tuple[int, int]]:
    """An object's field if it is a string. The content may also be parts, some with a `text`."""
    for field in [each for each in members_of(written, opening) if each.name == name][-1:]:
        if written[field.value_start] == '"':
            yield field.value_start, field.end
        elif written[field.value_start] == "[" and name == "content":
            for part in members_of(written, field.value_start):
                if written[part.value_start] == "{":
                    yield from _strings(written, part.value_start, "text")
                elif written[part.value_start] == '"':
                    yield part.value_start, part.end
