"""Fine-tunes a stored encoder on a user's labels."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np

from ...bundles import Bundle
from ...models.encoder.cache import fingerprint, load_base, source_of
from ...models.encoder.pretrained import load_tokenizer
from ...settings import Settings
from ...tables.lookup import TableLookup
from ..examples import Parsed, require_enough
from .examples import LabelledWindow, label_windows
from .fitting import fit_encoder
from .storing import restored_network, stored_encoder

_FEWEST_LABELS = 20


def adapt_encoder(
    model: Bundle,
    examples: Sequence[Parsed],
    tables: Bundle,
    settings: Settings,
    base_folder: str | None,
    checkpoints: Path,
    skipped: list[str],
) -> tuple[Bundle, int]:
    """The new encoder, and how many labels it learnt from."""
    options = settings["encoder"] | settings["adapting_encoder"] | model.meta["encoder"]
    base = load_base(model, source_of(model, base_folder))
    tokenizer = load_tokenizer(base.folder / "tokenizer.json")
    random = np.random.default_rng(settings["training"]["seed"])
    by_text = label_windows(examples, TableLookup(tables), tokenizer, random, skipped)
    labelled = [example for text in by_text for example in text]
    n_labels = sum(len(example.window.anaphors) for example in labelled)
    require_enough(n_labels, _FEWEST_LABELS, "anaphors", model)

    n_subwords = sum(len(example.window.ids) for example in labelled)
    needed = -(-options["min_steps"] * options["step_subwords"] // n_subwords)
    n_passes = max(options["epochs"], min(needed, options["most_epochs"]), 1)
    passes = [labelled[n] for _ in range(n_passes) for n in random.permutation(len(labelled))]
    network = restored_network(model, base, options)
    run = _digest(fingerprint(model), options, passes)
    fit_encoder(network, passes, options, checkpoints / f"{run}.safetensors")
    return stored_encoder(network, base, options, labelled), n_labels


def _digest(model: str, options: object, passes: Sequence[LabelledWindow]) -> str:
    """A checkpoint serves only the same run."""
    digest = sha256(f"{model} {options}".encode())
    for example in passes:
        for array in (*example.window, example.pair_labels, example.anaphor_labels):
            digest.update(array.tobytes())
    return digest.hexdigest()[:16]
