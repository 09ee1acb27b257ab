"""The records that `pathcoref resolve` reads, and what a fault among them does."""

import logging
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from spacy.vocab import Vocab

from ..components import long_texts
from ..errors import PathcorefError
from ..files.cells import move_row
from ..files.decoding import BLOCK_BYTES, Charset
from ..files.foreign import refuse_foreign
from ..files.messages import MESSAGES
from ..files.paths import STDIN, list_files, open_bytes
from ..files.rows import Record, Table, TableRow
from ..files.texts import format_of, read_texts
from ..layout.formats import format_of_file
from ..layout.subtitles import check_subtitles

_log = logging.getLogger(__name__)


class Input(NamedTuple):
    source: Path | str  # a file, or STDIN
    format: str
    layout: str

    @classmethod
    def of(cls, source: Path | str, arguments: Namespace) -> "Input":
        kind = arguments.input_format or format_of(source)
        if kind == "docbin" and arguments.layout not in (None, "text"):
            raise PathcorefError(
                f"{source}: a DocBin is tokenised already, so --layout cannot protect its markup. "
                "Give the texts as files or JSON Lines."
            )
        by_ending = format_of_file(source) if kind == "text" else "text"
        return cls(source, kind, arguments.layout or by_ending)


class Reader:
    """Making one checks the files, so that most faults show before the pipeline is loaded."""

    def __init__(self, arguments: Namespace) -> None:
        self._arguments = arguments
        self._n_read = self._n_skipped = 0
        self._charset = Charset()
        sources: list[Path | str] = []
        for path in arguments.paths or [STDIN]:
            with self._skipping():
                sources += _list_sources(path)
        self.inputs = [Input.of(source, arguments) for source in dict.fromkeys(sources)]
        if arguments.on_error == "stop":
            for found in self.inputs:
                _check(found, arguments.encoding)

    def records(self, vocab: Callable[[], Vocab]) -> Iterator[Record]:
        """In order. `vocab` gives the vocabulary for a DocBin's Docs."""
        return _join_tables(record for found in self.inputs for record in self._read(found, vocab))

    def output_charset(self, output_format: str) -> Charset:
        """Known once a record is read. One file with markup keeps its own, which it may declare."""
        has_markup = [found.format == "text" and found.layout != "text" for found in self.inputs]
        return self._charset if has_markup == [True] and output_format == "text" else Charset()

    @property
    def has_skipped(self) -> bool:
        return self._n_skipped > 0

    def report_skipped(self) -> None:
        if self.has_skipped:
            raise PathcorefError(
                f"Bad rows or files skipped: {self._n_skipped:,}. "
                f"Documents resolved: {self._n_read:,}."
            )

    def _read(self, found: Input, vocab: Callable[[], Vocab]) -> Iterator[Record]:
        with self._skipping("Skipped the rest of the file: "):
            for record in read_texts(
                found.source,
                column=self._arguments.column,
                encoding=self._arguments.encoding,
                input_format=found.format,
                vocab=vocab() if found.format == "docbin" else None,
                cell_quotes=self._arguments.cell_quotes,
                on_bad_row=self._skip,
                on_charset=self._note_charset,
                chats=True,
            ):
                with self._skipping():
                    long_texts.check_length(len(record.text), record.place)
                    if record.layout == MESSAGES:
                        self._check_chat(record)
                    else:
                        record = replace(record, layout=found.layout)
                    if record.layout == "subtitles":
                        check_subtitles(record.text, record.place)
                    self._n_read += 1
                    yield record

    def _check_chat(self, record: Record) -> None:
        arguments = self._arguments
        unfit = {"--chunks": arguments.chunks}
        unfit[f"--format {arguments.format}"] = arguments.format not in (None, "text", "json")
        unfit["--layout"] = arguments.layout not in (None, "text")
        if option := next((option for option, is_given in unfit.items() if is_given), None):
            raise PathcorefError(
                f"{record.place}: is a conversation, which is resolved turn by turn. "
                f"Leave out {option}."
            )

    def _note_charset(self, charset: Charset) -> None:
        self._charset = charset

    @contextmanager
    def _skipping(self, after_some: str = "Skipped ") -> Iterator[None]:
        """`after_some` opens the message if documents were read before the fault."""
        n_read = self._n_read
        try:
            yield
        except PathcorefError as fault:
            self._skip(fault, after_some if self._n_read > n_read else "Skipped ")

    def _skip(self, fault: PathcorefError, opening: str = "Skipped ") -> None:
        if self._arguments.on_error == "stop":
            raise fault
        self._n_skipped += 1
        _log.error("%s%s", opening, fault)


def _list_sources(path: str) -> list[Path | str]:
    try:
        return [STDIN] if path == STDIN else [*list_files([path])]
    except OSError as error:
        raise PathcorefError(f"{path}: {error.strerror}. Check the path.") from error


def _check(found: Input, encoding: str | None) -> None:
    path = found.source
    # Opening a pipe to check it would use it up.
    if not isinstance(path, Path) or (path.exists() and not path.is_file()):
        return
    with open_bytes(path) as stream:
        refuse_foreign(stream.read(BLOCK_BYTES), str(path))
    may_be_long = found.format == "text" and path.stat().st_size > long_texts.MAX_LENGTH
    if may_be_long or found.format == "conll":
        next(read_texts(path, encoding=encoding, input_format=found.format))


def _join_tables(records: Iterable[Record]) -> Iterator[Record]:
    """Successive tables with the same header become the first of them."""
    table: Table | None = None
    for record in records:
        if not isinstance(record.row, TableRow):
            table = None
        elif table is None or table.header != record.row.table.header:
            table = record.row.table
        elif table is not record.row.table:
            record = replace(record, row=move_row(record.row, table))
        yield record
