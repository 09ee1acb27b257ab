"""Users' unlabelled input: plain text, JSON Lines, CSV, TSV and DocBins."""

from collections.abc import Iterator
from pathlib import Path

from spacy.vocab import Vocab

from ..errors import PathcorefError
from .decoding import json_objects, read_lines
from .delimited import read_rows
from .docs import read_docs
from .paths import STDIN, Source, ending, list_files, source_name
from .rows import Record, Table

__all__ = ["FORMATS", "STDIN", "Record", "Table", "format_of", "list_files", "read_texts"]

FORMATS = ("text", "jsonl", "csv", "tsv", "docbin")

_FORMAT_BY_ENDING = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "tsv",
    ".spacy": "docbin",
}


def format_of(source: Source) -> str:
    """The format that the file's ending names. Other files and streams are plain text."""
    return _FORMAT_BY_ENDING.get(ending(Path(source_name(source))), "text")


def read_texts(
    source: Source,
    *,
    column: str = "text",
    encoding: str | None = None,
    input_format: str | None = None,
    vocab: Vocab | None = None,
) -> Iterator[Record]:
    """Stream the texts of one file. Plain text is one record, with its line ends as they are.

    source: A path, "-" for standard input, or a binary stream.
    column: The field or column that holds the text.
    encoding: If None, chardet chooses among UTF-8, UTF-16 and Windows-1252.
    input_format: One of FORMATS. If None, the file's ending decides.
    vocab: The vocabulary of the pipeline that will take a DocBin's Docs.
    """
    name, input_format = source_name(source), input_format or format_of(source)
    if input_format == "text":
        yield Record(name, "".join(read_lines(source, encoding)), name)
    elif input_format == "jsonl":
        yield from _read_json_lines(read_lines(source, encoding), name, column)
    elif input_format in ("csv", "tsv"):
        delimiter = "," if input_format == "csv" else "\t"
        yield from read_rows(read_lines(source, encoding), name, column, delimiter)
    elif input_format == "docbin":
        if vocab is None:
            raise PathcorefError(f"{name}: a DocBin needs a vocabulary. Pass vocab=nlp.vocab.")
        for number, doc in enumerate(read_docs(source, vocab), 1):
            yield Record(f"{name}:{number}", doc.text, f"{name}:{number}", doc=doc)
    else:
        raise PathcorefError(
            f"{name}: unknown format {input_format!r}. Use one of {', '.join(FORMATS)}."
        )


def _read_json_lines(lines: Iterator[str], name: str, column: str) -> Iterator[Record]:
    for number, row in json_objects(lines, name):
        place = f"{name}:{number}"
        if column not in row:
            raise PathcorefError(
                f"{place}: no field {column!r} among {list(row)[:20]}. "
                "Name the text field with --column."
            )
        if not isinstance(row[column], str):
            raise PathcorefError(
                f"{place}: field {column!r} is {row[column]!r:.40}, not a string. "
                "Put the text there, or name the text field with --column."
            )
        yield Record.from_row(row, column, place)
