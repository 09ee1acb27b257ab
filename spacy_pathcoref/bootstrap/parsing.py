"""From a corpus to DocBin shards, which are named by their content."""

import hashlib
import json
import threading
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from tokenize import TokenError
from typing import Any, TypeVar

import numpy as np
import srsly
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.util import is_package
from spacy.vocab import Vocab
from thinc.api import use_ops
from threadpoolctl import threadpool_limits

from ..bundles import checksum, replacing
from ..errors import PathcorefError
from ..files.decoding import read_lines
from ..files.docs import read_docs
from ..files.texts import format_of, read_texts
from ..syntax.pipelines import load_pipeline, missing_annotations
from ..syntax.plain_text import pieces, tidy
from .runner import Runner

Text = TypeVar("Text", bound=Sized)

_BATCH_LENGTH = 30_000
_BLOCK_LENGTH = 1_000_000
_MOST_WORDS = 500_000
# A Dask worker's threads share one pipeline, which is not thread-safe.
_PIPELINE_LOCK = threading.Lock()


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
    waiting = [(index, group) for index, group in groups.items() if not _is_split(work, index)]
    runner.run("Splitting", partial(_split, work, reading), waiting)
    shards: dict[str, Path] = {}
    copies: Counter[str] = Counter()
    for index in groups:
        for name, path in read_json(index):
            # Equal files in like-named folders share a parse, but each counts, as any copy does.
            copies[name] += 1
            shards[name if copies[name] == 1 else f"{name}-{copies[name]}"] = work / path
    if unparsed := [path.stem for path in dict.fromkeys(shards.values()) if not path.exists()]:
        task = partial(_parse, work, reading.pipeline, fingerprint(reading.pipeline))
        runner.run("Parsing", task, unparsed)
    return shards


def read_parses(shard: Path, work: Path) -> Iterator[Doc]:
    try:
        for doc in read_docs(shard, Vocab()):
            if missing := missing_annotations(doc):
                raise PathcorefError(f"{shard}: some Docs have no {missing[0]}. Parse all or none.")
            yield doc
    except PathcorefError as error:
        if shard.is_relative_to(work):
            raise damaged(shard) from error
        raise  # the user's own DocBin, which must not be deleted


def _texts_file(work: Path, name: str) -> Path:
    return work / "texts" / f"{name}.json.gz"


def _is_split(work: Path, index: Path) -> bool:
    return index.exists() and all(
        (work / path).exists() or _texts_file(work, name).exists()
        for name, path in read_json(index)
    )


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise damaged(path) from error


def read_arrays(path: Path, names: Iterable[str]) -> list[np.ndarray]:
    try:
        with np.load(path) as stored:
            return [stored[name] for name in names]
    except (OSError, ValueError, KeyError, EOFError, TokenError, zipfile.BadZipFile) as error:
        raise damaged(path) from error


def damaged(path: Path) -> PathcorefError:
    if not path.exists():
        return PathcorefError(
            f"{path} is missing. Run again; on a cluster, check that every machine sees the "
            "folder at this path."
        )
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
            with replacing(_texts_file(work, name)) as temporary:
                srsly.write_gzip_json(temporary, texts)
        texts.clear()

    if _is_parsed(files[0]):
        shards.append((digest(files[0].parts[-2:], checksum(files[0])), str(files[0])))
    else:
        length = 0
        for text_id, piece in _read_pieces(files, reading):
            texts.append({"id": _encodable(text_id), "text": _encodable(piece)})
            length += len(piece)
            if length >= reading.shard_length:
                flush()
                length = 0
        if length:
            flush()
    with replacing(index) as temporary:
        srsly.write_json(temporary, shards)


def _is_parsed(file: Path) -> bool:
    if format_of(file) != "docbin":
        return False
    first = next(filter(len, read_docs(file, Vocab())), None)
    return first is not None and not missing_annotations(first)


def _encodable(text: str) -> str:
    """JSON can hold half of a surrogate pair, such as a cut emoji, which spaCy cannot hash."""
    return text.encode("utf-8", "replace").decode()


