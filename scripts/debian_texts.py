"""Extract the prose of some Debian 12 manuals and licences. Needs apt-get and dpkg-deb.

assets/labels/pronouns-debian.jsonl and entities-debian.jsonl point into the result by offset, so
a change to the versions or to the extraction moves the labels.
"""

import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from pathlib import Path

from experiments.debian_packages import BASE_FILES_VERSION, MANUALS, files, unpack
from spacy_pathcoref.cli.script import run_script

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
