"""What the settings `model` and `tables` name, and what they were when a component was saved."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from spacy.util import load_config

from .. import locations
from ..bundles import Bundle, reading, replacing
from ..errors import PathcorefError
from ..tables.lookup import load_bundle

OUR_FACTORIES = ("pronoun_resolver", "one_classifier", "one_anaphor_resolver")
SHIPPED_MODELS = ("default", "accurate", "paper")
_DEFAULTS = {"model": "default", "tables": None}
Sources = Mapping[str, str | None]  # by the kind of bundle

_FILE = "sources.json"


def load_model(model: str | Path, factory: str) -> Bundle:
    """A shipped model, or one from a folder that holds it or has a subfolder for each component."""
    folder = locations.MODELS / model if model in SHIPPED_MODELS else Path(model)
    if not folder.is_dir():
        raise PathcorefError(
            f'Unknown model {str(model)!r}: it is not "default", "accurate", "paper" or a folder. '
            "Give one of those names, or a folder that `pathcoref train` wrote."
        )
    inner = (folder / factory / "model", folder / factory)
    return Bundle.from_disk("model", next((path for path in inner if path.is_dir()), folder))


def load_source(kind: str, source: str | None, factory: str) -> Bundle:
    return load_model(str(source), factory) if kind == "model" else load_bundle(source)


def same_source(first: str | None, second: str | None) -> bool:
    """spaCy doubles a $ when it saves a config, and does not halve it again."""
    if first is None or second is None:
        return first == second
    return re.sub(r"\$+", "$", first) == re.sub(r"\$+", "$", second)


def write_sources(folder: Path, sources: Sources) -> None:
    with replacing(folder / _FILE) as temporary:
        temporary.write_text(json.dumps(sources) + "\n", "utf-8")


def read_sources(folder: Path) -> Sources | None:
    """Format 1 has no record of its own, but its pipeline's config is free of overrides."""
    config = folder.parent / "config.cfg"
    with reading("component", folder):
        if (folder / _FILE).exists():
            saved = json.loads((folder / _FILE).read_bytes())
        elif config.exists():
            saved = load_config(config, interpolate=True)["components"].get(folder.name)
        else:
            return None
        return sources_in(saved)


def sources_in(settings: Mapping[str, Any] | None) -> Sources | None:
    if settings is None:
        return None
    return {kind: settings.get(kind, default) for kind, default in _DEFAULTS.items()}
