"""Train the components on labelled text."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import PathcorefError
from .labelled_input import add_corpus_arguments
from .model_output import UNFINISHED, finish_model, refuse_file


def add_arguments(parser: ArgumentParser) -> None:
    add_corpus_arguments(parser)
    add = parser.add_argument
    add("--output", "-o", type=Path, required=True, metavar="FOLDER", help="where the model goes")
    add("--architecture", choices=("default", "paper"), default="default", help="the kind of model")
    add("--base", metavar="FOLDER|default", help="build on this model instead of starting afresh")
    add("--tables", type=Path, metavar="FOLDER", help="the tables (default: the shipped ones)")
    add("--seed", type=int, help="the random seed (default: that of the settings)")
    add("--config", type=Path, metavar="FILE", help="changes to configs/training.cfg")


def run(arguments: Namespace) -> None:
    from ..bootstrap.parsing import fast_pipeline
    from ..components.sources import load_model
    from ..corpora.reading import read_labelled
    from ..settings import load_settings
    from ..tables.lookup import load_bundle
    from ..training.examples import OUR_FACTORIES, parse
    from ..training.trainers import teaches, train_component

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
    examples = parse(texts, fast_pipeline(arguments.pipeline))
    # Set aside until all are done: a stopped run loses none, and does not pass for a whole model.
    unfinished = arguments.output / UNFINISHED
    done: list[str] = []
    for name in OUR_FACTORIES:
        report = f"{name}: no labels, so it is copied from the model {fallback!r}"
        if name in taught:
            base = models[name] if arguments.base else None
            try:
                models[name], report = train_component(
                    name, arguments.architecture, examples, tables, settings, base
                )
            except PathcorefError as error:
                kept = f" The model of {' and '.join(done)} is kept in {unfinished}."
                raise PathcorefError(f"{error}{kept if done else ''}") from error
            models[name].to_disk(unfinished / name)
            done.append(name)
        print(report, file=sys.stderr)
    finish_model(models, arguments.output, arguments.tables)
