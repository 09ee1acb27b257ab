"""What rewriting needs to know of a whole Doc, worked out once for all of its passages."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc, Span, Token

from ..layout.result import Layout
from ..layout.stored import layout_of
from ..layout.transcript import find_labels
from ..records.mention_fields import stored_alias, stored_confidence, stored_name
from ..records.storage import Entry, Index, index_of, prose_with_records
from ..syntax.quotes import find_quotes, quote_of_tokens
from ..syntax.tokens import Tokens
from .edits import Replacement
from .markup import Markup
from .transfer import in_transfer_encodings
from .turns import TurnIndex

NARRATION = -1


class RewritingContext:
    """Like the Index, it holds no reference to the Doc, and counts in characters of the prose."""

    def __init__(self, doc: Doc) -> None:
        self._layout: Layout | None = layout_of(doc)
        prose = prose_with_records(doc)
        self._prose = None if prose is doc else prose
        index = index_of(prose)
        self.source, self.text = doc.text, prose.text
        self.markup = Markup(self.text, self._layout)
        self._starts, self._ends = prose.to_array(["IDX", "LENGTH"]).cumsum(axis=1).T.tolist()
        self._chains, self._chain_ids, self._bounds = index.entities, index.chain_ids, index.bounds
        self._mains: dict[int, tuple[int, int]] = {}
        self._entries = index.entries
        has_turns = (self._layout and self._layout.turns) or find_labels(self.text)
        self.turns = TurnIndex(Tokens([doc]) if has_turns else None)
        self._quotes: tuple[list[int], list[int]] | None = None

    def written(self, edits: list[Replacement]) -> list[Replacement]:
        """The source's edits, in its transfer encodings if it has any."""
        return in_transfer_encodings(edits, self._layout) if self._layout else edits

    def passage(self, doc: Doc, start: int, end: int) -> Span:
        """The prose's tokens that lie wholly between two characters of the source."""
        if self._layout is not None:
            start, end = self._layout.prose_range(start, end)
        first, last = bisect_left(self._starts, start), bisect_right(self._ends, end)
        return (doc if self._prose is None else self._prose)[first : max(first, last)]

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

    @cached_property
    def common_nouns(self) -> frozenset[str]:
        """Roughly: the words that follow an article or a possessive somewhere in the text."""
        return frozenset(
            re.findall(r"\b(?:an?|the|my|your|our|his|their)\s+(?=(\w+))", self.text.lower())
        )

    @cached_property
    def counted_acronyms(self) -> frozenset[str]:
        """Those with a plural, which are common nouns: "URLs"."""
        return frozenset(re.findall(r"\b([A-Z]{2,})s\b", self.text))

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

    def gender(self, chain: int) -> str:
        return self._chains[chain][0][1]["gender"]

    def name(self, chain: int) -> str | None:
        return stored_name(self._chains[chain])

    def first_aliases(self, chain: int, most: int) -> list[str]:
        aliases = (stored_alias(mention) for _, mention in self._chains[chain])
        return list(islice(filter(None, aliases), most))

    def is_name(self, start: int, end: int) -> bool:
        return self.alias(start, end) is not None

    def alias(self, start: int, end: int) -> str | None:
        """Of a chain's mention."""
        return stored_alias(self._stored(start, end))

    @cached_property
    def listed_once(self) -> dict[tuple[int, int], str]:
        """By bounds: the mentions that are alone, and that a cast gives another name."""
        alone = (mentions[0] for mentions in self._chains if "alone" in mentions[0][1])
        return {
            (start, start + len(mention["text"])): mention["name"]
            for start, mention in alone
            if mention["name"] != mention.get("alias")
        }

    def confidence(self, mention: Span) -> float:
        """That a chain's mention belongs to it."""
        start = mention.start_char
        return stored_confidence(self._stored(start, mention.end_char), self._entries[start])

    def _stored(self, start: int, end: int) -> Entry:
        return next(m for m in self._entries[start]["mentions"] if len(m["text"]) == end - start)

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
        _contexts[index] = RewritingContext(doc)
    return _contexts[index]
