"""Resolved text: the edits that put referents in the place of anaphors."""

from dataclasses import dataclass

from spacy.tokens import Span

from ..records import Records


@dataclass(frozen=True)
class Replacement:
    start_char: int
    end_char: int
    text: str
    confidence: float


def find_replacements(
    records: Records, passage: Span, *, minimal: bool, names: bool
) -> list[Replacement]:
    return [
        Replacement(p.token.idx, p.token.idx + len(p.token), p.referent.text, p.confidence)
        for p in records.pronouns
        if p.referent is not None and passage.start <= p.token.i < passage.end
    ]


def apply_replacements(text: str, start_char: int, edits: list[Replacement]) -> str:
    parts, position = [], 0
    for edit in edits:
        parts += [text[position : edit.start_char - start_char], edit.text]
        position = edit.end_char - start_char
    return "".join([*parts, text[position:]])
