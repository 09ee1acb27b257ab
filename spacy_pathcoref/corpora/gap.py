"""GAP (Webster et al. 2018): a pronoun and two names a row."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..errors import PathcorefError
from ..files.cells import read_enclosed, read_literal
from ..files.decoding import numbered_lines
from ..files.paths import corpus_files
from .checks import OFFSETS_FIX, checked
from .labels import LabelledText, NameChoice, Offsets

ENDINGS = (".tsv",)

_COLUMNS = (
    *("ID", "Text", "Pronoun", "Pronoun-offset"),
    *("A", "A-offset", "A-coref", "B", "B-offset", "B-coref"),
)


def read_gap(path: Path) -> Iterator[LabelledText]:
    for file in corpus_files(path, ENDINGS):
        lines = ((place, line) for place, line in numbered_lines(file) if line.strip())
        place, heading = next(lines, (f"{file}:1", ""))
        names = {name.lower(): name for name in _COLUMNS}
        header = [names.get(name.strip('" ').lower(), "") for name in heading.split("\t")]
        if missing := [name for name in _COLUMNS if name not in header]:
            raise PathcorefError(
                f"{place}: the header lacks {', '.join(missing)}. "
                "Use GAP's columns with tabs between them, or name another reader."
            )
        for place, line in lines:
            row = _row(line, header, place)
            choices = [_choice(row, name, place) for name in "AB"]
            yield checked(LabelledText(row["ID"], row["Text"], place, choices=choices))


def _row(line: str, header: list[str], place: str) -> dict[str, str]:
    """GAP does not quote its cells, but a spreadsheet does. The pronoun's offset tells which."""
    readings = [read_literal(line, "\t")]
    with suppress(csv.Error):
        readings.append(read_enclosed([line], "\t"))
    rows = [
        dict(zip(header, cells.values, strict=True))
        for cells in readings
        if len(cells.values) == len(header)
    ]
    if not rows:
        raise PathcorefError(
            f"{place}: the row has {len(readings[0].values)} cells, but the header has "
            f"{len(header)}. Put one tab between cells, and none inside them."
        )
    return next((row for row in rows if _is_at_offset(row, "Pronoun")), rows[-1])


def _choice(row: dict[str, str], column: str, place: str) -> NameChoice:
    answer = row[f"{column}-coref"]
    if answer.upper() not in ("TRUE", "FALSE"):
        raise PathcorefError(f"{place}: {column}-coref is {answer!r}. Write TRUE or FALSE.")
    start, end = _locate(row, column, place)
    return NameChoice(_locate(row, "Pronoun", place), start, end, answer.upper() == "TRUE")


def _is_at_offset(row: dict[str, str], column: str) -> bool:
    offset = row[f"{column}-offset"]
    return offset.isdecimal() and row["Text"].startswith(row[column], int(offset))


def _locate(row: dict[str, str], column: str, place: str) -> Offsets:
    words, offset = row[column], row[f"{column}-offset"]
    if not _is_at_offset(row, column):
        raise PathcorefError(f"{place}: {words!r} is not at offset {offset!r}. {OFFSETS_FIX}")
    return int(offset), int(offset) + len(words)
