"""Real documents with markup: the READMEs of the installed packages, and Debian's manuals."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.metadata import distributions
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from spacy_pathcoref import resolve_texts
from spacy_pathcoref.components.sources import OUR_FACTORIES
from spacy_pathcoref.files.paths import open_bytes
from spacy_pathcoref.syntax.pipelines import DEFAULT_PIPELINE, load_pipeline

from .debian_packages import MARKDOWN_MANUALS, files, unpack

_SHORTEST_README = 1500  # characters
_PAGE_BYTES = range(15_000, 150_000)  # neither a stub nor a whole manual on one page


class Document(NamedTuple):
    id: str
    text: str
    format: str


def lot(name: str) -> int:
    """A random number that stays the same whatever else is in the draw."""
    return int.from_bytes(sha256(name.encode()).digest()[:8])


def readmes() -> list[Document]:
    """In a random order."""
    found = {
        Document(f"{package.name}-{package.version}", text, "markdown")
        for package in distributions()
        if "markdown" in package.metadata.json.get("description_content_type", "")
        and len(text := str(package.metadata.json.get("description", ""))) >= _SHORTEST_README
    }
    return sorted(found, key=lambda document: lot(document.id))


def manuals(packages: dict[str, tuple[str, str]], downloads: Path) -> Iterator[list[Document]]:
    """Each manual's pages, in a random order."""
    for package, (version, pages) in packages.items():
        folder = unpack(package, version, downloads) / pages
        found = [
            Document(f"{package}/{path.relative_to(folder)}", path.read_text("utf-8"), "html")
            for path in files(folder, "*.html")
            if path.stat().st_size in _PAGE_BYTES
        ]
        yield sorted(found, key=lambda document: lot(document.id))


def markdown_pages(downloads: Path) -> list[Document]:
    found = []
    for package, (version, pages) in MARKDOWN_MANUALS.items():
        folder = unpack(package, version, downloads) / pages
        for path in files(folder, "*.md*"):
            with open_bytes(path) as stream:
                data = stream.read()
            if len(data) < _PAGE_BYTES.stop:
                name = f"{package}/{path.relative_to(folder)}"
                found.append(Document(name, data.decode(), "markdown"))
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
