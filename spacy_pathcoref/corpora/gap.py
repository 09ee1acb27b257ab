"""GAP (Webster et al. 2018): a pronoun and two names a row."""

from collections.abc import Iterator
from pathlib import Path

from ..errors import PathcorefError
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
        # GAP does not quote its cells, so a quotation mark is part of the text.
        rows = ((place, line.split("\t")) for place, line in numbered_lines(file) if line.strip())
        place, header = next(rows, (f"{file}:1", []))
        if missing := [name for name in _COLUMNS if name not in header]:
            raise PathcorefError(
                f"{place}: the header lacks {', '.join(missing)}. "
                "Use GAP's columns, or name another reader."
            )
        for place, cells in rows:
            if len(cells) != len(header):
                raise PathcorefError(
                    f"{place}: the row has {len(cells)} cells, but the header has {len(header)}. "
                    "Put one tab between cells, and none inside them."
                )
            row = dict(zip(header, cells, strict=True))
            choices = [_choice(row, name, place) for name in "AB"]
            yield checked(LabelledText(row["ID"], row["Text"], place, choices=choices))


def _choice(row: dict[str, str], column: str, place: str) -> NameChoice:
    answer = row[f"{column}-coref"]
    if answer.upper() not in ("TRUE", "FALSE"):
        raise PathcorefError(f"{place}: {column}-coref is {answer!r}. Write TRUE or FALSE.")
    start, end = _locate(row, column, place)
    return NameChoice(_locate(row, "Pronoun", place), start, end, answer.upper() == "TRUE")


def _locate(row: dict[str, str], column: str, place: str) -> Offsets:
    words, offset = row[column], row[f"{column}-offset"]
    if not offset.isdecimal() or not row["Text"].startswith(words, int(offset)):
        raise PathcorefError(f"{place}: {words!r} is not at offset {offset!r}. {OFFSETS_FIX}")
    return int(offset), int(offset) + len(words)
