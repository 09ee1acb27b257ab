"""One unlabelled text of a user's, with what is needed to write it back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NoReturn

from spacy.tokens import Doc

from ..errors import PathcorefError

MAX_ROW_LENGTH = 64_000_000  # room for the longest document, with every character escaped

OnBadRow = Callable[[PathcorefError], None]  # if it returns, reading goes on with the next row


def stop(fault: PathcorefError) -> NoReturn:
    raise fault


@dataclass(frozen=True)
class Table:
    """The layout of a CSV or TSV file."""

    header: list[str]
    text_index: int
    delimiter: str
    line_end: str
    heading: str  # the title lines and the header, as they stand


@dataclass(frozen=True)
class TableRow:
    table: Table
    cells: list[str]
    written: list[str]  # the cells as they stand, with their quotes


@dataclass(frozen=True)
class JsonRow:
    """A JSON object as it stands, because parsing rounds numbers and drops repeated keys."""

    before: str  # up to the text's value
    after: str
    others: str  # an object of all fields but the text, on one line
    in_array: bool


@dataclass(frozen=True)
class Record:
    id: str  # the row's "id" field, or else its place
    text: str
    place: str  # "file" or "file:line", for messages
    fields: dict[str, Any] = field(default_factory=dict)  # all but the text, in their order
    row: TableRow | JsonRow | None = None
    doc: Doc | None = None
    layout: str = "text"  # the text's own format, as `resolve_texts` names it, or "messages"

    @classmethod
    def from_row(
        cls,
        values: dict[str, Any],
        column: str,
        place: str,
        row: TableRow | JsonRow,
        id_key: str = "id",
    ) -> "Record":
        fields = {name: value for name, value in values.items() if name != column}
        record_id = place if fields.get(id_key) in (None, "") else str(fields[id_key])
        return cls(record_id, values[column], place, fields, row)
