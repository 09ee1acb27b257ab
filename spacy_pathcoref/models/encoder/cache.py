"""Prepares an encoder once, in the Hugging Face cache, for ONNX Runtime to load."""

import json
import shutil
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from ...bundles import Bundle
from ...errors import PathcorefError
from .pretrained import Pretrained, Source, needing_extra

# A prepared folder is found by this, too: raise it whenever the graph changes.
_GRAPH_VERSION = 2


class Prepared(NamedTuple):
    graph: Path
    tokenizer: Path


_FILES = Prepared(Path("encoder.onnx"), Path("tokenizer.json"))


def fingerprint(model: Bundle) -> str:
    """The same for all models that share an encoder."""
    digest = sha256(json.dumps(model.meta["encoder"], sort_keys=True).encode())
    for name, array in sorted(model.arrays.items()):
        if name.startswith("encoder."):
            digest.update(array.tobytes())
    return digest.hexdigest()[:20]


def source_of(model: Bundle, folder: str | None = None) -> Source:
    spec = model.meta["encoder"]
    return Source(folder, "") if folder else Source(spec["base"], spec["revision"])


def prepare(model: Bundle, folder: str | None = None, *, quantised: bool = True) -> Prepared:
    """`folder` holds the base model. It, or the network, is needed only the first time."""
    with needing_extra("accurate"):
        from huggingface_hub import constants
    name = f"{fingerprint(model)}-{'int8' if quantised else 'float32'}-{_GRAPH_VERSION}"
    target = Path(constants.HF_ASSETS_CACHE, "spacy-pathcoref", "encoders", name)
    try:
        if not target.is_dir():
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(target.with_suffix(".lock")):
                if not target.is_dir():
                    _build(model, source_of(model, folder), quantised, target)
    except OSError as error:
        raise PathcorefError(
            f"Cannot prepare the encoder in Hugging Face's cache: {error}. Free some disk space, "
            "or point HF_HOME at a folder that can be written."
        ) from error
    return Prepared(*(target / file for file in _FILES))


def load_base(model: Bundle, source: Source) -> Pretrained:
    base, spec = Pretrained(source.fetch()), model.meta["encoder"]
    if base.checksum() != spec["checksum"]:
        raise PathcorefError(
            f"{source.name} is not the model that the adapters were trained on. Give a folder "
            f"with {spec['base']} at revision {spec['revision'] or 'unknown'}."
        )
    return base


def _build(model: Bundle, source: Source, quantised: bool, target: Path) -> None:
    """The folder gets its name when it is whole, so a killed process leaves nothing in use."""
    with needing_extra("accurate"):
        from .graph import write_graph
    base, draft = load_base(model, source), target.with_suffix(".draft")
    draft.mkdir(exist_ok=True)
    n_layers = model.meta["encoder"]["layers"]
    write_graph(base, model.arrays, n_layers, quantised, draft / _FILES.graph)
    shutil.copyfile(base.folder / _FILES.tokenizer, draft / _FILES.tokenizer)
    draft.rename(target)
