"""Labelled texts with their parses."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training.batchers import minibatch_by_words
from tqdm import tqdm

from ..bootstrap.parsing import digest
from ..bundles import Bundle, replacing
from ..components.long_texts import Source, parse_sources
from ..components.sources import OUR_FACTORIES
from ..corpora.labels import LabelledText
from ..errors import PathcorefError
from ..files.docs import read_docs
from ..syntax.plain_text import pieces

_BATCH_TOKENS = 40_000


class Coverage(IntEnum):
    """What the labels tell of names and descriptions."""

    NOTHING = 0
    ALIASES = 1  # only how the labelled ones stand to each other
    SOME_ENTITIES = 2  # all mentions of some, such as those that have a pronoun
    ALL = 3


class Parsed(NamedTuple):
    labels: LabelledText
    doc: Doc
    weight: float = 1.0
    coverage: Coverage = Coverage.NOTHING


def parse(texts: Sequence[LabelledText], nlp: Language, cache: Path | None = None) -> list[Parsed]:
    """`cache` is a folder that keeps the parses for the next run."""
    has_layout = any(text.layout for text in texts)  # which a cached parse would lose
    name = digest(nlp.meta["name"], nlp.meta["version"], [text.text for text in texts])
    stored = cache / f"{name}.spacy" if cache and not has_layout else None
    if stored and stored.exists():
        docs = list(read_docs(stored, nlp.vocab))
    else:
        ours = [n for n in nlp.pipe_names if nlp.get_pipe_meta(n).factory in OUR_FACTORIES]
        with nlp.select_pipes(disable=ours):
            parsed = by_layout(texts, partial(_parse_plain, nlp), partial(parse_sources, nlp))
            docs = list(tqdm(parsed, "Parsing", len(texts), leave=False, disable=None))
        if stored:
            with replacing(stored) as temporary:
                DocBin(docs=docs).to_disk(temporary)
    return [Parsed(*pair) for pair in zip(texts, docs, strict=True)]


def by_layout(
    texts: Sequence[LabelledText],
    read_plain: Callable[[list[str]], Iterator[Doc]],
    read_sources: Callable[[list[Source]], Iterator[Doc]],
) -> Iterator[Doc]:
    """In order. A text with a layout is read as `pathcoref resolve` read it, markup and all."""
    plain = read_plain([text.text for text in texts if not text.layout])
    laid_out = read_sources([Source(text.text, text.layout) for text in texts if text.layout])
    return (next(laid_out if text.layout else plain) for text in texts)


def _parse_plain(nlp: Language, strings: list[str]) -> Iterator[Doc]:
    cuts = [list(pieces(text)) for text in strings]
    size = 16 if all(len(each) == 1 for each in cuts) else 1  # which bounds the memory
    parsed = iter(nlp.pipe((cut for each in cuts for cut in each), batch_size=size))
    return (_joined(list(islice(parsed, len(each)))) for each in cuts)


def _joined(parts: list[Doc]) -> Doc:
    if len(parts) == 1:
        return parts[0]
    return Doc.from_docs(parts, ensure_whitespace=False)


def in_batches(examples: Sequence[Parsed]) -> Iterable[list[Parsed]]:
    return minibatch_by_words(examples, _BATCH_TOKENS, get_length=lambda example: len(example.doc))


class TooLittleData(PathcorefError):
    """A model that is built on another can still remember its labels."""

    def __init__(self, n_labels: int, fewest: int, what: str, advice: str) -> None:
        super().__init__(
            f"Too little data: {n_labels} usable labels of {what}, and training needs {fewest}. "
            f"{advice}"
        )
        self.shortage = f"too few labels of {what} to change its weights: {n_labels} of {fewest}"


def require_enough(n_labels: int, fewest: int, what: str, base: Bundle | None) -> None:
    if n_labels < fewest:
        other_way = "" if base else ", or build on the shipped model with --base default"
        raise TooLittleData(n_labels, fewest, what, f"Label more{other_way}.")
