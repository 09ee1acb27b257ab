"""Count files, and their merge by ranges of keys, so that no process holds all counts."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from tokenize import TokenError

import numpy as np

from ..bundles import replacing
from ..tables.counts import CountTable
from .parsing import damaged

_ROWS_IN_MEMORY = 4_000_000


def write_counts(path: Path, table: CountTable) -> None:
    """A row of keys above the rows of counts, so that a range of keys can be read by itself."""
    rows = [table.keys, *table.counts.T]
    _write_rows(path, (len(rows), len(table.keys)), rows)


def _write_rows(path: Path, shape: tuple[int, int], runs: Iterable[np.ndarray]) -> None:
    """An .npy file with the numbers' CRC-32 at its end, where NumPy does not look."""
    with replacing(path) as temporary, temporary.open("wb") as file:
        header = {"descr": "<u8", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
        crc = 0
        for run in runs:
            data = run.astype("<u8", copy=False).tobytes()
            crc = zlib.crc32(data, crc)
            file.write(data)
        file.write(crc.to_bytes(4))


def _map_rows(path: Path) -> np.memmap:
    try:
        return np.load(path, mmap_mode="r")
    except (OSError, ValueError, EOFError, TokenError) as error:
        raise damaged(path) from error


def read_counts(path: Path) -> CountTable:
    rows = np.asarray(_map_rows(path))
    return CountTable(rows[0], rows[1:].T)


def verify(path: Path) -> None:
    """Apart from `read_counts`, most of whose callers touch only a little of the file."""
    rows = _map_rows(path)
    with path.open("rb") as file:
        file.seek(rows.offset + rows.nbytes)
        stored = file.read(5)
    if stored and stored != zlib.crc32(rows.ravel().data).to_bytes(4):
        raise damaged(path)


def _slice(table: CountTable, part: int, n_parts: int) -> CountTable:
    bounds = [np.uint64(2**64 * edge // n_parts) for edge in (part, part + 1) if edge < n_parts]
    start, end = [*table.keys.searchsorted(bounds).tolist(), len(table.keys)][:2]
    return CountTable(
        table.keys[start:end].astype(np.uint64), table.counts[start:end].astype(np.uint64)
    )


def merge_part(tables: Iterator[CountTable], part: int, n_parts: int) -> CountTable:
    pending: list[CountTable] = []
    n_rows = 0
    for table in tables:
        pending.append(_slice(table, part, n_parts))
        n_rows += len(pending[-1].keys)
        if n_rows > max(_ROWS_IN_MEMORY, len(pending[0].keys)):
            pending, n_rows = [CountTable.merge(pending)], 0
    return CountTable.merge(pending)


def occurrences(name: str, table: CountTable) -> np.ndarray:
    """A path's third column is the chance of agreement, not a count."""
    return (table.counts[:, :2] if name.endswith("paths") else table.counts).sum(axis=1)


def join_parts(parts: list[Path], target: Path) -> None:
    """Copy the parts end to end on disk."""
    for part in parts:
        verify(part)
    shapes = [_map_rows(part).shape for part in parts]
    n_rows, n_keys = shapes[0][0], sum(shape[1] for shape in shapes)
    runs = (_map_rows(part)[row] for row in range(n_rows) for part in parts)
    _write_rows(target, (n_rows, n_keys), runs)
