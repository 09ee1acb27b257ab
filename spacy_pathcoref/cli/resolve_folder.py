"""The resumable output folder of `pathcoref resolve --scheduler`. All in it is plain data.

work/resolve.json: the version, and the settings that the folder is bound to
work/records/, work/fragments/: each shard's input and its output, as gzipped JSON Lines
"""

import gzip
import hashlib
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..bundles import replacing
from ..errors import PathcorefError
from ..files.decoding import Charset
from ..files.rows import JsonRow, Record, Table, TableRow
from .resolve_formats import Fragment, Frame
from .resolve_output import open_text

FOLDER_VERSION = 1
_TEMPORARY = "." + "[0-9a-f]" * 12 + "-*"  # as `replacing` names them
_SHARD_ENDING = ".jsonl.gz"


@dataclass(frozen=True)
class OutputFolder:
    """Shards are named by their content, and a file takes its name only once it is whole."""

    root: Path

    @property
    def _work(self) -> Path:
        return self.root / "work"

    @property
    def _manifest(self) -> Path:
        return self._work / "resolve.json"

    def _records_file(self, shard: str) -> Path:
        return self._work / "records" / f"{shard}{_SHARD_ENDING}"

    def _fragments_file(self, shard: str) -> Path:
        return self._work / "fragments" / f"{shard}{_SHARD_ENDING}"

    def check_apart(self, inputs: Iterable[Path]) -> None:
        """The folder must be new or ours, and a second run must not read it as input."""
        for path in inputs:
            if self.root.is_relative_to(path.resolve()) or path.resolve().is_relative_to(self.root):
                raise PathcorefError(
                    f"{self.root}: overlaps the input {path}. Give --output a folder outside it."
                )
        others = (p for p in self.root.rglob("[!.]*") if p not in (self._work, self._work / "lock"))
        if self.root.is_file() or (not self._manifest.exists() and any(others)):
            raise PathcorefError(
                f"{self.root}: is neither an empty folder nor one to resume. Give a new folder."
            )

    @contextmanager
    def occupied(self) -> Iterator[None]:
        try:
            self._work.mkdir(parents=True, exist_ok=True)
            # The system frees it when its process ends, even by `kill -9`.
            lock = FileLock(self._work / "lock", timeout=0).acquire()
        except Timeout as error:
            raise PathcorefError(
                f"{self.root}: another run is writing it. Wait for that, or give a new folder."
            ) from error
        except OSError as error:
            raise PathcorefError(
                f"{self.root}: cannot be written ({error.strerror}). Give a writable folder."
            ) from error
        with lock:
            yield

    def claim(self, settings: dict[str, Any]) -> None:
        """Refuse to mix: the first resolved shard binds the folder to its settings."""
        if self._manifest.exists():
            with _reading(self._manifest, "Restore it, or give a new folder."):
                stored = json.loads(self._manifest.read_bytes())
                is_newer, earlier = stored["version"] > FOLDER_VERSION, dict(stored["settings"])
            if is_newer:
                raise PathcorefError(f"{self.root}: is from a newer spacy-pathcoref. Upgrade it.")
            changed = next((key for key in settings if earlier.get(key) != settings[key]), None)
            if changed and any(self._work.glob("fragments/[!.]*")):
                raise PathcorefError(
                    f"{self.root}: was begun with other settings: {changed} was "
                    f"{earlier.get(changed)!r} and is now {settings[changed]!r}. "
                    "Run as before, or give a new folder."
                )
        with replacing(self._manifest) as temporary:
            manifest = {"version": FOLDER_VERSION, "settings": settings}
            temporary.write_text(json.dumps(manifest, indent=1), "utf-8")

    def add_shard(self, records: Iterable[Record], settings: dict[str, Any]) -> str:
        """Its name. That depends on the settings too, for a task may outlive a killed run."""
        data = _json_lines(map(_record_data, records))
        shard = hashlib.sha256(_json_lines([settings]) + data).hexdigest()[:20]
        if not self.is_resolved(shard) and not self._records_file(shard).exists():
            _write(self._records_file(shard), data)
        return shard

    def is_resolved(self, shard: str) -> bool:
        return self._fragments_file(shard).exists()

    def records(self, shard: str, vocab: Vocab) -> list[Record]:
        with _reading(self._records_file(shard)) as path, gzip.open(path) as lines:
            return [_record(json.loads(line), vocab) for line in lines]

    def write_fragments(self, shard: str, fragments: Iterable[Fragment]) -> None:
        data = ({"text": text, "frame": frame and frame._asdict()} for text, frame in fragments)
        _write(self._fragments_file(shard), _json_lines(data))

    def fragments(self, shard: str) -> Iterator[Fragment]:
        with _reading(self._fragments_file(shard)) as path, gzip.open(path) as lines:
            for data in map(json.loads, lines):
                yield Fragment(data["text"], data["frame"] and Frame(**data["frame"]))

    def finish(
        self, name: str, parts: Iterable[str], charset: Charset, shards: Collection[str]
    ) -> Path:
        """Write the output, and delete what only a killed run or an earlier corpus needed."""
        output = self.root / name
        with replacing(output) as temporary, open_text(temporary, charset) as file:
            file.writelines(parts)
        kept = {output, *map(self._fragments_file, shards)}
        leftovers = [*self.root.rglob(_TEMPORARY), *self._work.glob(f"*/*{_SHARD_ENDING}")]
        for path in set(leftovers) - kept:
            path.unlink(missing_ok=True)
        return output


def _json_lines(rows: Iterable[dict[str, Any]]) -> bytes:
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def _write(path: Path, data: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(gzip.compress(data, compresslevel=1, mtime=0))


@contextmanager
def _reading(path: Path, fix: str = "Delete it and run again; the rest is kept.") -> Iterator[Path]:
    try:
        yield path
    except FileNotFoundError as error:
        raise PathcorefError(
            f"{path}: is missing. Check that every machine sees the folder at this path."
        ) from error
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        raise PathcorefError(f"{path}: is damaged. {fix}") from error


def _record_data(record: Record) -> dict[str, Any]:
    data: dict[str, Any] = {
        "id": record.id,
        "text": record.text,
        "place": record.place,
        "layout": record.layout,
    }
    if isinstance(record.row, JsonRow):  # which holds the fields
        data["json_row"] = asdict(record.row)
    elif isinstance(record.row, TableRow):
        data |= {"fields": record.fields, "table_row": asdict(record.row)}
    elif record.doc is not None:
        docbin = DocBin(store_user_data=True, docs=[record.doc])
        data["docbin"] = b64encode(docbin.to_bytes()).decode()
    return data


def _record(data: dict[str, Any], vocab: Vocab) -> Record:
    if row := data.pop("json_row", None):
        data["row"] = JsonRow(**row)
    elif row := data.pop("table_row", None):
        data["row"] = TableRow(Table(**row.pop("table")), **row)
    elif docbin := data.pop("docbin", None):
        (data["doc"],) = DocBin(store_user_data=True).from_bytes(b64decode(docbin)).get_docs(vocab)
    return Record(**data)
