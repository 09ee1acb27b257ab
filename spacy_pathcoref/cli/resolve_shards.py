"""Records are resolved a shard at a time, here and on a cluster.

Equal shards give equal batches, and so the same rounding in every probability.
"""

import json
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, fields, replace
from itertools import chain

from spacy.language import Language
from spacy.tokens import Doc

from ..components.long_texts import Source, resolve_sources
from ..conversations.conversation import Conversation
from ..conversations.turn import TURN_OPTIONS
from ..files.messages import MESSAGES, read_messages
from ..files.rows import Record
from ..rewriting import Options, Replacement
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
    turn_options: Options

    @classmethod
    def of(cls, arguments: Namespace) -> "Rewriting":
        given = {
            option.name: value
            for option in fields(Options)
            if (value := getattr(arguments, option.name, None)) is not None
        }
        defaults = CHUNK_OPTIONS if arguments.chunks else Options()
        return cls(replace(defaults, **given), arguments.chunks, replace(TURN_OPTIONS, **given))

    def apply(self, record: Record, doc: Doc) -> Result:
        coref, options = doc._.coref, asdict(self.options)
        if self.chunk_sentences is None:
            return Result(record, doc, replacements=coref.replacements(**options))
        passages = sentence_groups(doc, self.chunk_sentences)
        return Result(record, doc, chunks=coref.chunks(passages, **options))

    def converse(self, record: Record, empty: Doc, nlp: Language) -> Result:
        conversation, turns, edits = Conversation(nlp), [], []
        for message in read_messages(record.text, record.place):
            turn = conversation.add(message.text, speaker=message.speaker)
            turns.append({"message": message.number, **turn.to_json(**asdict(self.turn_options))})
            if changes := turns[-1]["replacements"]:
                written = json.dumps(turns[-1]["resolved_text"], ensure_ascii=False)
                confidence = min(change["confidence"] for change in changes)
                edits.append(Replacement(message.start, message.end, written, confidence))
        return Result(record, empty, edits, turns=turns)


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
            # An empty text holds a conversation's place in the stream.
            yield Source("", "text") if record.layout == MESSAGES else Source(text, record.layout)

    pipeline.renew_if_grown()
    for doc in resolve_sources(pipeline.nlp, sources(), n_process=n_process, progress=progress):
        record = waiting.popleft()
        is_chat = record.layout == MESSAGES
        if record.doc is doc or is_chat:  # it was not among the parser's batches
            progress(len(record.text))
        yield (
            rewriting.converse(record, doc, pipeline.nlp)
            if is_chat
            else rewriting.apply(record, doc)
        )
