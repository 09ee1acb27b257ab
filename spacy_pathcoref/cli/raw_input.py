"""The arguments of the commands that work through unlabelled text."""

from argparse import ArgumentParser

from ..syntax.pipelines import DEFAULT_PIPELINE

RAW_HELP = "a file or folder of text, JSON Lines, CSV, TSV or DocBins"


def add_reading_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--pipeline", default=DEFAULT_PIPELINE, help="the spaCy pipeline (default: %(default)s)")
    add("--column", default="text", help="the field or column with the text (default: %(default)s)")
    add("--encoding", help="the files' encoding (default: detected)")


def add_worker_arguments(parser: ArgumentParser) -> None:
    workers = parser.add_mutually_exclusive_group()
    workers.add_argument(
        "--n-process", type=int, default=-1, metavar="N", help="local workers (default: all cores)"
    )
    workers.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
