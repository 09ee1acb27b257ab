"""Count path coreference, gender and mutual information from unlabelled text."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .. import locations
from .raw_input import RAW_HELP, add_reading_arguments, add_worker_arguments


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", type=Path, metavar="CORPUS", help=RAW_HELP)
    add("out", type=Path, metavar="OUT", help="the folder for the tables; give it again to resume")
    add("--config", type=Path, metavar="FILE", help="changes to configs/bootstrap.cfg")
    add_reading_arguments(parser)
    add("--base", metavar="FOLDER|default", help="add these tables' counts at every stage")
    add(
        "--published-gender",
        type=Path,
        metavar="FOLDER",
        help="add Bergsma & Lin's gender table (gender*.gz) to the result",
    )
    add_worker_arguments(parser)


def run(arguments: Namespace) -> None:
    from ..bootstrap.driver import bootstrap
    from ..bootstrap.runner import open_runner
    from ..settings import load_settings

    settings = load_settings("bootstrap.cfg", arguments.config)
    base = locations.TABLES if arguments.base == "default" else arguments.base
    with open_runner(arguments.scheduler, arguments.n_process) as runner:
        tables = bootstrap(
            arguments.corpus,
            arguments.out,
            settings,
            runner,
            pipeline=arguments.pipeline,
            column=arguments.column,
            encoding=arguments.encoding,
            base=None if base is None else Path(base),
            published_gender=arguments.published_gender,
        )
    n_words = [source["words"] for source in tables.meta["sources"] if "words" in source][-1]
    n_pronoun_paths, n_noun_paths, n_genders, n_triples = (
        len(tables.arrays[f"{name}.keys"])
        for name in ("pronoun_paths", "noun_paths", "gender", "triples")
    )
    print(
        f"Counted {n_words:,} words. {arguments.out} holds {n_pronoun_paths + n_noun_paths:,} "
        f"path entries, {n_genders:,} gender entries and {n_triples:,} triples."
    )
