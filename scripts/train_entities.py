"""Train the entity model, which all pronoun models share."""

from pathlib import Path

from experiments.workbench import Workbench
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.training import entities
from spacy_pathcoref.training.recipes import ENTITY_CORPORA


def main(work: Path, out: Path, seed: int = 0) -> None:
    bench = Workbench(work, work, None)
    settings = bench.settings(training={"seed": seed})
    batches = [
        batch
        for corpus in ENTITY_CORPORA
        for batch in entities.prepare(bench.examples(corpus), bench.tables, settings)
    ]
    entities.train_entities(batches, bench.tables, settings).to_disk(out / "shared/entities")


if __name__ == "__main__":
    run_script(main)
