"""A parsed source as its prose alone."""

from spacy.tokens import Doc

from .annotated import ATTRIBUTES, annotated_doc
from .result import Layout


def prose_doc(doc: Doc, layout: Layout | None) -> Doc:
    """The Doc's words and parse without markup or user data; the Doc itself if it is all prose."""
    if layout is None or not layout.marks:
        return doc
    bounds = []
    for start, length in doc.to_array(["IDX", "LENGTH"]).tolist():
        start, end = layout.prose_range(start, start + length)
        word = layout.prose[start:end]
        start += len(word) - len(word.lstrip())
        bounds.append((start, start + len(word.strip())))
    return annotated_doc(doc.vocab, layout.prose, bounds, doc.to_array(list(ATTRIBUTES)))
