"""Count files, and their merge by ranges of keys, so that no process holds all counts."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..bundles import replacing
from ..tables.counts import CountTable
from .parsing import damaged

_ROWS_IN_MEMORY = 4_000_000


def write_counts(path: Path, table: CountTable) -> None:
    """A row of keys above the rows of counts, so that a range of keys can be read by itself."""
    with replacing(path) as temporary:
        np.save(temporary, np.ascontiguousarray(np.vstack([table.keys, table.counts.T])))


def read_counts(path: Path) -> CountTable:
    try:
        rows = np.asarray(np.load(path, mmap_mode="r"))
    except (OSError, ValueError, EOFError) as error:
        raise damaged(path) from error
    return CountTable(rows[0], rows[1:].T)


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
    shapes = [read_counts(part).counts.shape for part in parts]
    shape = (1 + shapes[0][1], sum(n_keys for n_keys, _ in shapes))
    with replacing(target) as temporary, temporary.open("wb") as file:
        header = {"descr": "<u8", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
        for row in range(shape[0]):
            for table in map(read_counts, parts):
                file.write((table.counts[:, row - 1] if row else table.keys).tobytes())
