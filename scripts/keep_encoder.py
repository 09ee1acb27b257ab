"""Take the encoder out of the shipped accurate models, to build the rest around it again."""

from pathlib import Path

from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.components.sources import load_model


def main(out: Path) -> None:
    shipped = load_model("accurate", "pronoun_resolver")
    arrays = {name: array for name, array in shipped.arrays.items() if name.startswith("encoder.")}
    Bundle("model", {"encoder": shipped.meta["encoder"]}, arrays).to_disk(out)


if __name__ == "__main__":
    run_script(main)
