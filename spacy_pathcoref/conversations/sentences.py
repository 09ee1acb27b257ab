"""A turn as parsed sentences, which are what a conversation remembers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..components.piece_parsing import Parse
from ..followups.anaphors import SHORT_TURN
from ..layout.annotated import ATTRIBUTES
from ..layout.builder import BLOCK_BREAK
from ..layout.result import Layout
from ..syntax.plain_text import PIECE_LENGTH, pieces, tidy
from ..tables.association import Association
from .entries import mend_entry
from .questions import mend_question

_LONGEST = 100  # tokens; a longer sentence is cut, so that the memory can be bounded
_HEAD, _SENT_START = ATTRIBUTES.index("HEAD"), ATTRIBUTES.index("SENT_START")
_ASKS = re.compile(
    r"(?i)(?:wh(?:at|o|om|ose|en|ere|y|ich)|how|is|are|was|were|do|does|did|can|could|should|will"
    r"|would|has|have)(?:s|n?t|n(?=['’]t))?\b"
)


class Key(NamedTuple):
    """Finds a phrase again in a later window."""

    turn: int
    head: int  # its offset in the turn, or -1 for the speaker's label
    joined: bool = False  # a coordination, which shares its head with its first member


@dataclass(frozen=True)
class Sentence:
    turn: int
    speaker: str
    turn_length: int  # in tokens
    item: int  # the entry of its turn's list that it is in, from 1; else 0
    text: str  # without markup, and with the white space after it
    parse: Parse
    origins: np.ndarray  # (n_tokens, 2): each token's start and end in the turn

    def __len__(self) -> int:
        return len(self.origins)

    def holds(self, key: Key) -> bool:
        is_inside = key.head < 0 or self.origins[0, 0] <= key.head < self.origins[-1, 1]
        return key.turn == self.turn and bool(is_inside)


def parse_turn(
    nlp: Language,
    disable: list[str],
    association: Association,
    layout: Layout,
    turn: int,
    speaker: str,
) -> list[Sentence]:
    """Their texts join up to the layout's prose."""
    prose = layout.prose
    tidied, origins = tidy(prose)
    blocks = re.split(f"(?<={BLOCK_BREAK})", tidied)
    cuts = [cut for block in blocks for cut in pieces(block, min(PIECE_LENGTH, nlp.max_length) - 1)]
    parts, offset = [], 0
    for cut, doc in zip(cuts, nlp.pipe(map(_groomed, cuts), disable=disable), strict=True):
        length = len(cut.rstrip())
        opening = layout.block_at(layout.source_range(origins[offset], origins[offset] + 1)[0])
        if opening and opening.kind == "item":
            mend_entry(doc)
        spans = list(_sentence_bounds(doc, length))
        for first, end in spans if len(doc) <= SHORT_TURN else ():
            mend_question(doc[first:end], association)
        parse = Parse.of(doc, doc.text)
        for first, end in spans:
            starts, ends = parse.bounds[first:end].clip(max=length).T + offset
            bounds = np.stack([origins[starts], origins[ends - 1] + 1], axis=1)
            parts.append((bounds, _cut_out(parse.values, first, end), parse))
        offset += len(cut)
    items = [block.start for block in layout.blocks if block.kind == "item"]
    edges = pairwise([0, *(bounds[0, 0] for bounds, *_ in parts[1:]), len(prose)])
    n_tokens, sentences = sum(len(bounds) for bounds, *_ in parts), []
    for (bounds, values, whole), (start, end) in zip(parts, edges, strict=False):
        in_turn = np.array([layout.source_range(*token) for token in bounds.tolist()])
        block = layout.block_at(in_turn[0, 0])
        item = items.index(block.start) + 1 if block and block.kind == "item" else 0
        parse = Parse(int(end - start), bounds - start, values, whole.strings_of(values))
        sentences.append(Sentence(turn, speaker, n_tokens, item, prose[start:end], parse, in_turn))
    return sentences


def _groomed(piece: str) -> str:
    """With the capital and the stop that the parser expects. No other character moves."""
    text = piece.rstrip()
    if len(capital := text[:1].upper()) == 1:
        text = capital + text[1:]
    return text + ("?" if _ASKS.match(text) else ".") * text[-1:].isalpha()


def _sentence_bounds(doc: Doc, length: int) -> Iterator[tuple[int, int]]:
    """Of the tokens within so many characters."""
    n_tokens = sum(token.idx < length for token in doc)
    starts = [token.i for token in doc[:n_tokens] if token.is_sent_start or not token.i]
    for start, end in pairwise([*starts, n_tokens]):
        yield from pairwise([*range(start, end, _LONGEST), end])


def _cut_out(values: np.ndarray, first: int, end: int) -> np.ndarray:
    own = values[first:end].copy()
    heads = np.arange(len(own)) + own[:, _HEAD].astype(np.int64)
    own[(heads < 0) | (heads >= len(own)), _HEAD] = 0
    own[:, _SENT_START] = np.where(np.arange(len(own)), -1, 1).astype(np.uint64)
    return own
