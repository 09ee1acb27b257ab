"""The pipeline that the options of `pathcoref resolve` describe."""

import gc
from argparse import Namespace
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import is_package

from ..components.base import Component
from ..components.sources import OUR_FACTORIES, SHIPPED_MODELS, load_model
from ..errors import PathcorefError
from ..files.cast import read_cast
from ..syntax.pipelines import DEFAULT_PIPELINE, load_pipeline
from ..tables.lookup import load_bundle
from .encoder_options import encoder_config

_MOST_NEW_STRINGS = 100_000


@dataclass(frozen=True)
class PipelineOptions:
    """None leaves a setting as the pipeline has it."""

    name: str | None = None
    model: str | None = None
    tables: str | None = None
    threshold: float | None = None
    encoder: dict[str, Any] = field(default_factory=dict, hash=False)
    cast: list[dict[str, Any]] | None = field(default=None, hash=False)

    @classmethod
    def of(cls, arguments: Namespace) -> "PipelineOptions":
        return cls(
            name=arguments.pipeline,
            model=arguments.model,
            tables=arguments.tables,
            threshold=arguments.threshold,
            encoder=encoder_config(arguments),
            cast=read_cast(arguments.cast).members if arguments.cast else None,
        )

    def absolute(self) -> "PipelineOptions":
        """For workers, which start in another folder."""
        folder = self.encoder.get("encoder_folder")
        return replace(
            self,
            name=self.name if self.name and is_package(self.name) else _absolute(self.name),
            model=self.model if self.model in SHIPPED_MODELS else _absolute(self.model),
            tables=_absolute(self.tables),
            encoder=self.encoder | ({"encoder_folder": _absolute(folder)} if folder else {}),
        )


def _absolute(folder: str | None) -> str | None:
    return str(Path(folder).resolve()) if folder and Path(folder).is_dir() else folder


class Pipeline:
    """Loaded again now and then, because spaCy keeps every word that it has seen."""

    def __init__(self, options: PipelineOptions) -> None:
        self._options = options
        self._load()

    def renew_if_grown(self) -> None:
        if len(self.nlp.vocab.strings) > self._n_strings + _MOST_NEW_STRINGS:
            del self.nlp
            gc.collect()  # a pipeline has cycles, and would stay beside its successor
            self._load()

    def _load(self) -> None:
        self.nlp = build_pipeline(self._options)
        self._n_strings = len(self.nlp.vocab.strings)


def build_pipeline(options: PipelineOptions) -> Language:
    """A pipeline with any of our components keeps them, and gets no others."""
    model, tables = options.model, options.tables
    # Mistakes in these two show before the slow load.
    if tables is not None:
        load_bundle(tables)
    architectures = {} if model is None else _architectures(model)
    nlp = load_pipeline(options.name or DEFAULT_PIPELINE)
    if not _ours(nlp):
        for factory in OUR_FACTORIES:
            if factory not in nlp.disabled:
                nlp.add_pipe(factory)
    served = [
        name
        for name, component in _ours(nlp).items()
        if architectures.get(component.FACTORY) in component.ARCHITECTURES
    ]
    if model is not None and not served:
        raise PathcorefError(
            f"{model}: holds no model for {' or '.join(_ours(nlp))}. "
            "Give --model a folder that `pathcoref train` wrote."
        )
    has_resolver = any(each.FACTORY == "pronoun_resolver" for each in _ours(nlp).values())
    if options.cast is not None and not has_resolver:
        raise PathcorefError(f"{options.name} has no pronoun_resolver to take the cast. Add one.")
    for name, component in _ours(nlp).items():
        if options.threshold is not None:
            component.threshold = options.threshold
        given = {"model": model if name in served else None, "tables": tables}
        sources = {kind: source for kind, source in given.items() if source is not None}
        has_cast = options.cast is not None and component.FACTORY == "pronoun_resolver"
        settings = options.encoder | ({"cast": options.cast} if has_cast else {})
        if sources or settings:
            _rebuild(nlp, component, sources, settings)
    return nlp


def _ours(nlp: Language) -> dict[str, Component]:
    return {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, Component)}


def _architectures(model: str) -> dict[str, Any]:
    """By factory. A folder may hold models for only some of the components."""
    held = [f for f in OUR_FACTORIES if model not in SHIPPED_MODELS and Path(model, f).is_dir()]
    return {f: load_model(model, f).meta.get("architecture") for f in held or OUR_FACTORIES}


def _rebuild(
    nlp: Language, component: Component, sources: dict[str, str], settings: dict[str, Any]
) -> None:
    # What is not given comes from the component itself: its config may name folders long gone.
    config: dict[str, Any] = dict(nlp.get_pipe_config(component.name))
    config |= {"model": "default", "tables": None, "threshold": component.threshold}
    config |= sources | settings
    rebuilt: Any = nlp.replace_pipe(component.name, config.pop("factory"), config=config)
    rebuilt.from_bytes(component.to_bytes(exclude=sources))
