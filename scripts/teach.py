"""Teach the default models on the raw corpus, with their labels mixed in, and ship them."""

from pathlib import Path

from experiments.teaching import raw_texts, taught_default
from experiments.workbench import Workbench
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.components.sources import OUR_FACTORIES, load_model


def main(data: Path, work: Path, out: Path, words: int = 1_000_000) -> None:
    bench = Workbench(data, work, None)
    folder, _ = taught_default(bench, raw_texts(bench), words)
    for component in OUR_FACTORIES:
        load_model(folder, component).to_disk(out / "default" / component)


if __name__ == "__main__":
    run_script(main)
