"""Phrases that name a kind, as in "What is a glacier?". Such a one is not "the glacier" later."""

from spacy.tokens import Span

from ..syntax.inflection import change_number
from .capitals import is_proper, plain_spelling
from .context import RewritingContext
from .neighbours import before, child, lower

_ARTICLES = ("a", "an")


def names_a_kind(span: Span) -> bool:
    """A singular that a question asks about, or that somebody wants to be told about."""
    head = span.root
    determiner = child(head, "det", "poss", "nummod")
    if head.tag_ != "NN" or is_proper(head) or child(head, "relcl") is not None:
        return False
    if determiner is not None and determiner.lower_ not in _ARTICLES:
        return False
    sentence = span.sent
    if any(word.tag_ == "VBD" and word.lemma_ != "be" for word in sentence):
        return False  # "Did you find a seat?"
    asks = sentence[0].tag_ in ("WP", "WRB", "WDT") or sentence.text.rstrip().endswith("?")
    return asks or lower(before(span[0])) == "about"


def as_plural_kind(span: Span, context: RewritingContext) -> str | None:
    """For the "they" that may follow: "glaciers"."""
    head = span.root
    words = span[1:] if span[0].lower_ in _ARTICLES else span
    is_plain = all(word.is_alpha or word.is_digit or word.text == "-" for word in words)
    if not is_plain or head.i != span.end - 1 or not names_a_kind(span):
        return None
    if (plural := change_number(plain_spelling(head, context), plural=True)) is None:
        return None
    return "".join(plain_spelling(word, context) + word.whitespace_ for word in words[:-1]) + plural
