"""Parsing batches of pieces into arrays, in this process or in several."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass
from functools import partial

import numpy as np
from spacy.language import Language
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ..errors import PathcorefError
from ..layout.annotated import ATTRIBUTES, STRING_ATTRIBUTES
from ..processes import Pool

_BATCHES_AHEAD = 2  # for each process, so that none idles and the input still streams


@dataclass(frozen=True)
class Parse:
    """What is kept of a piece's Doc. It is small, and belongs to no vocabulary."""

    n_characters: int
    bounds: np.ndarray  # (n_tokens, 2): each token's start and end in the piece
    values: np.ndarray  # (n_tokens, len(ATTRIBUTES))
    strings: list[str]  # those whose hashes are among the values

    @classmethod
    def of(cls, doc: Doc, piece: str) -> "Parse":
        if (doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0) != len(piece):
            raise PathcorefError(
                "The pipeline's tokenizer adds or drops characters, so its tokens cannot be traced "
                "to the text. Use a pipeline whose `doc.text` is its input."
            )
        bounds = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).cumsum(axis=1)
        values = doc.to_array(list(ATTRIBUTES))
        hashes = np.unique(values[:, : len(STRING_ATTRIBUTES)]).tolist()
        return cls(len(piece), bounds, values, [doc.vocab.strings[key] for key in hashes])

    def strings_of(self, values: np.ndarray) -> list[str]:
        """Those that some of its rows need."""
        hashes = set(values[:, : len(STRING_ATTRIBUTES)].ravel().tolist())
        return [string for string in self.strings if get_string_id(string) in hashes]


_Parser = Callable[[list[str]], list[Parse]]
_worker_parser: _Parser


def parse_batches(
    nlp: Language, batches: Iterable[list[str]], *, disable: list[str], n_process: int
) -> Iterator[list[Parse]]:
    """In order. `nlp.pipe(n_process=...)` would batch by count, and send the tensors back."""
    parser = partial(_parse, nlp, disable)
    if n_process == 1:
        yield from map(parser, batches)
        return
    pool = Pool(n_process, prepare=partial(_keep_parser, parser))
    running: deque[Future[list[Parse]]] = deque()
    try:
        for batch in batches:
            running.append(pool.submit(_parse_in_worker, batch))
            if len(running) > _BATCHES_AHEAD * n_process:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenExecutor as error:
        raise PathcorefError(
            "A parsing process died, perhaps for lack of memory. Use fewer processes."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _parse(nlp: Language, disable: list[str], batch: list[str]) -> list[Parse]:
    docs = nlp.pipe(batch, disable=disable)
    return [Parse.of(doc, piece) for doc, piece in zip(docs, batch, strict=True)]


def _keep_parser(parser: _Parser) -> None:
    global _worker_parser
    _worker_parser = parser


def _parse_in_worker(batch: list[str]) -> list[Parse]:
    return _worker_parser(batch)
