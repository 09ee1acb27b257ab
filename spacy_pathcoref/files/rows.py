"""One unlabelled text of a user's, with what is needed to write it back."""

from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc


@dataclass(frozen=True)
class Table:
    """The layout of a CSV or TSV file."""

    header: tuple[str, ...]
    delimiter: str
    line_end: str
    preamble: str = ""  # title lines above the header, as they stand

    @property
    def dialect(self) -> dict[str, Any]:
        """Keyword arguments for `csv.writer`."""
        return {"delimiter": self.delimiter, "lineterminator": self.line_end}


@dataclass(frozen=True)
class Record:
    id: str  # the row's "id" field, or else its place
    text: str
    place: str  # "file" or "file:line", for messages
    fields: dict[str, Any] = field(default_factory=dict)  # all but the text, in their order
    column: str = "text"
    column_index: int = 0
    table: Table | None = None
    doc: Doc | None = None

    @classmethod
    def from_row(
        cls, row: dict[str, Any], column: str, place: str, table: Table | None = None
    ) -> "Record":
        fields = {name: value for name, value in row.items() if name != column}
        record_id = place if fields.get("id") in (None, "") else str(fields["id"])
        return cls(record_id, row[column], place, fields, column, list(row).index(column), table)

    def with_text(self, text: str) -> dict[str, Any]:
        """The whole row in its own order, with this text in the text column."""
        items = list(self.fields.items())
        items.insert(self.column_index, (self.column, text))
        return dict(items)
