"""Results as one self-contained HTML page."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined
from spacy.tokens import Doc

from ..records.views import Records
from .view import View


@dataclass(frozen=True)
class Section:
    doc: Doc
    resolved_text: str
    title: str = ""


class Page(str):
    """The HTML of a whole page, which a notebook shows by itself."""

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and the notebook's apart.
        return (
            f'<iframe title="Resolved anaphors" sandbox="allow-scripts" srcdoc="{escape(self)}" '
            'style="width: 100%; height: 520px; border: 0; resize: vertical"></iframe>'
        )


def stream_page(sections: Iterable[Section]) -> Iterator[str]:
    """One page, a section at a time. It works in a browser even if it is cut short."""
    macros, script = _macros(), _read("page.js")
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    yield str(macros.opening(_read("page.css"), script, script_hash))
    for number, section in enumerate(sections):
        view = View(Records(section.doc), prefix=f"d{number}")
        yield str(macros.document(view, section.title, section.resolved_text))
    yield str(macros.closing())


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


@cache
def _macros() -> Any:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(_read("page.html.jinja")).module
