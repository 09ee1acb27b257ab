"""The cells of one CSV or TSV row: the ways to read its quotes, and how to write it back."""

import csv
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, tee
from typing import NamedTuple

from .rows import MAX_ROW_LENGTH, Table, TableRow

_FORMULA_STARTS = ("=", "+", "-", "@")


class Cells(NamedTuple):
    values: list[str]
    written: list[str]  # as they stand, with their quotes
    lines: list[str]


def read_enclosed(lines: Iterable[str], delimiter: str, *, after_spaces: bool = True) -> Cells:
    """The first row, with quotes that enclose a cell. Raises csv.Error if they do not pair.

    after_spaces: A quote opens a cell after spaces too, as in `1, "a, b"`. Never so in TSV.
    """
    after_spaces = after_spaces and delimiter != "\t"
    csv.field_size_limit(MAX_ROW_LENGTH)
    lines, again = tee(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=after_spaces, strict=True)
    parsed = next(reader, [])
    taken = list(islice(again, reader.line_num))
    text = "".join(taken)
    cells, start = Cells([], [], taken), 0
    for value in parsed:
        first = start
        while after_spaces and text.startswith(" ", first):
            first += 1
        quoted = text.startswith('"', first)
        end = first + len(value) + (value.count('"') + 2 if quoted else 0)
        cells.written.append(text[start:end])
        cells.values.append(value if quoted else text[start:end])
        start = end + 1
    return cells


def read_literal(line: str, delimiter: str) -> Cells:
    """A row whose quotes are text like any other."""
    values = line.rstrip("\r\n").split(delimiter)
    return Cells(values, values, [line])


def read_typed(line: str, delimiter: str) -> Cells | None:
    """The other reading of a row: a quote is text anywhere in TSV, and after a space in CSV."""
    if delimiter == "\t":
        return read_literal(line, delimiter)
    try:
        return read_enclosed([line], delimiter, after_spaces=False)
    except csv.Error:
        return None


def write_row(row: TableRow, text: str) -> str:
    """The row as it came, with this text in its text column."""
    table, written = row.table, list(row.written)
    original, as_written = row.cells[table.text_index], written[table.text_index]
    text = defused(text, original)
    if as_written != original:
        text = as_written[: as_written.index('"')] + _quoted(text)
    elif _start(text) == '"' != _start(original) or _breaks_cell(text, table):
        text = _quoted(text)
    written[table.text_index] = text
    return table.delimiter.join(written) + table.line_end


def move_row(row: TableRow, table: Table) -> TableRow:
    """The row in another table with the same header."""
    if table.delimiter == row.table.delimiter:
        return replace(row, table=table)
    written = [_quoted(c) if '"' in c or _breaks_cell(c, table) else c for c in row.cells]
    return TableRow(table, row.cells, written)


def defused(cell: str, original: str = "") -> str:
    """A spreadsheet would run a cell that we made start like a formula."""
    start = _start(cell)
    return f"'{cell}" if start in _FORMULA_STARTS and start != _start(original) else cell


def _start(cell: str) -> str:
    return cell.lstrip()[:1]


def _breaks_cell(cell: str, table: Table) -> bool:
    return any(character in cell for character in (table.delimiter, "\n", "\r"))


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'
