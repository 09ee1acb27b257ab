"""Real documents with markup: the READMEs of the installed packages, and Debian's manuals."""

import random
from collections.abc import Iterator, Sequence
from importlib.metadata import distributions
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from spacy_pathcoref import resolve_texts
from spacy_pathcoref.syntax.pipelines import DEFAULT_PIPELINE, load_pipeline
from spacy_pathcoref.training.examples import OUR_FACTORIES

from .debian_packages import MANUALS, files, unpack

_SHORTEST_README = 1500  # characters
_PAGE_BYTES = range(15_000, 150_000)  # neither a stub nor a whole manual on one page


class Document(NamedTuple):
    id: str
    text: str
    format: str


def readmes(size: int, seed: int) -> list[Document]:
    found = {
        Document(f"{package.name}-{package.version}", text, "markdown")
        for package in distributions()
        if "markdown" in package.metadata.get("Description-Content-Type", "")
        and len(text := str(package.metadata.json.get("description", ""))) >= _SHORTEST_README
    }
    return random.Random(seed).sample(sorted(found), min(size, len(found)))


def manual_pages(downloads: Path, size: int, seed: int) -> list[Document]:
    """As many from each manual."""
    draw, found = random.Random(seed), []
    for package, (version, pages) in MANUALS.items():
        folder = unpack(package, version, downloads) / pages
        paths = [path for path in files(folder, "*.html") if path.stat().st_size in _PAGE_BYTES]
        found += [
            Document(f"{package}/{path.relative_to(folder)}", path.read_text("utf-8"), "html")
            for path in draw.sample(paths, min(size // len(MANUALS), len(paths)))
        ]
    return found


def pipeline(model: str) -> Language:
    nlp = load_pipeline(DEFAULT_PIPELINE)
    for name in OUR_FACTORIES:
        nlp.add_pipe(name, config={"model": model})
    return nlp


def resolved(nlp: Language, documents: Sequence[Document]) -> Iterator[tuple[Document, Doc]]:
    for format, group in groupby(documents, key=lambda document: document.format):
        alike = list(group)
        docs = resolve_texts(nlp, (document.text for document in alike), format=format)
        yield from zip(alike, docs, strict=True)
