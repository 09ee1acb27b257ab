"""Train the accurate model's encoder on the converted corpora. Run it again to resume."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from experiments.workbench import Workbench
from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.components.sources import load_model
from spacy_pathcoref.models.encoder.pretrained import Pretrained, Source, load_tokenizer
from spacy_pathcoref.pronouns.default import DefaultModel
from spacy_pathcoref.tables.lookup import TableLookup
from spacy_pathcoref.training.encoder.examples import LabelledWindow, label_windows
from spacy_pathcoref.training.encoder.fitting import fit_encoder, standardise
from spacy_pathcoref.training.encoder.network import Adapted, EncoderNetwork
from spacy_pathcoref.training.encoder.storing import restored_network, stored_encoder
from spacy_pathcoref.training.gender_swap import swapped
from spacy_pathcoref.training.recipes import ENCODER_ROUNDS, ENTITY_ROUND, Portion, is_for_blending

STANDARDISING_WINDOWS = 16


def portion_windows(
    bench: Workbench, portion: Portion, base: Pretrained, seed: int, resolver: DefaultModel | None
) -> Iterator[list[LabelledWindow]]:
    """In lists that are not to be parted."""
    examples = [
        example._replace(weight=portion.weight)
        for number, example in enumerate(bench.examples(portion.corpus))
        if not is_for_blending(portion.corpus, number)
    ]
    if portion.swap_genders:
        examples = [swapped(example) or example for example in examples]
    random = np.random.default_rng(seed)
    runs = random.permutation(len(examples) // portion.run)
    runs = runs[round(portion.start * len(runs)) : round(portion.end * len(runs))]
    chosen = [examples[portion.run * run + n] for run in runs for n in range(portion.run)]
    tokenizer = load_tokenizer(base.folder / "tokenizer.json")
    by_text = list(
        label_windows(chosen, TableLookup(bench.tables), tokenizer, random, [], resolver)
    )
    for start in range(0, len(by_text), portion.run):
        labelled = [example for text in by_text[start : start + portion.run] for example in text]
        yield from [labelled] if portion.run > 1 else ([example] for example in labelled)


def round_windows(
    work: Path,
    portions: tuple[Portion, ...],
    base: Pretrained,
    seed: int,
    resolver: DefaultModel | None = None,
) -> list[LabelledWindow]:
    units = []
    for portion in portions:
        found = list(portion_windows(Workbench(work, work, None), portion, base, seed, resolver))
        windows = [example.window for unit in found for example in unit]
        n_labels, n_subwords = np.sum([(len(w.anaphors), len(w.ids)) for w in windows], axis=0)
        print(f"{portion.corpus}: {n_labels} labels in {n_subwords} subwords", flush=True)
        units += found
    order = np.random.default_rng(seed).permutation(len(units))
    return [example for place in order for example in units[place]]


def first_rounds(work: Path, base: Pretrained, seed: int) -> Bundle:
    settings, folder = Workbench.settings()["encoder"], work / "encoder"
    torch.manual_seed(seed)
    network = EncoderNetwork(base, settings)
    for number, portions in enumerate(ENCODER_ROUNDS, 1):
        labelled = round_windows(work, portions, base, seed)
        if number == 1:
            standardise(network, labelled[:STANDARDISING_WINDOWS])
        checkpoint = folder / f"round-{number}-seed-{seed}.safetensors"
        fit_encoder(network, labelled, settings, checkpoint, settle=number == len(ENCODER_ROUNDS))
    return stored_encoder(network, base, settings, labelled)


def main(work: Path, seed: int = 0, start: Path | None = None, bfloat16: bool = False) -> None:
    """`start` is a model that has had the first rounds. `bfloat16` speeds up the last one, on a
    processor that has it."""
    settings = Workbench.settings()
    options = settings["encoder"] | settings["entity_round"]
    base = Pretrained(Source(options["base"], options["revision"]).fetch())
    model = Bundle.from_disk("model", start) if start else first_rounds(work, base, seed)
    network = restored_network(model, base, options)
    if bfloat16:
        torch.set_float32_matmul_precision("medium")
        for module in network.modules():
            if isinstance(module, Adapted):
                module.halve()
    resolver = DefaultModel(load_model("default", "pronoun_resolver"))
    labelled = round_windows(work, ENTITY_ROUND, base, seed, resolver)
    fit_encoder(network, labelled, options, work / f"encoder/entities-seed-{seed}.safetensors")
    stored_encoder(network, base, options, labelled).to_disk(work / "encoder/model")


if __name__ == "__main__":
    run_script(main)
