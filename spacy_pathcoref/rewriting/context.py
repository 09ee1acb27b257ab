"""What rewriting needs to know of a whole Doc, worked out once for all of its passages."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc, Span, Token

from ..records.storage import Index, index_of
from ..syntax.quotes import find_quotes, quote_of_tokens
from ..syntax.tokens import Tokens

NARRATION = -1


class RewritingContext:
    """Like the Index, it holds no reference to the Doc, and counts in characters."""

    def __init__(self, index: Index) -> None:
        self.text = index.text
        self._chains, self._chain_ids, self._bounds = index.chains, index.chain_ids, index.bounds
        self._mains: dict[int, tuple[int, int]] = {}
        self._quotes: tuple[list[int], list[int]] | None = None

    @cached_property
    def apostrophe(self) -> str:
        straight, curly = (len(re.findall(rf"\w{mark}\w", self.text)) for mark in "'’")
        if straight == curly == 0:
            return "’" if re.search("[“”‘’]", self.text) else "'"
        return "’" if curly > straight else "'"

    @cached_property
    def inner_words(self) -> frozenset[str]:
        """The words as they are spelt inside sentences, where position gives no capital."""
        return frozenset(re.findall(r"(?<=[a-z,] )\w+", self.text))

    def mentions(self, passage: Span) -> list[tuple[int, int, int]]:
        """The start, end and chain of each mention that lies in the passage."""
        start, end = passage.start_char, passage.end_char
        found = self._bounds[
            bisect_left(self._bounds, (start,)) : bisect_left(self._bounds, (end,))
        ]
        return [(*bounds, self._chain_ids[bounds]) for bounds in found if bounds[1] <= end]

    def chain(self, span: Span) -> int | None:
        return self._chain_ids.get((span.start_char, span.end_char))

    def main(self, doc: Doc, chain: int) -> Span | None:
        """None if retokenising has merged it with other words."""
        if chain not in self._mains:
            start, mention = max(self._chains[chain], key=lambda stored: stored[1]["rank"])
            self._mains[chain] = start, start + len(mention["text"])
        return doc.char_span(*self._mains[chain])

    def quotation(self, token: Token) -> int:
        """A number for the innermost quotation around the token, or NARRATION."""
        if self._quotes is None:
            tokens = Tokens([token.doc])
            inside = quote_of_tokens(tokens, find_quotes(tokens))
            changes = np.flatnonzero(np.diff(inside, prepend=NARRATION))
            self._quotes = tokens.char_start[changes].tolist(), inside[changes].tolist()
        starts, numbers = self._quotes
        position = bisect_right(starts, token.idx)
        return numbers[position - 1] if position else NARRATION


_contexts: "WeakKeyDictionary[Index, RewritingContext]" = WeakKeyDictionary()


def context_of(doc: Doc) -> RewritingContext:
    index = index_of(doc)
    if index not in _contexts:
        _contexts[index] = RewritingContext(index)
    return _contexts[index]
