"""Users' unlabelled input: plain text, JSON, CSV, TSV and DocBins."""

from collections.abc import Iterator
from pathlib import Path

from spacy.vocab import Vocab

from ..components.long_texts import check_length
from ..errors import PathcorefError
from .decoding import OnCharset, check_text, read_blocks
from .delimited import read_rows
from .docs import read_docs
from .json_rows import read_json_rows
from .paths import Source, ending, source_name
from .rows import OnBadRow, Record, stop

FORMATS = ("text", "jsonl", "csv", "tsv", "docbin")

_FORMAT_BY_ENDING = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "tsv",
    ".spacy": "docbin",
    ".conllu": "conll",  # known only to be refused
    ".conll": "conll",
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
    cell_quotes: str | None = None,
    on_bad_row: OnBadRow = stop,
    on_charset: OnCharset | None = None,
    chats: bool = False,
) -> Iterator[Record]:
    """Stream the texts of one file. Plain text is one record, with its line ends as they are.

    source: A path, "-" for standard input, or a binary stream.
    column: The field or column that holds the text.
    encoding: If None, chardet chooses among UTF-8, UTF-16 and Windows-1252.
    input_format: One of FORMATS. If None, the file's ending decides.
    vocab: The vocabulary of the pipeline that will take a DocBin's Docs.
    cell_quotes: "enclose" or "literal", for a table. If None, each row shows which.
    on_bad_row: Takes the faults that spoil only one row. Any other is raised.
    on_charset: Is told how the file is encoded, before its first record.
    chats: A JSON object may hold a list of messages. Its record's text is that list, as written.
    """
    name, input_format = source_name(source), input_format or format_of(source)
    blocks = read_blocks(source, encoding, on_charset)
    if input_format == "text":
        yield Record(name, _read_plain_text(blocks, name), name)
    elif input_format == "jsonl":
        yield from read_json_rows(blocks, name, column, on_bad_row, chats)
    elif input_format in ("csv", "tsv"):
        delimiter = "," if input_format == "csv" else "\t"
        yield from read_rows(
            blocks, name, column, delimiter, cell_quotes=cell_quotes, on_bad_row=on_bad_row
        )
    elif input_format == "conll":
        raise PathcorefError(
            f"{name}: is a CoNLL-U or CoNLL treebank, not prose. Give its text as a plain file or, "
            "if it has coreference labels, convert it to JSON Lines with `pathcoref convert`."
        )
    elif input_format == "docbin":
        if vocab is None:
            raise PathcorefError(f"{name}: a DocBin needs a vocabulary. Pass vocab=nlp.vocab.")
        for number, doc in enumerate(read_docs(source, vocab), 1):
            yield Record(f"{name}:{number}", doc.text, f"{name}:{number}", doc=doc)
    else:
        raise PathcorefError(
            f"{name}: unknown format {input_format!r}. Use one of {', '.join(FORMATS)}."
        )


def _read_plain_text(blocks: Iterator[str], name: str) -> str:
    """Stops at the limit, because a small compressed file may hold more than the memory."""
    parts, length = [], 0
    for block in blocks:
        parts.append(block)
        length += len(block)
        check_length(length, name)
    return check_text("".join(parts), name)
