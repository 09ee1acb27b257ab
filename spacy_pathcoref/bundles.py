"""The stored form of tables and models: arrays and other files, with a versioned `meta.json`.

meta.json lists each file with its CRC-32, under `arrays` and, from version 2, `files`. An old file
that cannot be deleted, such as a mapped one on Windows, waits in leftovers.json for a later save.
"""

import io
import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import srsly

from .errors import PathcorefError
from .syntax.hashing import KEY_SCHEME

FORMAT_VERSION = 2
META = "meta.json"
_STAMP = ("format", "format_version", "key_scheme", "arrays", "files")
_LEFTOVERS = "leftovers.json"
_FILE_NAME = re.compile(r"\w[\w.-]*")
_COMMANDS = {"tables": "pathcoref bootstrap", "model": "pathcoref train"}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file that takes the path's place once it is whole."""
    temporary = path.with_name(f".{os.urandom(6).hex()}-{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield temporary
        temporary.replace(path)
    except OSError as error:
        raise PathcorefError(
            f"Cannot write {path}: {error.strerror or error}. Free some disk space or check the "
            "folder's permissions, then run again."
        ) from error
    finally:
        if temporary.exists():
            temporary.unlink()


def checksum(path: Path) -> int:
    value = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            value = zlib.crc32(block, value)
    return value


class Bundle:
    """Named arrays, other files and plain data. `kind` is "tables" or "model"."""

    def __init__(
        self,
        kind: str,
        meta: dict[str, Any],
        arrays: dict[str, np.ndarray],
        files: dict[str, bytes] | None = None,
    ) -> None:
        self.kind, self.meta, self.arrays, self.files = kind, meta, arrays, files or {}

    def only(self, prefixes: Iterable[str]) -> "Bundle":
        """With just these arrays, and all else."""
        wanted = tuple(prefixes)
        arrays = {name: array for name, array in self.arrays.items() if name.startswith(wanted)}
        return Bundle(self.kind, self.meta, arrays, self.files)

    def __or__(self, other: "Bundle") -> "Bundle":
        """Both together. The other wins where they have the same name."""
        joined = self.meta | other.meta, self.arrays | other.arrays, self.files | other.files
        return Bundle(self.kind, *joined)

    def _stamped(self, arrays: dict[str, Any], files: dict[str, Any]) -> dict[str, Any]:
        stamp = (f"pathcoref-{self.kind}", FORMAT_VERSION, KEY_SCHEME, arrays, files)
        return {**self.meta, **dict(zip(_STAMP, stamp, strict=True))}

    def to_disk(self, folder: Path) -> None:
        """Files are named by their content and the index goes last, so that a failed write leaves
        the earlier bundle whole and a process that has it mapped is not disturbed."""
        for name in self.files:
            if not _FILE_NAME.fullmatch(name):
                raise PathcorefError(
                    f"Cannot store a file called {name!r}. Use letters, digits, _, . and -."
                )
        earlier = _listed_files(folder)
        arrays = {
            name: _store(folder, name, "npy", partial(_write_array, array))
            for name, array in sorted(self.arrays.items())
        }
        files = {
            name: _store(folder, name, "bin", partial(_write_bytes, data))
            for name, data in sorted(self.files.items())
        }
        with replacing(folder / META) as temporary:
            temporary.write_text(json.dumps(self._stamped(arrays, files), indent=1) + "\n", "utf-8")
        _delete_unlisted(folder, earlier)

    @staticmethod
    def from_disk(kind: str, folder: Path) -> "Bundle":
        """Memory-mapped, and shared between all who ask for the same unchanged folder."""
        if not (folder / META).is_file():
            raise PathcorefError(
                f"No {kind} in {folder}: it has no {META}. Give a folder that "
                f"`{_COMMANDS[kind]}` wrote."
            )
        with reading(kind, folder):
            states = [(folder / name).stat() for name in (META, *sorted(_listed_files(folder)))]
        # On Windows the first is the time of creation.
        changed = tuple((state.st_ctime_ns, state.st_mtime_ns) for state in states)
        return _load(kind, folder.resolve(), changed)

    def to_bytes(self) -> bytes:
        arrays = {}
        for name, array in sorted(self.arrays.items()):
            buffer = io.BytesIO()
            _write_array(array, buffer)
            arrays[name] = buffer.getvalue()
        return srsly.msgpack_dumps(self._stamped(arrays, dict(sorted(self.files.items()))))

    @staticmethod
    def from_bytes(kind: str, data: bytes) -> "Bundle":
        with reading(kind, "the given bytes"):
            stored = srsly.msgpack_loads(data)
            meta = _check_stamp(kind, stored, "the given bytes")
            arrays = {name: np.load(io.BytesIO(file)) for name, file in stored["arrays"].items()}
            return Bundle(kind, meta, arrays, stored.get("files"))


class _Checksum:
    """A file that keeps only the CRC-32 of what is written to it."""

    value = 0

    def write(self, data: bytes) -> None:
        self.value = zlib.crc32(data, self.value)


def _write_array(array: np.ndarray, file: Any) -> None:
    np.save(file, np.ascontiguousarray(array), allow_pickle=False)


def _write_bytes(data: bytes, file: Any) -> None:
    file.write(data)


def _store(folder: Path, name: str, ending: str, write: Callable[[Any], None]) -> dict[str, Any]:
    """Gives the entry for the index. Windows refuses to replace a mapped file, so a file that is
    there already is left alone."""
    crc = _Checksum()
    write(crc)
    path = folder / f"{name}.{crc.value:08x}.{ending}"
    if not (os.access(path, os.R_OK) and checksum(path) == crc.value):
        with replacing(path) as temporary, temporary.open("wb") as file:
            write(file)
    return {"file": path.name, "crc32": crc.value}


def _delete_unlisted(folder: Path, earlier: set[str]) -> None:
    """Windows refuses to delete a mapped file, which is then noted for the next save."""
    note = folder / _LEFTOVERS
    with suppress(OSError, ValueError, TypeError):
        earlier = earlier | {Path(name).name for name in json.loads(note.read_bytes())}
    refused = []
    for name in sorted(earlier - _listed_files(folder)):
        try:
            (folder / name).unlink(missing_ok=True)
        except OSError:
            refused.append(name)
    if refused:
        with replacing(note) as temporary:
            temporary.write_text(json.dumps(refused), "utf-8")
    else:
        note.unlink(missing_ok=True)


def _listed_files(folder: Path) -> set[str]:
    try:
        stored = json.loads((folder / META).read_bytes())
        entries = [*stored["arrays"].values(), *stored.get("files", {}).values()]
        return {Path(entry["file"]).name for entry in entries}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return set()


@contextmanager
def reading(kind: str, source: object) -> Iterator[None]:
    try:
        yield
    except PathcorefError:
        raise
    except (OSError, EOFError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise PathcorefError(
            f"Damaged {kind} in {source}: {error}. Restore or rebuild the folder; for the shipped "
            "one, reinstall spacy-pathcoref."
        ) from error


def _check_stamp(kind: str, stored: dict[str, Any], source: object) -> dict[str, Any]:
    if stored.get("format") != f"pathcoref-{kind}":
        raise PathcorefError(
            f"Expected {kind} in {source}, but found the format {stored.get('format')!r}. "
            "Check the `model` and `tables` settings."
        )
    for name, known in (("format_version", FORMAT_VERSION), ("key_scheme", KEY_SCHEME)):
        if stored[name] > known:
            raise PathcorefError(
                f"A newer release wrote the {kind} in {source}: {name} is {stored[name]}, and this "
                f"one reads up to {known}. Upgrade spacy-pathcoref."
            )
    if stored["key_scheme"] != KEY_SCHEME:  # keys are hashes, so every look-up would miss
        raise PathcorefError(
            f"An older release wrote the {kind} in {source}: key_scheme is {stored['key_scheme']}, "
            f"and this one reads only {KEY_SCHEME}. Run `{_COMMANDS[kind]}` again, or use the "
            "older release."
        )
    return {key: value for key, value in stored.items() if key not in _STAMP}


def _verified(folder: Path, entry: dict[str, Any]) -> Path:
    path = folder / Path(entry["file"]).name
    if checksum(path) != entry["crc32"]:
        raise ValueError(f"{path.name} does not match its checksum")
    return path


@lru_cache(maxsize=16)
def _load(kind: str, folder: Path, _changed: object) -> Bundle:
    with reading(kind, folder):
        stored = json.loads((folder / META).read_bytes())
        meta = _check_stamp(kind, stored, folder)
        arrays = {
            name: np.asarray(np.load(_verified(folder, entry), mmap_mode="r"))
            for name, entry in stored["arrays"].items()
        }
        files = {
            name: _verified(folder, entry).read_bytes()
            for name, entry in stored.get("files", {}).items()
        }
        return Bundle(kind, meta, arrays, files)
