"""Puts a referent in the place of "that river", "the second one" or a bare "that"."""

from typing import NamedTuple

from spacy.tokens import Span

from ..syntax import lexicon
from .capitals import in_case_of
from .context import RewritingContext
from .edits import Replacement, replace_tokens
from .neighbours import after, is_hyphenated, touches
from .phrases import Phrase
from .verbs import (
    agreeing_verbs,
    clitic_of,
    follows_clitic,
    full_form,
    in_number,
    is_subject,
    verb_edits,
)


class PhraseLink(NamedTuple):
    """In characters of the prose."""

    start_char: int
    end_char: int
    referent: tuple[int, int]
    confidence: float


def phrase_edits(
    span: Span, phrase: Phrase, confidence: float, context: RewritingContext
) -> list[Replacement]:
    """The phrase's edit, then those of its verbs. Empty if it would add nothing, or not fit."""
    head, last, text = span.root, span[-1], phrase.text
    said, known = set(text.lower().split()), {token.lower_ for token in span}
    if said - {"the"} <= known or is_hyphenated(span[0]) or is_hyphenated(last):
        return []
    if head.lower_ in said and not known - lexicon.DEFINITE <= said:
        return []  # "the upper deck" is not "the lower deck"
    was_plural = head.tag_ in ("NNS", "NNPS") or head.lower_ in ("ones", "these", "those")
    is_group = text.lower().startswith("the ") and phrase.sources[0].root.tag_ == "NNPS"
    plural = (was_plural or is_group) if phrase.plural is None else phrase.plural
    if phrase.sources[0].root.tag_ == "NNP" and not phrase.joined:  # "Of Mice and Men" is one
        plural = False
    if was_plural and not plural:
        return []
    marker = after(last)
    if marker is not None and marker.tag_ == "POS" and touches(last, marker):
        if not phrase.can_possess:
            return []
        last, text = marker, phrase.possessive(context.apostrophe)
    elif (clitic := clitic_of(last)) is not None:
        last, text = clitic, f"{text} {in_number(full_form(clitic), plural=plural)}"
    confidence *= phrase.confidence
    text = text if phrase.keeps_case else in_case_of(span[0], text)
    edits = [replace_tokens(span[0], last, text, confidence)]
    if plural == was_plural or not is_subject(head):
        return edits
    if follows_clitic(span[0]):
        return []
    return edits + verb_edits(agreeing_verbs(head, last, plural=plural), confidence)
