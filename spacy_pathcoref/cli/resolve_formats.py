"""The output formats of `pathcoref resolve`. Each turns a stream of results into one of text."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from spacy.tokens import Doc

from ..files.texts import Record, Table
from ..page import Section, stream_page
from ..rewriting import Replacement, apply_replacements

_FORMULA_STARTS = ("=", "+", "-", "@")
# JSON allows these in a string, but many readers end a line at them.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


@dataclass(frozen=True)
class Result:
    record: Record
    input_format: str
    doc: Doc
    replacements: list[Replacement]

    @property
    def resolved_text(self) -> str:
        return apply_replacements(self.record.text, 0, self.replacements)


def as_text(results: Iterable[Result]) -> Iterator[str]:
    """Each record in its input's own form. Tables with one header are joined under it."""
    table: Table | None = None
    separator = ""
    for result in results:
        record, text = result.record, result.resolved_text
        if record.table is None:
            table = None
            if result.input_format == "jsonl":
                text = _json_line(record.with_text(text))
            elif result.input_format == "docbin":
                text += "" if text.endswith("\n") else "\n"
        else:
            heading = ""
            if table is None or table.header != record.table.header:
                table = record.table
                heading = table.preamble + _table_row(table.header, table)
            cells = record.with_text(_defused(text, record.text)).values()
            text = heading + _table_row(cells, table)
        if text:
            yield separator + text
            separator = "" if text.endswith(("\n", "\r")) else "\n"


def as_json(results: Iterable[Result]) -> Iterator[str]:
    for result in results:
        record = result.record
        yield _json_line(
            {
                "id": record.id,
                "source": record.place,
                "fields": record.fields,  # apart, so that no name of the user's meets one of ours
                "text": record.text,
                "resolved_text": result.resolved_text,
                "replacements": list(map(asdict, result.replacements)),
                **result.doc._.coref.to_json(),
            }
        )


def as_html(results: Iterable[Result]) -> Iterator[str]:
    return stream_page(Section(r.doc, r.resolved_text, r.record.id) for r in results)


FORMATTERS: dict[str, Callable[[Iterable[Result]], Iterator[str]]] = {
    "text": as_text,
    "json": as_json,
    "html": as_html,
}


def _json_line(row: dict[str, Any]) -> str:
    return json.dumps(row, ensure_ascii=False).translate(_LINE_SEPARATORS) + "\n"


def _table_row(cells: Iterable[str], table: Table) -> str:
    # Some Pythons quote only the line breaks that are in the writer's own line end.
    row = io.StringIO()
    csv.writer(row, delimiter=table.delimiter, lineterminator="\r\n").writerow(cells)
    return row.getvalue().removesuffix("\r\n") + table.line_end


def _defused(cell: str, original: str) -> str:
    """A spreadsheet would run a cell that a replacement made start like a formula."""
    start = cell.lstrip()[:1]
    return f"'{cell}" if start in _FORMULA_STARTS and start != original.lstrip()[:1] else cell
