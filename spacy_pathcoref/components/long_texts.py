"""Texts of any length and layout: parsed tidily in pieces, and resolved as one Doc."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import dropwhile, pairwise
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc

from ..errors import PathcorefError
from ..layout.builder import BLOCK_BREAK
from ..layout.formats import READERS, check_format
from ..layout.result import Layout
from ..layout.transcript import find_labels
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
    (doc,) = resolve_texts(nlp, [check_text(text)], n_process=n_process)
    return doc


def resolve_texts(
    nlp: Language, texts: Iterable[str], *, format: str = "text", n_process: int = 1
) -> Iterator[Doc]:
    """`resolve_long_text` for many texts, in order, as they are asked for.

    Only the prose is parsed and resolved, but `doc.text` is the source, markup and all.

    format: "text", "markdown", "html", "email" or "subtitles".
    n_process: How many processes parse.
    """
    check_format(format)
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise PathcorefError(
            f"Expected several texts, but got one {type(texts).__name__}. Pass a list: [text]."
        )
    return resolve_sources(nlp, (Source(text, format) for text in texts), n_process=n_process)


class Source(NamedTuple):
    text: str | Doc  # a Doc is taken to be parsed already
    format: str


def resolve_sources(
    nlp: Language,
    sources: Iterable[Source],
    *,
    n_process: int = 1,
    progress: Callable[[int], object] = lambda n_characters: None,
) -> Iterator[Doc]:
    """`resolve_texts` for a stream of mixed formats."""
    if n_process < 1:
        raise PathcorefError(f"n_process is {n_process}. Give 1 or more.")
    return _resolved(nlp, sources, resolvers_of(nlp), n_process, progress)


def parse_sources(nlp: Language, sources: Iterable[Source]) -> Iterator[Doc]:
    """The Docs as the components would get them, for a pipeline that has none of those."""
    return _resolved(nlp, sources, [], 1, lambda n_characters: None)


def _resolved(
    nlp: Language,
    sources: Iterable[Source],
    resolvers: list[str],
    n_process: int,
    progress: Callable[[int], object],
) -> Iterator[Doc]:
    parsers = [name for name in nlp.pipe_names if name not in resolvers]
    waiting: deque[list[_Piece]] = deque()  # not itertools.tee, which holds on to dozens of items

    def work() -> Iterator[list[str]]:
        for batch in _batches(_cut(sources, min(PIECE_LENGTH, nlp.max_length))):
            waiting.append(batch)
            yield [piece.text for piece in batch]

    for parses in parse_batches(nlp, work(), disable=resolvers, n_process=n_process):
        batch = waiting.popleft()
        for piece, parse in zip(batch, parses, strict=True):
            piece.whole.parses.append(parse)
        progress(sum(len(piece.text) for piece in batch))
        finished = [piece.whole.to_doc(nlp) for piece in batch if piece.is_last]
        yield from nlp.pipe(finished, disable=parsers)


def check_text(text: object) -> str:
    """The text as a Doc can hold it. JSON can hold half of an emoji, but a Doc cannot."""
    if not isinstance(text, str):
        raise PathcorefError(f"Expected a str, but got {type(text).__name__}. Pass the text.")
    check_length(len(text), "The text")
    return _SURROGATE.sub("\ufffd", text)


def check_length(n_characters: int, place: str) -> None:
    if n_characters > MAX_LENGTH:
        raise PathcorefError(
            f"{place}: longer than the limit of {MAX_LENGTH:,} characters for one document. "
            "Split it into several, such as one a book."
        )


def resolvers_of(nlp: Language) -> list[str]:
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

    source: Layout | Doc
    format: str
    origins: np.ndarray
    parses: list[Parse] = field(default_factory=list)

    def to_doc(self, nlp: Language) -> Doc:
        if isinstance(self.source, Doc):
            return self.source
        return stitch(nlp.vocab, self.source, self.origins, self.parses, self.format)


@dataclass
class _Piece:
    whole: _Whole
    text: str
    is_last: bool


def _cut(sources: Iterable[Source], length: int) -> Iterator[_Piece]:
    for text, format in sources:
        if isinstance(text, Doc):  # an empty piece holds its place in the stream
            yield _Piece(_Whole(text, format, np.empty(0)), "", is_last=True)
            continue
        layout = READERS[format](check_text(text))
        tidied, origins = tidy(layout.prose)
        # Markup shows for sure where a sentence must end, so its blocks are parsed apart.
        blocks = (
            _turns(layout.prose, tidied, origins)
            if format == "text"
            else re.split(f"(?<={BLOCK_BREAK})", tidied)
        )
        whole = _Whole(layout, format, origins)
        cuts = [cut for block in blocks for cut in pieces(block, length)]
        for number, cut in enumerate(cuts, 1):
            yield _Piece(whole, cut, is_last=number == len(cuts))


def _turns(prose: str, tidied: str, origins: np.ndarray) -> list[str]:
    """A transcript's labels and turns, tidied; any other text whole."""
    labels = find_labels(prose)
    edges = [edge for label in labels for edge in (label.line, label.words) if len(labels) > 1]
    cuts = set(origins.searchsorted(edges).tolist()) - {0}
    return [
        tidied[a:b] for a, b in pairwise([0, *sorted(c for c in cuts if c < len(tidied)), None])
    ]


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
