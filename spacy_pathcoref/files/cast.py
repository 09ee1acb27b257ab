"""A list of characters as a file: a table that users edit in a spreadsheet, or JSON."""

import csv
import io
import json
import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from ..entities.cast import COLUMNS, Cast, Member
from ..errors import PathcorefError
from .cells import defused
from .faults import ShapeError
from .texts import format_of, read_texts

_BETWEEN_ALIASES = re.compile(r"[;|,\r\n]")
_DEFUSED = re.compile("^'(?=[=+@-])")
_GENDERS = {"m": "masc", "male": "masc", "f": "fem", "female": "fem"}


class CastFile(NamedTuple):
    members: list[dict[str, Any]]  # as the config key `cast` takes them
    notes: dict[str, dict[str, Any]]  # by name: the user's own columns


def read_cast(path: Path) -> CastFile:
    if format_of(path) not in ("csv", "tsv", "jsonl"):
        raise PathcorefError(f"{path}: a cast is a .csv, .tsv or .json file. Save it as one.")
    members, notes = [], {}
    try:
        records = list(read_texts(path, column="name"))
    except ShapeError as error:
        raise PathcorefError(
            f"{error.fault} Give each character a name, aliases and a gender."
        ) from error
    for record in records:
        fields = {key.strip().lower(): value for key, value in record.fields.items()}
        own = {key: v for key, v in record.fields.items() if key.strip().lower() not in COLUMNS}
        for key in own:
            meant = get_close_matches(key.lower(), COLUMNS[1:3], 1, 0.75)
            if meant and meant[0] not in fields:
                raise PathcorefError(f"{record.place}: has {key!r}. Call it {meant[0]!r}.")
        aliases, gender = fields.get("aliases") or [], fields.get("gender")
        if isinstance(aliases, str):
            aliases = _BETWEEN_ALIASES.split(_DEFUSED.sub("", aliases))
        if isinstance(gender, str):
            gender = _GENDERS.get(gender.strip().lower(), gender.strip().lower())
        given = {"name": _DEFUSED.sub("", record.text), "aliases": aliases, "gender": gender}
        members.append(Member.read(given, f"{record.place}: the character"))
        notes[members[-1].name] = own
    try:
        Cast(members)
    except PathcorefError as error:
        raise PathcorefError(f"{path}: {error}") from error
    return CastFile([member.to_json() for member in members], notes)


def format_cast(rows: Sequence[dict[str, Any]], file_format: str) -> str:
    if file_format == "json":
        lines = ",\n".join(f"  {json.dumps(row, ensure_ascii=False)}" for row in rows)
        return f"[\n{lines}\n]\n" if rows else "[]\n"
    table = io.StringIO()
    writer = csv.writer(table, delimiter="\t" if file_format == "tsv" else ",", lineterminator="\n")
    columns = list(dict.fromkeys([*COLUMNS, *(key for row in rows for key in row)]))
    writer.writerow(columns)
    for row in rows:
        aliases = "; ".join(_BETWEEN_ALIASES.sub("", alias) for alias in row["aliases"])
        cells = row | {"name": defused(row["name"]), "aliases": defused(aliases)}
        writer.writerow(cells.get(column) for column in columns)
    return table.getvalue()
