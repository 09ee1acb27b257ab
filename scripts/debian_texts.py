"""Extract the prose of some Debian 12 manuals and licences. Needs apt-get and dpkg-deb.

assets/labels/pronouns-debian.jsonl points into the result by offset, so a change to the
versions or to the extraction moves the labels.
"""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from pathlib import Path

from spacy_pathcoref.cli.script import run_script

# Each package's version, and the folder of its pages under usr/share.
MANUALS = {
    "debian-faq": ("11.1", "doc/debian/FAQ"),
    "debian-handbook": ("11.20220922", "doc/debian-handbook/html/en-US"),
    "debian-policy": ("4.6.2.0", "doc/debian-policy/policy.html"),
    "debian-reference-en": ("2.100", "debian-reference"),
    "developers-reference": ("12.18", "developers-reference"),
    "git-doc": ("1:2.39.5-0+deb12u3", "doc/git-doc"),
    "python-flask-doc": ("2.2.2-3", "doc/python-flask-doc/html"),
    "python-scrapy-doc": ("2.8.0-2", "doc/python-scrapy-doc/html"),
    "python-sqlalchemy-doc": ("1.4.46+ds1-1", "doc/python-sqlalchemy-doc/html"),
    "sphinx-doc": ("5.3.0-4", "doc/sphinx-doc/html"),
}
BASE_FILES_VERSION = "12.4+deb12u15"
# The Debian Administrator's Handbook has <div class="para"> where the others have <p>.
BLOCKS = {"p", "div", "pre", "ul", "ol", "dl", "li", "table", "td"}


class Paragraphs(HTMLParser):
    """Collects each paragraph's text, up to the first block inside it."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []
        self.inside = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "p" or (tag == "div" and ("class", "para") in attrs):
            self.found.append("")
            self.inside = True
        elif tag in BLOCKS:
            self.inside = False

    def handle_endtag(self, tag: str) -> None:
        if tag in BLOCKS:
            self.inside = False

    def handle_data(self, data: str) -> None:
        if self.inside:
            self.found[-1] += data


def prose(paragraphs: Iterable[str]) -> str:
    """Unwrap and join the paragraphs that end like a sentence, unlike headings and menus."""
    unwrapped = (" ".join(paragraph.split()) for paragraph in paragraphs)
    return "\n\n".join(text for text in unwrapped if re.search(r" .*[.!?:;][)\"'”’]*$", text))


def unpack(package: str, version: str, temporary: Path) -> Path:
    """Return the package's usr/share."""
    folder = temporary / package
    folder.mkdir()
    subprocess.run(["apt-get", "-qq", "download", f"{package}={version}"], cwd=folder, check=True)
    subprocess.run(["dpkg-deb", "--extract", next(folder.glob("*.deb")), folder], check=True)
    return folder / "usr/share"


def files(folder: Path, pattern: str) -> list[Path]:
    return sorted(path for path in folder.rglob(pattern) if not path.is_symlink())


def texts(temporary: Path) -> Iterator[tuple[str, str]]:
    for package, (version, pages) in MANUALS.items():
        folder = unpack(package, version, temporary) / pages
        for path in files(folder, "*.html"):
            parser = Paragraphs()
            parser.feed(path.read_text("utf-8"))
            page = path.relative_to(folder).with_suffix("")
            yield f"manuals/{package}/{page}", prose(parser.found)
    for path in files(unpack("base-files", BASE_FILES_VERSION, temporary) / "common-licenses", "*"):
        yield f"licences/{path.name}", prose(re.split(r"\n\s*\n", path.read_text("utf-8")))


def main(out: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        rows = [{"id": name, "text": text} for name, text in texts(Path(temporary)) if text]
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    print(f"Wrote {len(rows)} texts to {out}")


if __name__ == "__main__":
    run_script(main)
