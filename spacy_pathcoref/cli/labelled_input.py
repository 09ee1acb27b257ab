"""The arguments of the commands that read labelled corpora."""

from argparse import ArgumentParser
from pathlib import Path

from ..syntax.pipelines import DEFAULT_PIPELINE


def add_corpus_arguments(parser: ArgumentParser, nargs: str = "+") -> None:
    add = parser.add_argument
    add("corpora", type=Path, nargs=nargs, metavar="CORPUS", help="a labelled file or folder")
    add("--reader", help="jsonl, conll2012, conllu, litbank, gap, docbin, markup or your own")
    add("--pipeline", default=DEFAULT_PIPELINE, help="the spaCy pipeline (default: %(default)s)")
