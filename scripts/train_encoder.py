"""Train the accurate model's encoder on the converted corpora. Run it again to resume."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from experiments.workbench import Workbench
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.models.encoder.pretrained import Pretrained, Source, load_tokenizer
from spacy_pathcoref.tables.lookup import TableLookup
from spacy_pathcoref.training.encoder.examples import LabelledWindow, label_windows
from spacy_pathcoref.training.encoder.fitting import fit_encoder, standardise
from spacy_pathcoref.training.encoder.network import EncoderNetwork
from spacy_pathcoref.training.encoder.storing import stored_encoder
from spacy_pathcoref.training.gender_swap import swapped
from spacy_pathcoref.training.recipes import ENCODER_ROUNDS, Portion, is_for_blending

STANDARDISING_WINDOWS = 16


def portion_windows(
    bench: Workbench, portion: Portion, base: Pretrained, seed: int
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
    by_text = list(label_windows(chosen, TableLookup(bench.tables), tokenizer, random, []))
    for start in range(0, len(by_text), portion.run):
        labelled = [example for text in by_text[start : start + portion.run] for example in text]
        yield from [labelled] if portion.run > 1 else ([example] for example in labelled)


def round_windows(
    work: Path, portions: tuple[Portion, ...], base: Pretrained, seed: int
) -> list[LabelledWindow]:
    bench, units = Workbench(work, work, None), []
    for portion in portions:
        found = list(portion_windows(bench, portion, base, seed))
        windows = [example.window for unit in found for example in unit]
        n_labels, n_subwords = np.sum([(len(w.anaphors), len(w.ids)) for w in windows], axis=0)
        print(f"{portion.corpus}: {n_labels} labels in {n_subwords} subwords", flush=True)
        units += found
    order = np.random.default_rng(seed).permutation(len(units))
    return [example for place in order for example in units[place]]


def main(work: Path, seed: int = 0) -> None:
    settings, folder = Workbench.settings()["encoder"], work / "encoder"
    base = Pretrained(Source(settings["base"], settings["revision"]).fetch())
    torch.manual_seed(seed)
    network = EncoderNetwork(base, settings)
    for number, portions in enumerate(ENCODER_ROUNDS, 1):
        labelled = round_windows(work, portions, base, seed)
        if number == 1:
            standardise(network, labelled[:STANDARDISING_WINDOWS])
        checkpoint = folder / f"round-{number}-seed-{seed}.safetensors"
        fit_encoder(network, labelled, settings, checkpoint, settle=number == len(ENCODER_ROUNDS))
    stored_encoder(network, base, settings, labelled).to_disk(folder / "model")


if __name__ == "__main__":
    run_script(main)
