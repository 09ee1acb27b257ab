"""Records are resolved a shard at a time, here and on a cluster.

Equal shards give equal batches, and so the same rounding in every probability.
"""

from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, fields, replace
from itertools import chain

from spacy.tokens import Doc

from ..components.long_texts import Source, resolve_sources
from ..files.rows import Record
from ..rewriting import Options
from ..rewriting.chunks import CHUNK_OPTIONS, sentence_groups
from ..syntax.pipelines import missing_annotations
from .resolve_formats import Result
from .resolve_pipeline import Pipeline

SHARD_LENGTH = 2_000_000
SHARD_RECORDS = 10_000


@dataclass(frozen=True)
class Rewriting:
    options: Options
    chunk_sentences: int | None  # None rewrites each document whole

    @classmethod
    def of(cls, arguments: Namespace) -> "Rewriting":
        given = {
            option.name: value
            for option in fields(Options)
            if (value := getattr(arguments, option.name, None)) is not None
        }
        defaults = CHUNK_OPTIONS if arguments.chunks else Options()
        return cls(replace(defaults, **given), arguments.chunks)

    def apply(self, record: Record, doc: Doc) -> Result:
        coref, options = doc._.coref, asdict(self.options)
        if self.chunk_sentences is None:
            return Result(record, doc, replacements=coref.replacements(**options))
        passages = sentence_groups(doc, self.chunk_sentences)
        return Result(record, doc, chunks=coref.chunks(passages, **options))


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

    def sources() -> Iterator[Source]:
        for record in records:
            waiting.append(record)
            doc = record.doc
            text = record.text if doc is None or missing_annotations(doc) else doc
            yield Source(text, record.layout)

    pipeline.renew_if_grown()
    for doc in resolve_sources(pipeline.nlp, sources(), n_process=n_process, progress=progress):
        record = waiting.popleft()
        if record.doc is doc:  # the parser never saw it
            progress(len(record.text))
        yield rewriting.apply(record, doc)
