"""Build the accurate models from the trained encoder and the untaught models for "one"."""

from pathlib import Path

from experiments.workbench import Workbench
from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.components.sources import OUR_FACTORIES, load_model
from spacy_pathcoref.errors import PathcorefError
from spacy_pathcoref.models.encoder.options import EncoderOptions
from spacy_pathcoref.models.encoder.runtime import Encoder
from spacy_pathcoref.pronouns.default import DefaultModel
from spacy_pathcoref.pronouns.reading import Reading
from spacy_pathcoref.settings import Settings
from spacy_pathcoref.training import accurate, speech
from spacy_pathcoref.training import entities as entity_training
from spacy_pathcoref.training.examples import Parsed
from spacy_pathcoref.training.excerpts import stretches
from spacy_pathcoref.training.gender_swap import with_swaps
from spacy_pathcoref.training.recipes import ENTITY_CORPORA, PRONOUN_CORPORA, is_for_blending


def share(bench: Workbench, corpus: str, for_blending: bool) -> list[Parsed]:
    examples = enumerate(bench.examples(corpus))
    return [example for n, example in examples if is_for_blending(corpus, n) == for_blending]


def links(work: Path, seed: int) -> None:
    bench = Workbench(work, work, None)
    examples = [example for corpus in PRONOUN_CORPORA for example in share(bench, corpus, False)]
    settings = bench.settings(training={"seed": seed})
    model = accurate.train_links(list(with_swaps(examples)), bench.tables, settings)
    model.to_disk(work / "encoder/links")


def entities(work: Path, seed: int) -> None:
    """Like the shipped entity model, but without the texts for blending."""
    bench = Workbench(work, work, None)
    settings = bench.settings(training={"seed": seed})
    corpora = (share(bench, corpus, False) for corpus in ENTITY_CORPORA)
    model = entity_training.train_entities(corpora, bench.tables, settings)
    model.to_disk(work / "encoder/entities")


def entity_blends(bench: Workbench, encoder: Encoder, settings: Settings) -> Bundle:
    too_long = ("novels-train", "biographies-train", "passages-train")  # for the encoder's time
    corpora = (corpus for corpus in ENTITY_CORPORA if corpus not in too_long)
    unseen = [example for corpus in corpora for example in share(bench, corpus, True)]
    batches = list(entity_training.prepare(unseen, bench.tables, settings, encoder))
    model = Bundle.from_disk("model", bench.work / "encoder/entities")
    return entity_training.train_blends(batches, model, settings)


def speech_blends(bench: Workbench, model: Bundle, encoder: Encoder, settings: Settings) -> Bundle:
    unseen = [*stretches(share(bench, "novels-train", True)), *share(bench, "articles-train", True)]
    resolver, reading = DefaultModel(load_model("default", OUR_FACTORIES[0])), Reading.of(model)
    batches = speech.prepare(unseen, bench.tables, resolver, reading, encoder)
    return speech.train_blends(batches, reading.speech_model, settings)


def blend(work: Path, out: Path, seed: int, threads: int) -> None:
    bench = Workbench(work, work, None)
    settings = bench.settings(training={"seed": seed})
    encoder, link_model = (
        Bundle.from_disk("model", work / "encoder" / n) for n in ("model", "links")
    )
    unseen = [example for corpus in PRONOUN_CORPORA for example in share(bench, corpus, True)]
    running = Encoder(encoder, EncoderOptions(threads=threads))
    link_model |= entity_blends(bench, running, settings)
    link_model |= speech_blends(bench, link_model, running, settings)
    pronouns = accurate.train_pronouns(unseen, link_model, running, bench.tables, settings)
    classifier, resolver = (load_model(bench.untaught, name) for name in OUR_FACTORIES[1:])
    ones = accurate.one_models(classifier, resolver, settings)
    for name, model in zip(OUR_FACTORIES, (pronouns, *ones), strict=True):
        (model | encoder).to_disk(out / "accurate" / name)


def main(step: str, work: Path, out: Path, seed: int = 0, threads: int = 0) -> None:
    """`step` is "links" or "entities", which need no encoder, and then "blend"."""
    if step == "links":
        links(work, seed)
    elif step == "entities":
        entities(work, seed)
    elif step == "blend":
        blend(work, out, seed, threads)
    else:
        raise PathcorefError(f"Unknown step {step!r}. Give links, entities or blend.")


if __name__ == "__main__":
    run_script(main)
