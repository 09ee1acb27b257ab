"""The texts of several lines in assets/written, which a row of equals signs parts."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy_pathcoref.corpora.labels import LabelledText
from spacy_pathcoref.corpora.markup import parse_markup

WRITTEN = Path(__file__).parents[1] / "assets/written"
_DEV_EVERY = 7


def written_texts(folder: str, split: str) -> Iterator[LabelledText]:
    """`split` is "train" or "dev", or "report" for the file of that name. The genre is the file."""
    for file in sorted((WRITTEN / folder).glob("*.txt")):
        blocks = re.split(r"(?m)^={5,}\s*$", file.read_text("utf-8"))
        for number, block in enumerate(filter(str.strip, blocks)):
            own = "dev" if number % _DEV_EVERY == _DEV_EVERY // 2 else "train"
            if split == ("report" if file.stem == "report" else own):
                text = parse_markup(block.strip(), f"{file.stem}-{number}")
                text.genre = file.stem
                yield text
