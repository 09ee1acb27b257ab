"""Two collections of Markdown to search. assets/labels/questions.jsonl points into them."""

import json
import lzma
import random
import re
from pathlib import Path

from spacy_pathcoref.files.paths import open_bytes

from .debian_packages import files, unpack
from .documents import Document

_DOCKER_VERSION = "20.10.24+dfsg1-1+deb12u1"
_N_BIOGRAPHIES = 60


def manual(downloads: Path) -> list[Document]:
    """Docker's, without the API's versions, which repeat each other."""
    folder = unpack("docker-doc", _DOCKER_VERSION, downloads) / "doc/docker-doc"
    found = []
    for path in files(folder, "*.md*"):
        if path.parent.name != "api":
            with open_bytes(path) as stream:
                data = stream.read()
            name = str(path.relative_to(folder)).removesuffix(".gz")
            found.append(Document(f"docker/{name}", data.decode(), "markdown"))
    return found


def biographies(raw: Path) -> list[Document]:
    """The first 2,000 words of some of Wikipedia's, each under its title."""
    with lzma.open(raw / "wikipedia-bios-001.jsonl.xz") as lines:
        rows = [row for row in map(json.loads, lines) if row["id"].endswith("#1")]
    found = []
    for row in random.Random(0).sample(rows, _N_BIOGRAPHIES):
        name = row["id"].removesuffix("#1")
        heading = name.partition("/")[2].replace("_", " ")
        found.append(Document(name, f"# {heading}\n\n{row['text']}\n", "markdown"))
    return found


def title(document: Document) -> str:
    found = re.search(r"^(?:title:|#) +(.*)", document.text, re.MULTILINE)
    return found[1].strip('"') if found else Path(document.id).stem
