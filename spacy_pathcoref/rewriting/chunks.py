"""Passages for a search index: as they were written, resolved, and with their entities."""

from dataclasses import dataclass
from itertools import pairwise

from spacy.tokens import Doc, Span

from .context import context_of
from .edits import Replacement, apply_replacements
from .entity_names import names_in
from .options import Options
from .passage import find_replacements

CHUNK_OPTIONS = Options(minimal=True, names=True, min_confidence=None, quotes=False)


@dataclass(frozen=True)
class Chunk:
    """All offsets, also those of the `replacements`, count from the Doc's start."""

    start_char: int
    end_char: int
    text: str
    resolved_text: str
    replacements: list[Replacement]
    entities: list[str]


def make_chunk(doc: Doc, start_char: int, end_char: int, options: Options) -> Chunk:
    context = context_of(doc)
    text = context.source[start_char:end_char]
    edits = find_replacements(doc, start_char, end_char, options)
    return Chunk(
        start_char,
        end_char,
        text,
        resolved_text=apply_replacements(text, start_char, edits),
        replacements=edits,
        entities=names_in(context.passage(doc, start_char, end_char), context),
    )


def sentence_groups(doc: Doc, n_sentences: int) -> list[Span]:
    """The last may have fewer sentences. None is blank."""
    starts = [sentence.start for sentence in doc.sents][::n_sentences]
    groups = (doc[start:end] for start, end in pairwise([*starts, len(doc)]))
    return [group for group in groups if group.text.strip()]
