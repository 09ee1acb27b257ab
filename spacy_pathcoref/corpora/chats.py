"""Conversations with labels: marked chains, or turns that a person rewrote to stand alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from ..files.decoding import json_objects, read_lines
from .labels import LabelledText


class Said(NamedTuple):
    speaker: str
    text: str
    rewrite: str | None = None
    start: int = 0  # of the text in the conversation's marked text


@dataclass
class Chat:
    id: str
    turns: list[Said] = field(default_factory=list)
    marked: LabelledText | None = None


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def content_words(text: str) -> set[str]:
    """Each without a final s."""
    return {w.removesuffix("s") for w in words_of(text) if w not in STOP_WORDS and len(w) > 1}


def read_rewritten(path: Path) -> Iterator[Chat]:
    """A conversation a line, whose `turns` have `speaker`, `text` and perhaps a `rewrite`."""
    for _, row in json_objects(read_lines(path), str(path)):
        turns = [Said(turn["speaker"], turn["text"], turn.get("rewrite")) for turn in row["turns"]]
        yield Chat(row["id"], turns)


def marked_chat(labels: LabelledText) -> Chat:
    """From a text with a `speaker: words` on each line."""
    chat, start = Chat(labels.id, marked=labels), 0
    for line in labels.text.split("\n"):
        speaker, colon, text = line.partition(": ")
        chat.turns.append(Said(speaker, text, start=start + len(speaker + colon)))
        start += len(line) + 1
    return chat
