"""Take the encoder out of the shipped accurate models, to build the rest around it again."""

from pathlib import Path

from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.components.sources import load_model


def main(out: Path) -> None:
    shipped = load_model("accurate", "pronoun_resolver").only(["encoder."])
    Bundle("model", {"encoder": shipped.meta["encoder"]}, shipped.arrays).to_disk(out)


if __name__ == "__main__":
    run_script(main)
