"""The short lines that open and close a letter, which the parser joins to each other."""

import numpy as np

from .tokens import Tokens

_SHORT_LINE = 8  # tokens
_CLOSING_LINES = 5


def mark_signatures(tokens: Tokens) -> None:
    """ "Peter Lund" above "Claims Manager", and below "Yours,", is a phrase by itself."""
    starts = np.flatnonzero(tokens.starts_doc | (tokens.newlines_before > 0))
    doc, is_short = tokens.doc[starts[:-1]], np.diff(starts) <= _SHORT_LINE
    if len(doc) <= len(tokens.docs):
        return
    number = np.arange(len(doc))
    to_end = doc.searchsorted(doc, side="right") - 1 - number
    n_long = np.cumsum(~is_short)
    closes = is_short & (to_end < _CLOSING_LINES) & (n_long[number + to_end] == n_long)
    follows_greeting = (number == doc.searchsorted(doc) + 1) & np.append(False, is_short[:-1])
    follows_greeting &= tokens.tag_in(", : HYPH")[starts[:-1] - 1]
    is_letter = (
        np.bincount(tokens.doc, tokens.word_in({"i", "me", "my", "we", "you", "your"}))[doc] > 0
    )
    chosen = starts[:-1][(closes | follows_greeting) & is_letter]
    chosen = chosen[tokens.capitalised[chosen] & ~tokens.starts_doc[chosen]]
    # The end of a wrapped sentence is a short line too, but it follows a long one without a stop.
    before = starts.searchsorted(chosen) - 1
    chosen = chosen[is_short[before] | tokens.tag_in(". ,")[chosen - 1]]
    if len(chosen):
        tokens.begin_sentences_at(chosen)
