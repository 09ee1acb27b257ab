"""Users' texts in CSV and TSV files, as spreadsheets save them."""

import csv
from collections.abc import Iterator
from itertools import islice, zip_longest

from ..errors import PathcorefError
from .rows import Record, Table

DELIMITERS = ",;\t"
MAX_TITLE_LINES = 20
MAX_CELL_CHARS = 2**31 - 1  # the largest limit that csv takes on every platform

_QUOTE_FIX = "Put the cell in double quotes, and double each quote inside it."


def read_rows(
    lines: Iterator[str], name: str, column: str, usual_delimiter: str
) -> Iterator[Record]:
    """A record for each row that is not blank."""
    csv.field_size_limit(MAX_CELL_CHARS)
    table, text_index, header_line = _read_header(lines, name, column, usual_delimiter)
    keys = _distinct_keys(table.header)
    rows = csv.reader(lines, delimiter=table.delimiter, strict=True)
    while True:
        place = f"{name}:{header_line + rows.line_num + 1}"
        try:
            cells = next(rows, None)
        except csv.Error as error:
            raise PathcorefError(f"{place}: broken row ({error}). {_QUOTE_FIX}") from error
        if cells is None:
            return
        if not "".join(cells).strip():
            continue
        if len(cells) <= text_index or "".join(cells[len(keys) :]).strip():
            raise PathcorefError(
                f"{place}: the row has {len(cells)} cells, but the header has {len(keys)}. "
                "Give it one cell a column, and quote any cell with a separator or a line break."
            )
        row = dict(zip_longest(keys, cells[: len(keys)], fillvalue=""))
        yield Record.from_row(row, keys[text_index], place, table)


def _read_header(
    lines: Iterator[str], name: str, column: str, usual_delimiter: str
) -> tuple[Table, int, int]:
    """The layout, the text column's index and the header's line number.

    The delimiter is the one that sets the named column apart: csv.Sniffer is misled by prose.
    """
    top: list[str] = []
    for line in islice(lines, MAX_TITLE_LINES + 1):
        for delimiter in usual_delimiter + DELIMITERS:
            header = _cells(line, delimiter)
            matches = _find_column(header, column)
            if len(matches) > 1:
                raise PathcorefError(
                    f"{name}:{len(top) + 1}: several columns are named {column!r}. "
                    "Rename the others."
                )
            # Below a line as full as this one, the column's name is only some cell's value.
            if matches and all(_is_title(_cells(above, delimiter), header) for above in top):
                line_end = line[len(line.rstrip("\r\n")) :] or "\n"
                table = Table(tuple(header), delimiter, line_end, "".join(top))
                return table, matches[0], len(top) + 1
        top.append(line)
    number, first = next(((i, line) for i, line in enumerate(top, 1) if line.strip()), (1, ""))
    raise PathcorefError(
        f"{name}:{number}: no column {column!r} in the header {first.strip()[:200]!r}. "
        "Name the text column with --column, or add a header."
    )


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter), [])


def _find_column(header: list[str], column: str) -> list[int]:
    exact = [i for i, name in enumerate(header) if name == column]
    return exact or [i for i, name in enumerate(header) if name.strip().lower() == column.lower()]


def _is_title(cells: list[str], header: list[str]) -> bool:
    return sum(bool(cell.strip()) for cell in cells) < sum(bool(name.strip()) for name in header)


def _distinct_keys(header: tuple[str, ...]) -> list[str]:
    """Spreadsheets allow empty and repeated names, whose cells a dict would lose."""
    return [
        name if name and name not in header[:i] else f"{name}(column {i + 1})"
        for i, name in enumerate(header)
    ]
