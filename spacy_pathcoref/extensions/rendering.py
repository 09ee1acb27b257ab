"""`render`, which shows one Doc as a page."""

from spacy.tokens import Doc

from ..errors import PathcorefError
from ..page import Page, Section, stream_page
from .coref import Coref


def render(doc: Doc) -> Page:
    """The Doc's results as a page to review. Save it as UTF-8, or let Jupyter show it."""
    if not isinstance(doc, Doc):
        raise PathcorefError(
            f"Expected a Doc, but got {type(doc).__name__}. Pass nlp(text), or "
            "span.as_doc(copy_user_data=True)."
        )
    return Page("".join(stream_page([Section(doc, Coref(doc).replacements())])))
