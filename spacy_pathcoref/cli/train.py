"""Train the components on labelled text."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..bundles import Bundle
from ..errors import PathcorefError
from ..models.encoder.pretrained import needing_extra
from ..settings import Settings, load_settings
from .labelled_input import add_corpus_arguments
from .model_output import UNFINISHED, finish_model, refuse_file

if TYPE_CHECKING:
    from ..training.examples import Parsed


class _Job(NamedTuple):
    models: dict[str, Bundle]  # by component: what is built on, or copied
    examples: list["Parsed"]
    tables: Bundle
    settings: Settings


def add_arguments(parser: ArgumentParser) -> None:
    add_corpus_arguments(parser)
    add = parser.add_argument
    add("--output", "-o", type=Path, required=True, metavar="FOLDER", help="where the model goes")
    add("--architecture", choices=("default", "paper"), default="default", help="the kind of model")
    add("--base", metavar="MODEL", help="build on default, accurate or a folder")
    add("--encoder-folder", metavar="FOLDER", help="for an accurate base: its pretrained model")
    add("--tables", type=Path, metavar="FOLDER", help="the tables (default: the shipped ones)")
    add("--seed", type=int, help="the random seed (default: that of the settings)")
    add("--config", type=Path, metavar="FILE", help="changes to configs/training.cfg")


def run(arguments: Namespace) -> None:
    from ..bootstrap.parsing import fast_pipeline
    from ..components.sources import OUR_FACTORIES, load_model
    from ..corpora.reading import read_labelled
    from ..tables.lookup import load_bundle
    from ..training.examples import parse
    from ..training.trainers import teaches

    refuse_file(arguments.output)
    settings, tables = (
        load_settings("training.cfg", arguments.config),
        load_bundle(arguments.tables),
    )
    if arguments.seed is not None:
        settings["training"]["seed"] = abs(arguments.seed)
    fallback = arguments.base or arguments.architecture
    models = {name: load_model(fallback, name) for name in OUR_FACTORIES}
    texts = [text for path in arguments.corpora for text in read_labelled(path, arguments.reader)]
    taught = [name for name in OUR_FACTORIES if any(teaches(text, name) for text in texts)]
    if not taught:
        raise PathcorefError('The corpora label no third-person pronoun and no "one". Add labels.')
    fine_tunes = arguments.architecture == "default" and all(
        "encoder" in model.meta for model in models.values()
    )
    if fine_tunes:
        with needing_extra("train"):  # before the parser's minutes
            import torch  # noqa: F401
    job = _Job(models, parse(texts, fast_pipeline(arguments.pipeline)), tables, settings)
    models = _fine_tune(job, arguments) if fine_tunes else _train_each(job, taught, arguments)
    if arguments.base:
        print("The model remembers these labels, so score it on other texts.", file=sys.stderr)
    finish_model(models, arguments.output, arguments.tables)


def _fine_tune(job: _Job, arguments: Namespace) -> dict[str, Bundle]:
    from ..training.fine_tuning import fine_tune

    models, report = fine_tune(*job, arguments.output / UNFINISHED, arguments.encoder_folder)
    print(report, file=sys.stderr)
    return models


def _train_each(job: _Job, taught: list[str], arguments: Namespace) -> dict[str, Bundle]:
    from ..training.trainers import train_component

    models, fallback = dict(job.models), arguments.base or arguments.architecture
    # Set aside until all are done: a stopped run loses none, and does not pass for a whole model.
    unfinished = arguments.output / UNFINISHED
    done: list[str] = []
    for name in models:
        report = f"{name}: no labels, so it is copied from the model {fallback!r}"
        if name in taught:
            base = models[name] if arguments.base else None
            try:
                models[name], report = train_component(
                    name, arguments.architecture, job.examples, job.tables, job.settings, base
                )
            except PathcorefError as error:
                kept = f" The model of {' and '.join(done)} is kept in {unfinished}."
                raise PathcorefError(f"{error}{kept if done else ''}") from error
            models[name].to_disk(unfinished / name)
            done.append(name)
        print(report, file=sys.stderr)
    return models
