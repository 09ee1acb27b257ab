"""Users' texts in CSV and TSV files, as spreadsheets save them and as people type them."""

import csv
import logging
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ..errors import PathcorefError
from .cells import Cells, read_enclosed, read_literal, read_typed
from .decoding import check_text, split_lines
from .faults import ShapeError
from .rows import MAX_ROW_LENGTH, OnBadRow, Record, Table, TableRow

DELIMITERS = ",;\t"
MAX_TITLE_LINES = 20

_MAX_HEADER_LINES = 20
_MAX_ROW_LINES = 1_000_000  # bounds the search for a closing quote
_QUOTE_FIX = "Put the cell in double quotes, and double each quote inside it."
_CHOICE_FIX = "Tell `pathcoref resolve` which, with --cell-quotes enclose or --cell-quotes literal."
_log = logging.getLogger(__name__)


def read_rows(
    blocks: Iterator[str],
    name: str,
    column: str,
    usual_delimiter: str,
    *,
    cell_quotes: str | None,
    on_bad_row: OnBadRow,
) -> Iterator[Record]:
    """A record for each row that is not blank."""
    lines = _Lines(split_lines(blocks, name, MAX_ROW_LENGTH))
    table = _read_header(lines, name, column, usual_delimiter)
    rows, keys = _Rows(lines, name, table, cell_quotes), _distinct_keys(table.header)
    id_key = next((keys[index] for index in _find_column(table.header, "id")), "id")
    while lines.peek():
        place = f"{name}:{lines.number}"
        try:
            row = rows.take(place)
        except PathcorefError as fault:
            if lines.failed:
                raise
            on_bad_row(fault)
            continue
        if row:
            values = dict(zip(keys, row.cells, strict=True))
            yield Record.from_row(values, keys[table.text_index], place, row, id_key)


class _Lines:
    """Lines that can be read more than once before they are taken."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.number = 1  # of the next line
        self.failed = False  # nothing more can be read
        self._lines = lines
        self._held: deque[str] = deque()
        self._length = 0

    @property
    def is_full(self) -> bool:
        return self._length > MAX_ROW_LENGTH or len(self._held) >= _MAX_ROW_LINES

    def ahead(self) -> Iterator[str]:
        yield from self._held
        while not self.is_full:
            try:
                line = next(self._lines, None)
            except PathcorefError:
                self.failed = True
                raise
            if line is None:
                return
            self._held.append(line)
            self._length += len(line)
            yield line

    def peek(self, n_before: int = 0) -> str:
        """One line, or "" beyond the last."""
        return next(islice(self.ahead(), n_before, None), "")

    def take(self, n_lines: int) -> str:
        text = "".join(self._held.popleft() for _ in range(n_lines))
        self.number += n_lines
        self._length -= len(text)
        return text


class _Rows:
    """Chooses how to read each row's quotes, since TSV is written both with quoting and without."""

    def __init__(self, lines: _Lines, name: str, table: Table, cell_quotes: str | None) -> None:
        self._lines, self._name, self._table, self._cell_quotes = lines, name, table, cell_quotes
        self._has_typed_quotes = self._has_warned = False

    def take(self, place: str) -> TableRow | None:
        """The next row, or None if it is blank. A bad row's lines are taken too."""
        number, n_lines = self._lines.number, 1
        try:
            cells = self._choose(place)
            n_lines = len(cells.lines)
        finally:
            check_text(self._lines.take(n_lines), self._name, number)
        if not "".join(cells.values).strip():
            return None
        width = len(self._table.header)
        if not self._fits(cells):
            raise PathcorefError(
                f"{place}: the row has {len(cells.values)} cells, but the header has {width}. It "
                f"starts {cells.lines[0].strip()[:20]!r}. Give it one cell a column, and quote any "
                "cell with a separator or a line break."
            )
        padding = [""] * (width - len(cells.values))
        return TableRow(
            self._table, cells.values[:width] + padding, cells.written[:width] + padding
        )

    def _choose(self, place: str) -> Cells:
        line, delimiter = self._lines.peek(), self._table.delimiter
        if '"' not in line or self._cell_quotes == "literal":
            return read_literal(line, delimiter)
        typed = None if self._cell_quotes else self._typed(line)
        try:
            enclosed = read_enclosed(self._lines.ahead(), delimiter)
        except csv.Error as error:
            if typed is None:
                raise PathcorefError(f"{place}: {self._describe(error)}") from error
            self._has_typed_quotes = True
            return typed
        if typed is None or typed.values == enclosed.values:
            return enclosed
        if not self._fits(enclosed):
            return typed
        return self._settle(enclosed, typed, place)

    def _describe(self, error: csv.Error) -> str:
        if self._lines.is_full and "end of data" in str(error):
            return (
                f"a quote is not closed within the limit of {_MAX_ROW_LINES:,} lines or "
                f"{MAX_ROW_LENGTH:,} characters for one row. Close it, or split the cell."
            )
        return f"broken row ({error}). {_QUOTE_FIX}"

    def _settle(self, enclosed: Cells, typed: Cells, place: str) -> Cells:
        """Both readings fit. Two quotes that were typed as text may pair up by chance."""
        n_lines, delimiter = len(enclosed.lines), self._table.delimiter
        one_column = len(self._table.header) == 1
        if n_lines == 1:
            may_swallow = len(enclosed.values) < len(typed.values)
        else:
            spans_cells = any(delimiter in value for value in enclosed.values)
            may_swallow = bool((spans_cells or one_column) and self._typed(enclosed.lines[-1]))
        if not may_swallow:
            return enclosed
        if self._has_typed_quotes:
            return typed
        last = self._lines.number + n_lines - 1
        doubt = f"{place}: a quote may enclose one cell that ends on line {last}, or be text."
        if not one_column:
            raise PathcorefError(f"{doubt} {_CHOICE_FIX}")
        if not self._has_warned:  # with one column, every cell of several lines looks like this
            _log.warning("%s It is read as one cell. %s", doubt, _CHOICE_FIX)
            self._has_warned = True
        return enclosed

    def _typed(self, line: str) -> Cells | None:
        cells = read_typed(line, self._table.delimiter)
        return cells if cells and self._fits(cells) else None

    def _fits(self, cells: Cells) -> bool:
        extra = cells.values[len(self._table.header) :]
        return len(cells.values) > self._table.text_index and not "".join(extra).strip()


