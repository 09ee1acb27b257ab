"""Build the accurate models from the trained encoder and the untaught models for "one"."""

from pathlib import Path

from experiments.workbench import Workbench
from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.components.sources import load_model
from spacy_pathcoref.models.encoder.options import EncoderOptions
from spacy_pathcoref.models.encoder.runtime import Encoder
from spacy_pathcoref.training import accurate
from spacy_pathcoref.training.examples import OUR_FACTORIES, Parsed
from spacy_pathcoref.training.gender_swap import with_swaps
from spacy_pathcoref.training.recipes import PRONOUN_CORPORA, is_for_blending


def share(bench: Workbench, corpus: str, for_blending: bool) -> list[Parsed]:
    examples = enumerate(bench.examples(corpus))
    return [example for n, example in examples if is_for_blending(corpus, n) == for_blending]


def links(work: Path, seed: int) -> None:
    bench = Workbench(work, work, None)
    examples = [example for corpus in PRONOUN_CORPORA for example in share(bench, corpus, False)]
    settings = bench.settings(training={"seed": seed})
    model = accurate.train_links(list(with_swaps(examples)), bench.tables, settings)
    model.to_disk(work / "encoder/links")


def blend(work: Path, out: Path, seed: int, threads: int) -> None:
    bench = Workbench(work, work, None)
    settings = bench.settings(training={"seed": seed})
    encoder, link_model = (
        Bundle.from_disk("model", work / "encoder" / n) for n in ("model", "links")
    )
    unseen = [example for corpus in PRONOUN_CORPORA for example in share(bench, corpus, True)]
    running = Encoder(encoder, EncoderOptions(threads=threads))
    pronouns = accurate.train_pronouns(unseen, link_model, running, bench.tables, settings)
    classifier, resolver = (load_model(bench.untaught, name) for name in OUR_FACTORIES[1:])
    ones = accurate.one_models(classifier, resolver, settings)
    for name, model in zip(OUR_FACTORIES, (pronouns, *ones), strict=True):
        accurate.with_encoder(model, encoder).to_disk(out / "accurate" / name)


def main(step: str, work: Path, out: Path, seed: int = 0, threads: int = 0) -> None:
    """`step` is "links", which can run beside the encoder's training, and then "blend"."""
    if step == "links":
        links(work, seed)
    else:
        blend(work, out, seed, threads)


if __name__ == "__main__":
    run_script(main)
