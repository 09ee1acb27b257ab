"""Train the speech model, which all pronoun models share.

The shipped default resolves the pronouns of the texts, which have no labels for them.
"""

from dataclasses import replace
from pathlib import Path

from experiments.workbench import Workbench
from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.components.sources import load_model
from spacy_pathcoref.pronouns.default import DefaultModel
from spacy_pathcoref.pronouns.reading import shipped_reading
from spacy_pathcoref.speech.model import SpeechModel
from spacy_pathcoref.training import speech
from spacy_pathcoref.training.examples import Parsed
from spacy_pathcoref.training.excerpts import excerpts
from spacy_pathcoref.training.recipes import SPEECH_CORPORA


def main(work: Path, out: Path, seed: int = 0) -> None:
    bench, model = Workbench(work, work, None), Bundle("model", {}, {})
    settings = bench.settings(training={"seed": seed})
    resolver = DefaultModel(load_model("default", "pronoun_resolver"))

    def prepared(examples: list[Parsed]) -> list[speech.Batch]:
        reading = replace(shipped_reading(), speech_model=SpeechModel(model))
        return list(speech.prepare(examples, bench.tables, resolver, reading))

    quoted = [*bench.examples(*SPEECH_CORPORA), *excerpts(bench.examples("novels-train"), seed)]
    model |= speech.train_cues(prepared(quoted), settings)
    batches = prepared(quoted)
    model |= speech.train_narrators(batches, settings)
    narrated = prepared(bench.examples("gum-train", "litbank-train"))
    model.meta["one_narrator"] = speech.share_of_one_narrator(narrated)
    for batch in batches:
        discourse = batch.gold.discourse
        discourse.reading = replace(discourse.reading, speech_model=SpeechModel(model))
    (model | speech.train_speakers(batches, settings)).to_disk(out / "shared/speech")


if __name__ == "__main__":
    run_script(main)
