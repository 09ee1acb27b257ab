"""Builds on accurate models: their shared encoder learns the labels, and each remembers its own."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ..bundles import Bundle
from ..models.encoder.options import EncoderOptions
from ..models.encoder.runtime import Encoder
from ..settings import Settings
from .encoder.adapting import adapt_encoder
from .examples import Parsed, TooLittleData
from .remembering import remember
from .trainers import report, teaches


def fine_tune(
    models: Mapping[str, Bundle],
    examples: Sequence[Parsed],
    tables: Bundle,
    settings: Settings,
    checkpoints: Path,
    encoder_folder: str | None = None,
) -> tuple[dict[str, Bundle], str]:
    """By component, with a report."""
    skipped: list[str] = []
    try:
        encoder, n_labels = adapt_encoder(
            models["pronoun_resolver"],
            examples,
            tables,
            settings,
            encoder_folder,
            checkpoints,
            skipped,
        )
        reports = [report("The encoder", n_labels, skipped)]
        tuned = {name: model | encoder for name, model in models.items()}
    except TooLittleData as error:
        reports, tuned = [f"The encoder: {error.shortage}"], dict(models)
    running = Encoder(tuned["pronoun_resolver"], EncoderOptions(encoder_folder))
    for name in tuned:
        if own := [example for example in examples if teaches(example.labels, name)]:
            answers, remembered = remember(name, tuned[name], own, tables, running)
            tuned[name] |= answers
            reports.append(f"{name}:\n{remembered}")
    return tuned, "\n".join(reports)