def _read_pieces(files: list[Path], reading: Reading) -> Iterator[tuple[str, str]]:
    for file in files:
        if format_of(file) == "text":
            for piece in _stream_pieces(read_lines(file, reading.encoding)):
                yield str(file), piece
            continue
        records = read_texts(file, column=reading.column, encoding=reading.encoding, vocab=Vocab())
        for record in records:
            for piece in pieces(tidy(record.text)[0]):
                yield record.id, piece


def _stream_pieces(lines: Iterable[str]) -> Iterator[str]:
    """The pieces of the tidied text, for a file that may be larger than the memory."""
    unfinished = ""
    overlap = ""  # the last visible character and the space after it, which shape the next gap
    for batch in by_length(lines, _BLOCK_LENGTH):
        block = overlap + "".join(batch)
        end = len(block)
        while end and (block[end - 1].isspace() or block[end - 1] == "\ufeff"):
            end -= 1
        if end:
            tidied = tidy(block[:end] + block[end : end + 1].strip("\ufeff"))[0]
            *finished, unfinished = pieces(unfinished + tidied[bool(overlap) :])
            yield from finished
            overlap = block[end - 1 :]
    yield unfinished


def by_length(texts: Iterable[Text], most: int) -> Iterator[list[Text]]:
    """Batches of at most so many characters (tokens, for Docs), or of one longer text."""
    batch: list[Text] = []
    length = 0
    for text in texts:
        if batch and length + len(text) > most:
            yield batch
            batch, length = [], 0
        batch.append(text)
        length += len(text)
    if batch:
        yield batch


@cache
def fast_pipeline(name: str) -> Language:
    # NumPy's BLAS knows newer processors than the BLIS that spaCy bundles.
    with use_ops("numpy", use_blis=False):
        return load_pipeline(name)


@cache
def fingerprint(pipeline: str) -> str:
    """Tells pipelines apart by their weights and rules: all home-made ones are `pipeline 0.0.0`."""
    folder = fast_pipeline(pipeline).path
    files = [file for file in folder.glob("[!._]*/**/[!.]*") if file.is_file()] if folder else []
    return digest(sorted(map(checksum, files)))


def parser_identity(pipeline: str) -> dict[str, str]:
    """As a work folder's manifest holds it."""
    meta = fast_pipeline(pipeline).meta
    name = f"{meta['lang']}_{meta['name']} {meta['version']}"
    return {"parser": name, "parser_fingerprint": fingerprint(pipeline)}


def absolute_pipeline(pipeline: str) -> str:
    """A cluster's workers start in another folder."""
    is_folder = not is_package(pipeline) and Path(pipeline).is_dir()
    return str(Path(pipeline).resolve()) if is_folder else pipeline


def _parse(work: Path, pipeline: str, expected: str, name: str) -> None:
    source, target = _texts_file(work, name), work / "parses" / f"{name}.spacy"
    if target.exists():
        return
    try:
        texts = srsly.read_gzip_json(source)
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise damaged(source) from error
    docs = DocBin(store_user_data=True)
    # Each core has its own worker, so more BLAS threads would only compete.
    with _PIPELINE_LOCK, threadpool_limits(1):
        nlp = fast_pipeline(pipeline)
        if fingerprint(pipeline) != expected:
            raise PathcorefError(
                f"A worker's {pipeline} differs from this machine's. Install the same version "
                "everywhere and restart the workers."
            )
        # The parser's memory grows with a batch's characters, not with its number of texts.
        batches = by_length((text["text"] for text in texts), _BATCH_LENGTH)
        parsed = (doc for batch in batches for doc in nlp.pipe(batch, batch_size=len(batch)))
        for text, doc in zip(texts, parsed, strict=True):
            if missing := missing_annotations(doc):
                raise PathcorefError(f"{pipeline} gives no {missing[0]}. Use another --pipeline.")
            doc.user_data = {"id": text["id"]}
            docs.add(doc)
        # A worker's vocabulary grows with every new word.
        if len(nlp.vocab) > _MOST_WORDS:
            fast_pipeline.cache_clear()
    with replacing(target) as temporary:
        docs.to_disk(temporary)
