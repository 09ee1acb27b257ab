"""Texts of any length and layout: parsed tidily in pieces, and resolved as one Doc."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import dropwhile

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc

from ..errors import PathcorefError
from ..syntax.plain_text import PIECE_LENGTH, pieces, tidy
from .base import Component
from .piece_parsing import Parse, parse_batches
from .stitching import stitch

MAX_LENGTH = 10_000_000

# The parser's memory grows with a batch's characters, which `nlp.pipe` does not bound.
_BATCH_LENGTH = 30_000
_BATCH_PIECES = 256
_SURROGATE = re.compile("[\ud800-\udfff]")


def resolve_long_text(nlp: Language, text: str, *, n_process: int = 1) -> Doc:
    """Like `nlp(text)`, for up to 10,000,000 characters, whatever `nlp.max_length` is.

    The parser reads the text in pieces, with straight quotes and unwrapped lines. The Doc has the
    original's characters, and its chains cross the pieces. It keeps tags, morphology, lemmas, the
    parse, sentences and entities, but not the pieces' tensors, span groups or extensions.

    nlp: A pipeline with at least one of our components.
    n_process: How many processes parse.
    """
    if not isinstance(text, str):
        raise PathcorefError(f"Expected a str, but got {type(text).__name__}. Pass the text.")
    (doc,) = resolve_texts(nlp, [text], n_process=n_process)
    return doc


def resolve_texts(
    nlp: Language,
    texts: Iterable[str | Doc],
    *,
    n_process: int = 1,
    progress: Callable[[int], object] = lambda n_characters: None,
) -> Iterator[Doc]:
    """`resolve_long_text` for a stream, in order. A Doc is taken to be parsed already."""
    if n_process < 1:
        raise PathcorefError(f"n_process is {n_process}. Give 1 or more.")
    resolvers = _resolvers(nlp)
    parsers = [name for name in nlp.pipe_names if name not in resolvers]
    waiting: deque[list[_Piece]] = deque()  # not itertools.tee, which holds on to dozens of items

    def work() -> Iterator[list[str]]:
        for batch in _batches(_cut(texts, min(PIECE_LENGTH, nlp.max_length))):
            waiting.append(batch)
            yield [piece.text for piece in batch]

    for parses in parse_batches(nlp, work(), disable=resolvers, n_process=n_process):
        batch = waiting.popleft()
        for piece, parse in zip(batch, parses, strict=True):
            piece.whole.parses.append(parse)
        progress(sum(len(piece.text) for piece in batch))
        finished = [piece.whole.to_doc(nlp) for piece in batch if piece.is_last]
        yield from nlp.pipe(finished, disable=parsers)


def check_length(n_characters: int, place: str) -> None:
    if n_characters > MAX_LENGTH:
        raise PathcorefError(
            f"{place}: longer than the limit of {MAX_LENGTH:,} characters for one document. "
            "Split it into several, such as one a book."
        )


def _resolvers(nlp: Language) -> list[str]:
    """Our components, and those after them that may read their results but need no tensors."""
    rest = list(dropwhile(lambda named: not isinstance(named[1], Component), nlp.pipeline))
    if not rest:
        raise PathcorefError(
            'The pipeline has no component that resolves. Call nlp.add_pipe("pronoun_resolver").'
        )
    return [name for name, component in rest if not isinstance(component, TrainablePipe)]


@dataclass
class _Whole:
    """A text that waits for its pieces' parses."""

    source: str | Doc
    origins: np.ndarray
    parses: list[Parse] = field(default_factory=list)

    def to_doc(self, nlp: Language) -> Doc:
        if isinstance(self.source, Doc):
            return self.source
        return stitch(nlp.vocab, self.source, self.origins, self.parses)


@dataclass
class _Piece:
    whole: _Whole
    text: str
    is_last: bool


def _cut(texts: Iterable[str | Doc], length: int) -> Iterator[_Piece]:
    for text in texts:
        if isinstance(text, Doc):  # an empty piece holds its place in the stream
            yield _Piece(_Whole(text, np.empty(0)), "", is_last=True)
            continue
        check_length(len(text), "The text")
        # JSON can hold half of an emoji, but a Doc cannot.
        original = _SURROGATE.sub("\ufffd", text)
        tidied, origins = tidy(original)
        whole, cuts = _Whole(original, origins), list(pieces(tidied, length))
        for number, cut in enumerate(cuts, 1):
            yield _Piece(whole, cut, is_last=number == len(cuts))


def _batches(stream: Iterable[_Piece]) -> Iterator[list[_Piece]]:
    batch: list[_Piece] = []
    length = 0
    for piece in stream:
        batch.append(piece)
        length += len(piece.text)
        if length >= _BATCH_LENGTH or len(batch) >= _BATCH_PIECES:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch
