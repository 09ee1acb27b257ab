"""Train the networks for I, you and we outside quotations, which all pronoun models share."""

from pathlib import Path

from experiments.parties import written_examples
from experiments.workbench import Workbench
from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.entities.model import EntityModel
from spacy_pathcoref.pronouns.reading import Reading
from spacy_pathcoref.speech.model import SpeechModel
from spacy_pathcoref.training.parties import train_parties
from spacy_pathcoref.training.recipes import PARTY_CORPORA, WRITTEN_PARTIES


def main(work: Path, out: Path, seed: int = 0) -> None:
    bench = Workbench(work, work, None)
    entities, speech = (
        Bundle.from_disk("model", out / "shared" / p) for p in ("entities", "speech")
    )
    reading = Reading(EntityModel(entities), SpeechModel(speech))
    examples = [
        example._replace(weight=weight)
        for name, weight in PARTY_CORPORA.items()
        for example in bench.examples(name)
    ]
    written = [
        each._replace(weight=WRITTEN_PARTIES) for each in written_examples("train", vary=True)
    ]
    settings = bench.settings(training={"seed": seed})
    train_parties(examples + written, bench.tables, reading, settings).to_disk(
        out / "shared/parties"
    )


if __name__ == "__main__":
    run_script(main)
