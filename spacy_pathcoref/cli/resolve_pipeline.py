"""The pipeline that the options of `pathcoref resolve` describe."""

from pathlib import Path
from typing import Any

from spacy.language import Language

from ..components.base import Component
from ..components.sources import SHIPPED_MODELS, load_model
from ..errors import PathcorefError
from ..syntax.pipelines import DEFAULT_PIPELINE, load_pipeline
from ..tables.lookup import load_bundle

FACTORIES = ("pronoun_resolver", "one_classifier", "one_anaphor_resolver")


def build_pipeline(
    name: str | None,
    *,
    model: str | None,
    tables: str | None,
    threshold: float | None,
    encoder: dict[str, Any],
) -> Language:
    """A pipeline with any of our components keeps them, and the settings that are None here."""
    # Mistakes in these two show before the slow load.
    if tables is not None:
        load_bundle(tables)
    architectures = {} if model is None else _architectures(model)
    nlp = load_pipeline(name or DEFAULT_PIPELINE)
    if not _ours(nlp):
        for factory in FACTORIES:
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
    for name, component in _ours(nlp).items():
        if threshold is not None:
            component.threshold = threshold
        given = {"model": model if name in served else None, "tables": tables}
        sources = {kind: source for kind, source in given.items() if source is not None}
        if sources or encoder:
            _rebuild(nlp, component, sources, encoder)
    return nlp


def _ours(nlp: Language) -> dict[str, Component]:
    return {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, Component)}


def _architectures(model: str) -> dict[str, Any]:
    """By factory. A folder may hold models for only some of the components."""
    held = [f for f in FACTORIES if model not in SHIPPED_MODELS and Path(model, f).is_dir()]
    return {f: load_model(model, f).meta.get("architecture") for f in held or FACTORIES}


def _rebuild(
    nlp: Language, component: Component, sources: dict[str, str], encoder: dict[str, Any]
) -> None:
    # What is not given comes from the component itself: its config may name folders long gone.
    config: dict[str, Any] = dict(nlp.get_pipe_config(component.name))
    config |= {"model": "default", "tables": None, "threshold": component.threshold}
    config |= sources | encoder
    rebuilt: Any = nlp.replace_pipe(component.name, config.pop("factory"), config=config)
    rebuilt.from_bytes(component.to_bytes(exclude=sources))
