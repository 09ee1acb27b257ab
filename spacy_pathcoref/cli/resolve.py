"""Resolve the pronouns and "one" in texts, and write resolved text, JSON, CoNLL or a page."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from pathlib import Path

from ..layout.formats import READERS
from .encoder_options import add_encoder_arguments


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files or folders; - or none for standard input"
    )

    reading = parser.add_argument_group("input").add_argument
    reading(
        "--input-format",
        choices=("text", "jsonl", "csv", "tsv", "docbin"),
        help="default: by the file's ending, else text",
    )
    reading(
        "--layout",
        choices=tuple(READERS),
        help="the markup of each document, also in a field or cell "
        "(default: by the file's ending, else text)",
    )
    reading(
        "--column",
        default="text",
        help="the field or column with the text (default: text, else messages)",
    )
    reading("--encoding", help="default: detect UTF-8, UTF-16 or Windows-1252")
    reading(
        "--cell-quotes",
        choices=("enclose", "literal"),
        help="whether a table's quotes enclose cells or are text (default: as each row shows)",
    )
    reading(
        "--on-error",
        choices=("stop", "skip"),
        default="stop",
        help="skip: list each bad row or file, go on, and exit with status 1 (default: stop)",
    )

    writing = parser.add_argument_group("output").add_argument
    writing(
        "--format",
        choices=("text", "json", "html", "conllu", "conll2012"),
        help="text: the input with its text resolved (default); json: a line a document; "
        "html: one page to review and correct; conllu: CorefUD; conll2012: for its scorer",
    )
    writing(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="compressed if it ends in .gz, .bz2 or .xz; a folder with --scheduler "
        "(default: standard output)",
    )
    writing(
        "--chunks",
        type=_count,
        metavar="N",
        help="write a line of JSON for every N sentences, for a search index; the defaults "
        "become --minimal --names --no-quotes and a higher --min-confidence",
    )

    rewriting = parser.add_argument_group("rewriting").add_argument
    for switch, meaning in {
        "--minimal": "keep a pronoun whose referent is already named (default: only in chats)",
        "--names": "give each entity its full name once (default: no)",
        "--quotes": "rewrite inside direct quotations too (default: yes)",
        "--speakers": "write names for I and you (default: no)",
    }.items():
        rewriting(switch, action=BooleanOptionalAction, help=meaning)
    rewriting(
        "--min-confidence",
        type=_probability,
        metavar="P",
        help="make no edit whose confidence is under P (default: 0.5)",
    )

    resolving = parser.add_argument_group("resolving").add_argument
    resolving("--pipeline", help="a spaCy pipeline's name or folder (default: en_core_web_sm)")
    resolving("--model", help="default, accurate, paper, or a trained model's folder")
    resolving("--tables", metavar="FOLDER", help="tables from `pathcoref bootstrap`")
    resolving(
        "--cast", type=Path, metavar="FILE", help="characters, as `pathcoref cast` lists them"
    )
    resolving(
        "--threshold",
        type=_probability,
        metavar="P",
        help="make no link whose confidence is under P (default: 0)",
    )

    working = parser.add_argument_group("workers").add_mutually_exclusive_group().add_argument
    working(
        "--n-process", type=_count, default=1, metavar="N", help="parsing processes (default: 1)"
    )
    working("--scheduler", metavar="ADDRESS", help="run on this Dask cluster; run again to resume")
    parser.set_defaults(refuse_options=parser.error)
    add_encoder_arguments(parser)


def run(arguments: Namespace) -> None:
    if arguments.chunks and arguments.format not in (None, "json"):
        arguments.refuse_options(
            f"--chunks writes JSON Lines. Leave out --format {arguments.format}."
        )
    elif arguments.scheduler is None:
        from .resolve_run import resolve_files

        resolve_files(arguments)
    elif arguments.output is None:
        arguments.refuse_options("--scheduler needs -o FOLDER, on a disk that the workers share.")
    elif arguments.format == "html":
        arguments.refuse_options("--scheduler writes no HTML. Give another --format.")
    else:
        from .resolve_cluster import resolve_on_cluster

        resolve_on_cluster(arguments)


def _probability(value: str) -> float:
    try:
        if 0 <= float(value) <= 1:
            return float(value)
    except ValueError:
        pass
    raise ArgumentTypeError(f"got {value!r}. Give a probability from 0 to 1, such as 0.8.")


def _count(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise ArgumentTypeError(f"got {value!r}. Give 1 or more.")
    return int(value)
