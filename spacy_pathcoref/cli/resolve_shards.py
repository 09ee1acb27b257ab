"""Records are resolved a shard at a time, here and on a cluster.

Equal shards give equal batches, and so the same rounding in every probability.
"""

from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import chain

from spacy.tokens import Doc

from ..components.long_texts import resolve_texts
from ..files.rows import Record
from ..syntax.pipelines import missing_annotations
from .resolve_formats import Result
from .resolve_pipeline import Pipeline

SHARD_LENGTH = 2_000_000
SHARD_RECORDS = 10_000


@dataclass(frozen=True)
class Rewriting:
    """The keyword arguments of `Coref.replacements`."""

    minimal: bool
    names: bool

    @classmethod
    def of(cls, arguments: Namespace) -> "Rewriting":
        return cls(arguments.minimal, arguments.names)


def cut_shards(records: Iterator[Record]) -> Iterator[Iterator[Record]]:
    """Streamed: use up each shard before asking for the next."""

    def shard(first: Record) -> Iterator[Record]:
        length = 0
        for number, record in enumerate(chain([first], records), 1):
            yield record
            length += len(record.text)
            if length >= SHARD_LENGTH or number >= SHARD_RECORDS:
                return

    return map(shard, records)


def resolve_shard(
    pipeline: Pipeline,
    records: Iterable[Record],
    rewriting: Rewriting,
    *,
    n_process: int = 1,
    progress: Callable[[int], object] = lambda n_characters: None,
) -> Iterator[Result]:
    waiting: deque[Record] = deque()

    def texts() -> Iterator[str | Doc]:
        for record in records:
            waiting.append(record)
            doc = record.doc
            yield record.text if doc is None or missing_annotations(doc) else doc

    pipeline.renew_if_grown()
    for doc in resolve_texts(pipeline.nlp, texts(), n_process=n_process, progress=progress):
        record = waiting.popleft()
        if record.doc is doc:  # the parser never saw it
            progress(len(record.text))
        yield Result(record, doc, doc._.coref.replacements(**asdict(rewriting)))
