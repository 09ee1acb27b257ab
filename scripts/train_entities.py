"""Train the entity model, which all pronoun models share."""

from pathlib import Path

from experiments.workbench import Workbench
from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.training.entities import continue_names, train_entities
from spacy_pathcoref.training.recipes import ENTITY_CORPORA


def main(work: Path, out: Path, seed: int = 0, go_on: bool = False) -> None:
    """With `go_on`, the name network in `out` learns from the corpora as they are now."""
    bench, folder = Workbench(work, work, None), out / "shared/entities"
    settings = bench.settings(training={"seed": seed})
    corpora = map(bench.examples, ENTITY_CORPORA)
    if go_on:
        model = continue_names(corpora, Bundle.from_disk("model", folder), bench.tables, settings)
    else:
        model = train_entities(corpora, bench.tables, settings)
    model.to_disk(folder)


if __name__ == "__main__":
    run_script(main)
