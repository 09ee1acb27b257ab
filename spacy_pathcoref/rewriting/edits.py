"""An edit to a text, and how to apply a list of them."""

from dataclasses import dataclass

from spacy.tokens import Token


@dataclass(frozen=True)
class Replacement:
    """`text` takes the place of the Doc's characters from `start_char` up to `end_char`."""

    start_char: int
    end_char: int
    text: str
    confidence: float


def replace_tokens(first: Token, last: Token, text: str, confidence: float) -> Replacement:
    return Replacement(first.idx, last.idx + len(last), text, confidence)


def apply_replacements(text: str, start_char: int, edits: list[Replacement]) -> str:
    """`text` begins at `start_char` of the Doc. The edits are in order and do not overlap."""
    parts, position = [], 0
    for edit in edits:
        parts += [text[position : edit.start_char - start_char], edit.text]
        position = edit.end_char - start_char
    return "".join([*parts, text[position:]])
