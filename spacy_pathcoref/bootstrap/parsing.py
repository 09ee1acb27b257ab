"""From a corpus to DocBin shards, which are named by their content."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from thinc.api import use_ops

from ..bundles import checksum, replacing
from ..corpora.texts import format_of, read_texts
from ..errors import PathcorefError
from ..syntax.pipelines import load_pipeline, missing_annotations
from ..syntax.plain_text import pieces, tidy
from .runner import Runner

_BATCH_LENGTH = 30_000
_MOST_WORDS = 500_000


@dataclass(frozen=True)
class Reading:
    """How a corpus is read and parsed."""

    pipeline: str
    shard_length: int
    column: str = "text"
    encoding: str | None = None


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:20]


def parse_corpus(
    files: list[Path], work: Path, reading: Reading, runner: Runner
) -> dict[str, Path]:
    """The parsed DocBins by shard name. Those that the corpus holds are used where they lie."""
    groups = {
        work / "splits" / f"{_group_name(g, reading)}.json": g for g in _groups(files, reading)
    }
    waiting = [(index, group) for index, group in groups.items() if not index.exists()]
    runner.run("Splitting", partial(_split, work, reading), waiting)
    shards = {name: work / path for index in groups for name, path in _read_index(index)}
    unparsed = [name for name, path in shards.items() if not path.exists()]
    runner.run("Parsing", partial(_parse, work, reading.pipeline), unparsed)
    return shards


def _read_index(index: Path) -> list[tuple[str, str]]:
    try:
        return srsly.read_json(index)
    except ValueError as error:
        raise damaged(index) from error


def damaged(path: Path) -> PathcorefError:
    return PathcorefError(f"{path} is damaged. Delete it and run again; other shards are kept.")


def _groups(files: list[Path], reading: Reading) -> list[list[Path]]:
    """Small text files share a task; any other file has its own."""
    groups: list[list[Path]] = []
    room = 0
    for file in files:
        size = file.stat().st_size if format_of(file) == "text" else reading.shard_length + 1
        if size > room or not groups:
            groups.append([])
            room = reading.shard_length
        groups[-1].append(file)
        room -= size
    return groups


def _group_name(files: list[Path], reading: Reading) -> str:
    states = [(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return digest(states, reading.shard_length, reading.column, reading.encoding)


def _split(work: Path, reading: Reading, job: tuple[Path, list[Path]]) -> None:
    index, files = job
    shards: list[tuple[str, str]] = []
    texts: list[dict[str, str]] = []

    def flush() -> None:
        label = "/".join(files[0].parts[-2:])
        name = digest(label, len(shards), [text["text"] for text in texts])
        shards.append((name, f"parses/{name}.spacy"))
        if not (work / shards[-1][1]).exists():
            with replacing(work / "texts" / f"{name}.json.gz") as temporary:
                srsly.write_gzip_json(temporary, texts)
        texts.clear()

    length = 0
    for file in files:
        records = read_texts(file, column=reading.column, encoding=reading.encoding, vocab=Vocab())
        for record in records:
            if record.doc and not length and not shards and not missing_annotations(record.doc):
                shards.append((digest(file.parts[-2:], checksum(file)), str(file)))
                break
            for piece in pieces(tidy(record.text)[0]):
                texts.append({"id": record.id, "text": piece})
                length += len(piece)
                if length >= reading.shard_length:
                    flush()
                    length = 0
    if length:
        flush()
    with replacing(index) as temporary:
        srsly.write_json(temporary, shards)


@cache
def fast_pipeline(name: str) -> Language:
    # NumPy's BLAS knows newer processors than the BLIS that spaCy bundles.
    with use_ops("numpy", use_blis=False):
        return load_pipeline(name)


def _parse(work: Path, pipeline: str, name: str) -> None:
    source, target = work / "texts" / f"{name}.json.gz", work / "parses" / f"{name}.spacy"
    if target.exists():
        return
    try:
        texts = srsly.read_gzip_json(source)
    except (OSError, ValueError, EOFError) as error:
        raise PathcorefError(
            f"{source} is missing or damaged. Delete {work / 'splits'} and run again; finished "
            "shards are kept."
        ) from error
    nlp = fast_pipeline(pipeline)
    docs = DocBin(store_user_data=True)
    batch_size = max(1, _BATCH_LENGTH * len(texts) // sum(len(text["text"]) for text in texts))
    parsed = nlp.pipe((text["text"] for text in texts), batch_size=batch_size)
    for text, doc in zip(texts, parsed, strict=True):
        if missing := missing_annotations(doc):
            raise PathcorefError(f"{pipeline} gives no {missing[0]}. Use another --pipeline.")
        doc.user_data = {"id": text["id"]}
        docs.add(doc)
    with replacing(target) as temporary:
        docs.to_disk(temporary)
    # A worker's vocabulary grows with every new word.
    if len(nlp.vocab) > _MOST_WORDS:
        fast_pipeline.cache_clear()
