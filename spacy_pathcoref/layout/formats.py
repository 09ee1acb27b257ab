"""The formats of a source, and the file endings that stand for them."""

from collections.abc import Callable
from pathlib import PurePath

from ..errors import PathcorefError
from .html import read_html
from .result import Layout
from .subtitles import read_subtitles
from .text import read_text


def _read_markdown(source: str) -> Layout:
    # Adding a component should not cost the import of markdown-it.
    from .markdown import read_markdown

    return read_markdown(source)


def _read_email(source: str) -> Layout:
    from .email import read_email

    return read_email(source)


READERS: dict[str, Callable[[str], Layout]] = {
    "text": read_text,
    "markdown": _read_markdown,
    "html": read_html,
    "email": _read_email,
    "subtitles": read_subtitles,
}
FORMAT_OF_ENDING = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".eml": "email",
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
}


def check_format(format: str) -> None:
    if not isinstance(format, str) or format not in READERS:
        raise PathcorefError(f"format is {format!r}. Use one of {', '.join(READERS)}.")


def format_of_file(name: str | PurePath) -> str:
    """By its ending, before that of any compression."""
    endings = [ending.lower() for ending in PurePath(name).suffixes]
    if endings and endings[-1] in (".gz", ".bz2", ".xz"):
        endings.pop()
    return FORMAT_OF_ENDING.get(endings[-1], "text") if endings else "text"
