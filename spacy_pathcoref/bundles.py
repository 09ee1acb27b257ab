"""The stored form of tables and models: a folder of arrays with a versioned `meta.json`."""

import io
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import srsly

from .errors import PathcorefError
from .syntax.hashing import KEY_SCHEME

FORMAT_VERSION = 1
META = "meta.json"
_STAMP = ("format", "format_version", "key_scheme", "arrays")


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
    """Named arrays and plain data. `kind` is "tables" or "model"."""

    def __init__(self, kind: str, meta: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
        self.kind, self.meta, self.arrays = kind, meta, arrays

    def only(self, prefixes: Iterable[str]) -> "Bundle":
        wanted = tuple(prefixes)
        arrays = {name: array for name, array in self.arrays.items() if name.startswith(wanted)}
        return Bundle(self.kind, self.meta, arrays)

    def _stamped(self, arrays: dict[str, Any]) -> dict[str, Any]:
        stamp = (f"pathcoref-{self.kind}", FORMAT_VERSION, KEY_SCHEME, arrays)
        return {**self.meta, **dict(zip(_STAMP, stamp, strict=True))}

    def to_disk(self, folder: Path) -> None:
        """Files are named by their content and the index goes last, so that a failed write leaves
        the earlier bundle whole and a process that has it mapped is not disturbed."""
        earlier = _listed_files(folder)
        files = {}
        for name, array in sorted(self.arrays.items()):
            crc = zlib.crc32(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
            path = folder / f"{name}.{crc:08x}.npy"
            with replacing(path) as temporary:
                np.save(temporary, np.ascontiguousarray(array), allow_pickle=False)
            files[name] = {"file": path.name, "crc32": checksum(path)}
        with replacing(folder / META) as temporary:
            temporary.write_text(json.dumps(self._stamped(files), indent=1) + "\n", "utf-8")
        for name in earlier - _listed_files(folder):
            (folder / name).unlink(missing_ok=True)

    @staticmethod
    def from_disk(kind: str, folder: Path) -> "Bundle":
        """Memory-mapped, and shared between all who ask for the same unchanged folder."""
        if not (folder / META).is_file():
            command = "bootstrap" if kind == "tables" else "train"
            raise PathcorefError(
                f"No {kind} in {folder}: it has no {META}. Give a folder that "
                f"`pathcoref {command}` wrote."
            )
        files = [*sorted(folder.glob("*.npy")), folder / META]
        return _load(kind, folder.resolve(), tuple(file.stat().st_ctime_ns for file in files))

    def to_bytes(self) -> bytes:
        files = {}
        for name, array in sorted(self.arrays.items()):
            buffer = io.BytesIO()
            np.save(buffer, np.ascontiguousarray(array), allow_pickle=False)
            files[name] = buffer.getvalue()
        return srsly.msgpack_dumps(self._stamped(files))

    @staticmethod
    def from_bytes(kind: str, data: bytes) -> "Bundle":
        with reading(kind, "the given bytes"):
            stored = srsly.msgpack_loads(data)
            meta = _check_stamp(kind, stored, "the given bytes")
            files = stored["arrays"].items()
            return Bundle(kind, meta, {name: np.load(io.BytesIO(file)) for name, file in files})


def _listed_files(folder: Path) -> set[str]:
    try:
        arrays = json.loads((folder / META).read_bytes())["arrays"]
        return {Path(entry["file"]).name for entry in arrays.values()}
    except (OSError, ValueError, KeyError, TypeError):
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
    return {key: value for key, value in stored.items() if key not in _STAMP}


@lru_cache(maxsize=16)
def _load(kind: str, folder: Path, _changed: tuple[int, ...]) -> Bundle:
    with reading(kind, folder):
        stored = json.loads((folder / META).read_bytes())
        meta = _check_stamp(kind, stored, folder)
        arrays = {}
        for name, entry in stored["arrays"].items():
            path = folder / Path(entry["file"]).name
            if checksum(path) != entry["crc32"]:
                raise ValueError(f"{path.name} does not match its checksum")
            arrays[name] = np.asarray(np.load(path, mmap_mode="r"))
        return Bundle(kind, meta, arrays)
