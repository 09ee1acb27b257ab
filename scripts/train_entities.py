"""Train the entity model, which all pronoun models share."""

from pathlib import Path

from experiments.workbench import Workbench
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.training.entities import train_entities
from spacy_pathcoref.training.recipes import ENTITY_CORPORA


def main(work: Path, out: Path, seed: int = 0) -> None:
    bench = Workbench(work, work, None)
    settings = bench.settings(training={"seed": seed})
    corpora = map(bench.examples, ENTITY_CORPORA)
    train_entities(corpora, bench.tables, settings).to_disk(out / "shared/entities")


if __name__ == "__main__":
    run_script(main)
