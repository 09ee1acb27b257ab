"""Results as one self-contained HTML page."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined
from spacy.tokens import Doc

from ..records.views import Records
from ..rewriting import Replacement
from .view import View

# In the order in which they are joined.
_SCRIPTS = ("dom.js", "sheet.js", "work.js", "cards.js", "lists.js", "page.js")


@dataclass(frozen=True)
class Section:
    doc: Doc
    replacements: Sequence[Replacement]
    title: str = ""


class Page(str):
    """The HTML of a whole page, which a notebook shows by itself."""

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and the notebook's apart.
        return (
            '<iframe title="Resolved anaphors" sandbox="allow-scripts allow-downloads" '
            f'srcdoc="{escape(self)}" '
            'style="width: 100%; height: 560px; border: 0; resize: vertical"></iframe>'
        )


def stream_page(sections: Iterable[Section]) -> Iterator[str]:
    """One page, a section at a time. It works in a browser even if it is cut short."""
    macros, script = _macros(), "".join(map(_read, _SCRIPTS))
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    yield str(macros.opening(_read("page.css"), script, script_hash))
    for section in sections:
        view = View(Records(section.doc), section.replacements, section.title)
        yield str(macros.document(view))
    yield str(macros.closing())


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


@cache
def _macros() -> Any:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment.from_string(_read("page.html.jinja")).module
