"""Score a model on labelled text, or run the experiments behind the manual's figures."""

import json
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from ..errors import PathcorefError
from .checkout import experiment_name, import_experiments
from .encoder_options import add_encoder_arguments, encoder_config
from .labelled_input import add_corpus_arguments


def add_arguments(parser: ArgumentParser) -> None:
    add_corpus_arguments(parser, nargs="*")
    add = parser.add_argument
    add("--model", help="default, accurate, paper or a folder")
    add("--tables", metavar="FOLDER", help="the tables (default: the shipped ones)")
    add("--output", "-o", type=Path, metavar="FILE", help="also write the scores to this file")
    add_encoder_arguments(parser)
    add = parser.add_argument_group("experiments, in a checkout of the project").add_argument
    add(
        "--experiment",
        nargs="+",
        type=experiment_name,
        default=(),
        metavar="NAME",
        help="one of those listed in experiments/__init__.py",
    )
    add("--data", type=Path, default=Path("work/data"), metavar="FOLDER", help="the sources")
    add("--work", type=Path, default=Path("work"), metavar="FOLDER", help="what project.yml made")
    add("--docs", type=Path, metavar="FOLDER", help="also write the figures into this manual")


def run(arguments: Namespace) -> None:
    if bool(arguments.corpora) == bool(arguments.experiment):
        raise PathcorefError("Give either a labelled CORPUS or --experiment NAME.")
    (_score if arguments.corpora else _experiment)(arguments)


def _experiment(arguments: Namespace) -> None:
    from ..evaluation.figures import publish

    workbench = import_experiments("workbench")
    if not (arguments.work / "corpus").is_dir():
        raise PathcorefError(
            f"{arguments.work} has no converted corpora. Run `spacy project run convert`."
        )
    bench = workbench.Workbench(arguments.data, arguments.work, arguments.docs)
    for name in arguments.experiment:
        publish(import_experiments(name).run(bench), arguments.docs)


def _score(arguments: Namespace) -> None:
    from ..bundles import replacing
    from ..components.long_texts import resolve_sources
    from ..components.sources import OUR_FACTORIES
    from ..corpora.reading import read_labelled
    from ..evaluation.one_scores import one_outcomes, summarise_ones
    from ..evaluation.pronoun_scores import pronoun_scores
    from ..files.paths import open_path, refuse_overwriting
    from ..syntax.pipelines import load_pipeline
    from ..training.examples import by_layout

    output = arguments.output
    if output:
        if output.is_dir():
            raise PathcorefError(f"{output} is a folder. Give --output a file.")
        refuse_overwriting(output, arguments.corpora)
    corpora = {path: read_labelled(path, arguments.reader) for path in arguments.corpora}
    nlp, lines = load_pipeline(arguments.pipeline), []
    config = {key: value for key in ("model", "tables") if (value := getattr(arguments, key))}
    present = {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    if config and present.intersection(OUR_FACTORIES):
        raise PathcorefError(
            f"{arguments.pipeline} has its own models and tables. Leave out --model and --tables, "
            "or give --pipeline one without our components."
        )
    for name in OUR_FACTORIES:
        if name not in present and name not in nlp.disabled:
            nlp.add_pipe(name, config=config | encoder_config(arguments))
    for path, texts in corpora.items():
        docs = by_layout(texts, partial(nlp.pipe, batch_size=16), partial(resolve_sources, nlp))
        scored = list(zip(texts, docs, strict=True))
        scores = pronoun_scores(scored) | summarise_ones(one_outcomes(scored))
        lines.append(
            json.dumps({"corpus": str(path), **{k: round(v, 4) for k, v in scores.items()}})
        )
        print(lines[-1], flush=True)
    if output:
        with replacing(output) as temporary, open_path(temporary, "wb") as stream:
            stream.write(("\n".join(lines) + "\n").encode())
