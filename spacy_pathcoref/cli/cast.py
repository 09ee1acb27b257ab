"""List a book's characters, with their aliases, gender, mentions and quotations."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..layout.formats import READERS
from .encoder_options import add_encoder_arguments


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("book", metavar="BOOK", help="a text, Markdown or HTML file; - for standard input")
    add("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    add(
        "--format", choices=("csv", "tsv", "json"), help="default: by the output's ending, else csv"
    )
    add("--cast", dest="cast_file", type=Path, metavar="FILE", help="an edited list to start from")
    add("--layout", choices=tuple(READERS), help="default: by the book's ending")
    add("--encoding", help="default: detect UTF-8, UTF-16 or Windows-1252")
    add("--pipeline", help="a spaCy pipeline's name or folder (default: en_core_web_sm)")
    add("--model", help="default, accurate, paper, or a trained model's folder")
    add_encoder_arguments(parser)
    # `run` reads the cast itself, because it needs the user's own columns too.
    parser.set_defaults(tables=None, threshold=None, input_format=None, cast=None)


def run(arguments: Namespace) -> None:
    from ..components.long_texts import resolve_texts
    from ..entities.cast import Cast
    from ..errors import PathcorefError
    from ..files.cast import format_cast, read_cast
    from ..files.decoding import Charset
    from ..files.paths import STDIN
    from ..files.texts import format_of, read_texts
    from ..records.characters import list_characters
    from .resolve_inputs import Input
    from .resolve_output import check_output, open_output
    from .resolve_pipeline import PipelineOptions, build_pipeline

    book = Input.of(STDIN if arguments.book == STDIN else Path(arguments.book), arguments)
    if book.format != "text":
        raise PathcorefError(f"{book.source}: holds rows of texts. Give one book as a text file.")
    (record,) = read_texts(book.source, encoding=arguments.encoding)
    path: Path | None = arguments.output
    check_output(path, [book])
    options = PipelineOptions.of(arguments)
    notes: dict[str, dict[str, Any]] = {}
    if arguments.cast_file:
        members, notes = read_cast(arguments.cast_file)
        options = replace(options, cast=members)
    # Without --cast, nothing of an edited list would be kept.
    if (
        path
        and path.is_file()
        and path.stat().st_size
        and not (arguments.cast_file and path.samefile(arguments.cast_file))
    ):
        raise PathcorefError(
            f"{path}: exists, and may hold your edits. Give --cast {path} to keep them, delete it, "
            "or write to another file."
        )
    nlp = build_pipeline(options)
    others = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory.startswith("one_")]
    with nlp.select_pipes(disable=others):
        (doc,) = resolve_texts(nlp, [record.text], format=book.layout)
    rows = list_characters(doc._.coref, Cast.read(options.cast).members)
    rows = [row | notes.get(row["name"], {}) for row in rows]
    by_ending = {"jsonl": "json", "tsv": "tsv"}.get(format_of(path), "csv") if path else "csv"
    file_format = arguments.format or by_ending
    text = format_cast(rows, file_format)
    # Without the mark, Excel takes UTF-8 for Windows-1252.
    mark = "\ufeff" if path and file_format != "json" and not text.isascii() else ""
    with open_output(path, Charset("utf-8", mark)) as output:
        output.write(text)
