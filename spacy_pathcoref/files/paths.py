"""Finding and opening input files, compressed or not."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

from ..errors import PathcorefError

STDIN = "-"
Source = Path | str | IO[bytes]  # a path, STDIN or an open binary stream

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_SCHEME = re.compile(r"[A-Za-z][\w+.:-]+:")  # one letter would be a Windows drive


def refuse_remote(path: Path) -> None:
    """To pathlib, "s3://bucket/out" is a local folder named "s3:" with two more inside."""
    if len(path.parts) > 1 and _SCHEME.fullmatch(path.parts[0]):
        raise PathcorefError(
            f"{path.parts[0]}//{'/'.join(path.parts[1:])}: is an address, and only local paths "
            "can be used. Give a local or mounted path, and copy the files with another tool."
        )


def list_files(paths: Iterable[Path | str]) -> list[Path]:
    """The named files in the order given, each folder's files sorted, without its hidden ones."""
    files = []
    for path in map(Path, paths):
        refuse_remote(path)
        if not path.exists():
            raise PathcorefError(f"{path}: no such file or folder. Check the path.")
        found = _visible_files(path) if path.is_dir() else [path]
        if not found:
            raise PathcorefError(f"{path}: the folder holds no files. Check the path.")
        files += found
    return list(dict.fromkeys(files))


def refuse_overwriting(output: Path, inputs: Iterable[Path]) -> None:
    if output.exists() and any(map(output.samefile, list_files(inputs))):
        raise PathcorefError(f"{output} is one of the inputs. Give --output another name.")


def corpus_files(path: Path, endings: Collection[str]) -> list[Path]:
    """The file itself, whatever its name, or the folder's files with one of these endings."""
    files = [file for file in list_files([path]) if file == path or ending(file) in endings]
    if not files:
        raise PathcorefError(
            f"{path}: the folder holds no file ending in {', '.join(endings)}. "
            "Check the path and the reader."
        )
    return files


def uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in _OPENERS else path


def ending(path: Path) -> str:
    """The ending that tells the format: ".jsonl" for "News.JSONL.xz"."""
    return uncompressed(path).suffix.lower()


def source_name(source: Source) -> str:
    return str(source) if isinstance(source, Path | str) and source != STDIN else "<stdin>"


def open_path(path: Path, mode: str) -> IO[bytes]:
    return _OPENERS.get(path.suffix.lower(), io.open)(path, mode)


@contextmanager
def open_bytes(source: Source) -> Iterator[IO[bytes]]:
    """Open for reading. A failure to open, read or decompress becomes a PathcorefError."""
    name = source_name(source)
    if source == STDIN:
        source = sys.stdin.buffer
    try:
        with (
            open_path(Path(source), "rb") if isinstance(source, Path | str) else nullcontext(source)
        ) as stream:
            yield stream
    except FileNotFoundError as error:
        raise PathcorefError(f"{name}: no such file. Check the path.") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise PathcorefError(
            f"{name}: cannot be read ({cause}). "
            "Check that it is a whole, readable file and that its ending fits its contents."
        ) from error


def _visible_files(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if not path.is_dir()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
