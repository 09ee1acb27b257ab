"""Where quotations open and close."""

import re
from dataclasses import dataclass

import numpy as np

from . import lexicon
from .tokens import Tokens

_GLUED_MARK = re.compile(r'.["“”]|["“”].')
_BEFORE_OPENING = "([—–-\"“'‘:"


@dataclass
class Quote:
    start: int  # the opening mark
    end: int  # the closing mark, or the last token of the paragraph
    closed: bool = True
    continues: bool = False  # the paragraph before left its quotation open
    nested: bool = False


def find_quotes(tokens: Tokens) -> list[Quote]:
    """In the order of their opening marks."""
    # The tokenizer leaves a mark between two words, as in `No"--said`, inside one token.
    inner = tokens.matches(_GLUED_MARK)
    double = tokens.word_in(lexicon.DOUBLE_QUOTES) | inner
    marks = np.flatnonzero(double | tokens.word_in(lexicon.SINGLE_QUOTES))
    paragraph_ends = tokens.paragraph.searchsorted(tokens.paragraph[marks], side="right") - 1
    quotes: list[Quote] = []
    pending: dict[bool, Quote] = {}  # by whether the mark is double
    left_open = -2
    for mark, last in zip(marks.tolist(), paragraph_ends.tolist(), strict=True):
        kind = bool(double[mark])
        pending = {key: quote for key, quote in pending.items() if quote.end >= mark}
        opens = kind not in pending if inner[mark] else _opens(tokens, mark)
        if kind in pending and (not opens or _closes_after_dash(tokens, mark)):
            if kind or not _is_apostrophe(tokens, mark):
                quote = pending.pop(kind)
                quote.end, quote.closed = mark, True
                left_open = left_open if quote.nested else -2
        elif opens and not (inner[mark] and _follows_digit(tokens, mark)):
            if kind in pending:
                interrupted = pending.pop(kind)
                interrupted.end = left_open = mark - 1
            continues = mark == left_open + 1 and not tokens.starts_doc[mark]
            pending[kind] = Quote(mark, last, False, continues, nested=(not kind) in pending)
            quotes.append(pending[kind])
            left_open = left_open if pending[kind].nested else last
    # A lone single mark is an apostrophe ('90s), unless it opens one of a run of paragraphs.
    runs_on = [quote.continues for quote in quotes[1:]] + [False]
    return [q for q, on in zip(quotes, runs_on, strict=False) if q.closed or on or double[q.start]]


def _opens(tokens: Tokens, mark: int) -> bool:
    start, end, text = tokens.char_start[mark], tokens.char_end[mark], tokens.text
    if text[start] in "“‘«„`":
        return True
    before = " " if tokens.starts_doc[mark] else text[start - 1]
    after = "" if tokens.next[mark] < 0 else text[end : end + 1].strip()
    return (
        text[start] not in "”’»" and bool(after) and (before.isspace() or before in _BEFORE_OPENING)
    )


def _follows_digit(tokens: Tokens, mark: int) -> bool:
    """As in 5"x7."""
    return tokens.words[mark].partition('"')[0][-1:].isdigit()


def _closes_after_dash(tokens: Tokens, mark: int) -> bool:
    """Whether a straight mark that could open closes instead, as after a dash: `"But--"she`."""
    glued = not tokens.text[tokens.char_start[mark] - 1].isspace()
    return glued and tokens.words[mark] == '"'


def _is_apostrophe(tokens: Tokens, mark: int) -> bool:
    before = tokens.words[mark - 1]
    return before.endswith(("s", "in")) and tokens.words[tokens.next[mark]].isalpha()


def quote_of_tokens(tokens: Tokens, quotes: list[Quote]) -> np.ndarray:
    """By token: the innermost quotation around it, or -1."""
    inside = np.full(len(tokens.index), -1)
    for number, quote in enumerate(quotes):
        inside[quote.start : quote.end + 1] = number
    return inside
