"""One Doc of the remembered sentences and the newest turn, each turn under its speaker's label."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..components.piece_parsing import Parse
from ..components.stitching import stitch
from ..followups.scene import Whereabouts
from ..layout.builder import BLOCK_BREAK
from ..layout.result import Block, Layout, Turn
from ..syntax.mentions import COORDINATION, Mentions
from ..syntax.tokens import Tokens
from .sentences import Key, Sentence

_LONGEST_LABEL = 8  # words
_COLON = ": "


class _Piece(NamedTuple):
    """A label or a sentence, as it stands in the window."""

    sentence: Sentence  # for a label, the first of its turn
    is_label: bool
    text: str
    parse: Parse


class Window:
    """`start` is where the newest turn begins, in the Doc's text and in its prose alike."""

    def __init__(
        self, vocab: Vocab, remembered: list[Sentence], newest: list[Sentence], layout: Layout
    ) -> None:
        pieces = [*_pieces(remembered, closed=True), *_pieces(newest, closed=False)]
        starts = [0, *accumulate(len(piece.text) for piece in pieces)]
        labels = [number for number, piece in enumerate(pieces) if piece.is_label]
        self.start = start = starts[labels[-1] + 1]
        source = "".join(piece.text for piece in pieces)[:start] + layout.source
        ends = [*(starts[label] for label in labels[1:]), len(source)]
        items = [
            Block(first, end, "item", "text")
            for piece, (first, end) in zip(pieces[: labels[-1]], pairwise(starts), strict=False)
            if piece.sentence.item and not piece.is_label
        ]
        self.layout = Layout(
            source,
            [m._replace(start=m.start + start, end=m.end + start) for m in layout.marks],
            items + [b._replace(start=b.start + start, end=b.end + start) for b in layout.blocks],
            [
                Turn(starts[label + 1], end, (starts[label], starts[label + 1] - len(_COLON)))
                for label, end in zip(labels, ends, strict=True)
            ],
        )
        parses = [replace(piece.parse, n_characters=len(piece.text)) for piece in pieces]
        self.doc = stitch(vocab, self.layout, np.arange(starts[-1] + 1), parses)
        self.tokens = Tokens([self.doc])
        self.first = int(self.tokens.char_start.searchsorted(start))

        offsets = self.tokens.char_start[:-1]
        of_token = np.searchsorted(starts, offsets, side="right") - 1
        speakers = [piece.sentence.speaker for piece in pieces]
        self.where = Whereabouts(
            turn=np.array([piece.sentence.turn for piece in pieces])[of_token],
            voice=np.array(list(map(speakers.index, speakers)))[of_token],
            turn_length=np.array([piece.sentence.turn_length for piece in pieces])[of_token],
            item=np.array([piece.sentence.item * (not piece.is_label) for piece in pieces])[
                of_token
            ],
        )
        parsed = np.concatenate(
            [p.bounds[:, 0] + at for p, at in zip(parses, starts, strict=False)]
        )
        origins = [0 * p.parse.bounds - 1 if p.is_label else p.sentence.origins for p in pieces]
        # By token: its start and end in its turn, or -1 in a label.
        self.origins = np.concatenate(origins)[parsed.searchsorted(offsets, side="right") - 1]

    def key_of_token(self, token: int, joined: bool = False) -> Key:
        return Key(int(self.where.turn[token]), int(self.origins[token, 0]), joined)

    def key_of(self, mentions: Mentions, mention: int) -> Key:
        return self.key_of_token(
            mentions.head[mention], bool(mentions.kind[mention] == COORDINATION)
        )

    def describe(self, start: int, end: int) -> dict[str, Any]:
        """Some of the Doc's characters, for users. A speaker's label has no turn and no offsets."""
        start, end = self.layout.prose_range(start, end)
        first, last = self.tokens.char_start.searchsorted([start, end - 1], side="right") - 1
        text = " ".join(self.layout.prose[start:end].split())
        place = [
            int(self.where.turn[first]),
            int(self.origins[first, 0]),
            int(self.origins[last, 1]),
        ]
        fields = zip(("turn", "start_char", "end_char"), place, strict=True)
        return {"text": text} | {name: None if place[1] < 0 else value for name, value in fields}


def _pieces(sentences: list[Sentence], closed: bool) -> Iterator[_Piece]:
    """closed: Some sentences may be missing between them, and more turns follow."""
    for _, group in groupby(sentences, lambda sentence: sentence.turn):
        own = list(group)
        yield _Piece(own[0], True, *_label(own[0].speaker))
        for sentence in own:
            text = sentence.text
            if closed and sentence is own[-1]:
                text = text.rstrip() + BLOCK_BREAK
            elif closed and not text[-1].isspace():
                text += " "
            yield _Piece(sentence, False, text, sentence.parse)


@lru_cache(maxsize=1024)
def _label(speaker: str) -> tuple[str, Parse]:
    """It is read as a name, and so needs no parser."""
    words = [*speaker.split()[:_LONGEST_LABEL], ":"]
    n_before = len(words) - 2
    doc = Doc(
        Vocab(),
        words,
        spaces=[*[True] * n_before, False, True],
        lemmas=words,
        tags=[*["NNP"] * (n_before + 1), ":"],
        pos=[*["PROPN"] * (n_before + 1), "PUNCT"],
        heads=[n_before] * len(words),
        deps=[*["compound"] * n_before, "ROOT", "punct"],
        ents=["B-PERSON", *["I-PERSON"] * n_before, "O"],
    )
    return doc.text, Parse.of(doc, doc.text)
