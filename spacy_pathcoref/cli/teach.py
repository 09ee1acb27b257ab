"""Let a teacher label raw text, and train a fast model on its probabilities."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import PathcorefError
from .encoder_options import add_encoder_arguments, encoder_options
from .model_output import UNFINISHED, finish_model, refuse_file
from .raw_input import RAW_HELP, add_reading_arguments, add_worker_arguments

WORK = "teaching"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("raw", type=Path, nargs="+", metavar="RAW", help=RAW_HELP)
    add(
        "--output",
        "-o",
        type=Path,
        required=True,
        metavar="FOLDER",
        help="where the model goes; give it again to resume",
    )
    add("--teacher", default="accurate", metavar="MODEL", help="who labels (default: %(default)s)")
    add("--base", default="default", metavar="MODEL", help="who learns (default: %(default)s)")
    add("--labels", type=Path, nargs="+", default=(), metavar="CORPUS", help="mix these in")
    add("--reader", help="the format of --labels (default: detected)")
    add("--tables", type=Path, metavar="FOLDER", help="the tables (default: the shipped ones)")
    add("--seed", type=int, help="the random seed (default: that of the settings)")
    add("--config", type=Path, metavar="FILE", help="changes to configs/training.cfg")
    add_reading_arguments(parser)
    add_worker_arguments(parser)
    add_encoder_arguments(parser)


def run(arguments: Namespace) -> None:
    from ..bootstrap.driver import corpus_files
    from ..bootstrap.housekeeping import occupying
    from ..bootstrap.parsing import Reading, absolute_pipeline, fast_pipeline
    from ..bootstrap.runner import open_runner
    from ..corpora.reading import read_labelled
    from ..teaching.folder import label_corpus
    from ..teaching.passes import teach_students
    from ..teaching.settings import teaching_settings
    from ..teaching.students import load_students
    from ..teaching.teacher import TeacherSource
    from ..training.examples import parse

    # Whatever can be refused is refused before the hours of labelling.
    output = arguments.output
    refuse_file(output)
    settings = teaching_settings(arguments.config, arguments.seed)
    teacher = TeacherSource.of(arguments.teacher, arguments.tables, encoder_options(arguments))
    students = load_students(arguments.base, arguments.tables, settings)
    _refuse_replacing(output, teacher=arguments.teacher, base=arguments.base)
    files = list(dict.fromkeys(f for raw in arguments.raw for f in corpus_files(raw, output)))
    texts = [text for path in arguments.labels for text in read_labelled(path, arguments.reader)]
    pipeline, shard_length = (
        absolute_pipeline(arguments.pipeline),
        settings["teaching"]["shard_length"],
    )
    reading = Reading(pipeline, shard_length, arguments.column, arguments.encoding)

    work, models = output.resolve() / WORK, {}
    with occupying(work, "teaching run"):
        with open_runner(arguments.scheduler, arguments.n_process) as runner:
            shards = label_corpus(files, work, reading, teacher, runner)
        labelled = dict.fromkeys(students, parse(texts, fast_pipeline(pipeline)))
        for name, model, report in teach_students(students, shards, labelled):
            model.to_disk(output / UNFINISHED / name)
            models[name] = model
            print(report, file=sys.stderr)
        finish_model(models, output, arguments.tables)


def _refuse_replacing(output: Path, **models: str) -> None:
    """The same command, run again, would start from another model."""
    from ..components.sources import SHIPPED_MODELS

    for role, model in models.items():
        if model not in SHIPPED_MODELS and Path(model).resolve() == output.resolve():
            raise PathcorefError(f"{output} is both the {role} and the output. Give a new folder.")
