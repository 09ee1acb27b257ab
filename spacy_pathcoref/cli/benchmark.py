"""Measure the components' time and memory beside the pipeline's."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import PathcorefError
from ..syntax.pipelines import DEFAULT_PIPELINE

_FEWEST_WORDS = 200


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("articles", type=Path, metavar="FILE", help="texts to measure on, in any input format")
    add("--novel", type=Path, metavar="FILE", help="a long text (default: the texts, joined)")
    add("--pipeline", default=DEFAULT_PIPELINE, help="the spaCy pipeline (default: %(default)s)")
    add("--model", default="default", help="default, accurate, paper or a folder")
    add(
        "--zone-texts", type=int, default=100_000, metavar="N", help="texts for the check of growth"
    )
    add("--docs", type=Path, metavar="FOLDER", help="also write the tables into this manual")


def _texts(path: Path) -> list[str]:
    from spacy.vocab import Vocab

    from ..files.paths import list_files
    from ..files.texts import read_texts

    records = (r for file in list_files([path]) for r in read_texts(file, vocab=Vocab()))
    texts = [record.text for record in records if record.text.strip()]
    if sum(len(text.split()) for text in texts) < _FEWEST_WORDS:
        raise PathcorefError(f"{path} is too short to time. Give at least {_FEWEST_WORDS} words.")
    return texts


def run(arguments: Namespace) -> None:
    from ..evaluation.benchmark import Benchmark
    from ..evaluation.figures import publish
    from ..syntax.plain_text import pieces

    if arguments.zone_texts < 1:
        raise PathcorefError(f"--zone-texts is {arguments.zone_texts}. Give 1 or more.")
    texts = _texts(arguments.articles)
    novel = "\n\n".join(_texts(arguments.novel) if arguments.novel else texts)
    articles = [piece for text in texts for piece in pieces(text)]
    benchmark = Benchmark(arguments.pipeline, arguments.model)
    publish(benchmark.run(articles, novel, arguments.zone_texts), arguments.docs)