def _read_header(lines: _Lines, name: str, column: str, usual_delimiter: str) -> Table:
    """The delimiter is the one that sets the named column apart: prose misleads csv.Sniffer."""
    top: list[str] = []
    while len(top) <= MAX_TITLE_LINES and (line := lines.peek(n_titles := len(top))):
        top.append(line)
        for delimiter in dict.fromkeys(usual_delimiter + DELIMITERS):
            header = _heading_cells(lines, n_titles, delimiter)
            matches = _find_column(header.values, column)
            if len(matches) > 1:
                raise PathcorefError(
                    f"{name}:{n_titles + 1}: several columns are named {column!r}. "
                    "Rename the others."
                )
            # Below a line as full as this one, the column's name is only some cell's value.
            titles = (_heading_cells(lines, above, delimiter) for above in range(n_titles))
            if matches and all(_n_filled(title) < _n_filled(header) for title in titles):
                heading = check_text(lines.take(n_titles + len(header.lines)), name)
                bare = heading.rstrip("\r\n")
                line_end = heading[len(bare) :] or "\n"
                return Table(header.values, matches[0], delimiter, line_end, bare + line_end)
    number, first = next(((i, line) for i, line in enumerate(top, 1) if line.strip()), (1, ""))
    if not check_text(first, name, number):
        raise PathcorefError(f"{name}: is empty. Give a table with a header.")
    raise ShapeError(
        f"{name}:{number}: no column {column!r} in the header {first.strip()[:200]!r}.",
        "Name the text column with --column, or add a header.",
    )


def _heading_cells(lines: _Lines, start: int, delimiter: str) -> Cells:
    with suppress(csv.Error):
        return read_enclosed(islice(lines.ahead(), start, start + _MAX_HEADER_LINES), delimiter)
    return read_literal(lines.peek(start), delimiter)


def _find_column(header: list[str], column: str) -> list[int]:
    exact = [i for i, name in enumerate(header) if name == column]
    words = column.lower().split()
    return exact or [i for i, name in enumerate(header) if name.lower().split() == words]


def _n_filled(cells: Cells) -> int:
    return sum(bool(value.strip()) for value in cells.values)


def _distinct_keys(header: list[str]) -> list[str]:
    """Spreadsheets allow empty and repeated names, whose cells a dict would lose."""
    return [
        name if name and name not in header[:i] else f"{name}(column {i + 1})"
        for i, name in enumerate(header)
    ]
