"""Pieces of labelled novels, as texts of their own."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ..corpora.labels import MentionLabel, QuoteLabel
from .examples import Parsed

_PARAGRAPHS = (1, 1, 2, 2, 3, 3, 4, 5, 7, 12)  # the lengths that are drawn from
_QUOTATIONS_AN_EXCERPT = 6
_WIDEST_GAP, _LEAD = 15, 4  # paragraphs without a label: within a stretch, and before it

Label = TypeVar("Label", MentionLabel, QuoteLabel)


class _Paragraphs:
    def __init__(self, example: Parsed) -> None:
        self._example, (labels, doc, *_) = example, example
        breaks = (token.i + 1 for token in doc[:-1] if "\n\n" in token.text)
        self._tokens = [0, *breaks, len(doc)]
        self._chars = [*(doc[at].idx for at in self._tokens[:-1]), len(labels.text)]
        starts = [quote.start for quote in labels.quotes]
        self.of_quotes = np.searchsorted(self._chars, starts, side="right") - 1
        # Without these, `as_doc` would read the whole novel for each piece.
        head: Any = doc._get_array_attrs()
        self._arrays: dict[str, Any] = {"array_head": head, "array": doc.to_array(head)}

    def cut(self, first: int, end: int) -> Parsed:
        labels, doc, *_ = self._example
        first, end = max(first, 0), min(end, len(self._tokens) - 1)
        low, high = self._chars[first], self._chars[end]

        def inside(spans: list[Label]) -> list[Label]:
            kept = (each for each in spans if low <= each.start and each.end <= high)
            return [replace(each, start=each.start - low, end=each.end - low) for each in kept]

        span = doc[self._tokens[first] : self._tokens[end]]
        piece = span.as_doc(**self._arrays)
        mentions, quotes = inside(labels.mentions), inside(labels.quotes)
        labels = replace(labels, text=piece.text, mentions=mentions, quotes=quotes)
        return self._example._replace(labels=labels, doc=piece)


def excerpts(examples: Iterable[Parsed], seed: int) -> Iterator[Parsed]:
    """Short ones around a labelled quotation, so that a model can do without the book. A text with
    a narrator gives more, since few have one."""
    random = np.random.default_rng(seed)
    for example in examples:
        paragraphs, labels = _Paragraphs(example), example.labels
        narrated = any(not mention.noun for mention in labels.mentions)
        for _ in range(len(labels.quotes) * (1 + narrated) // _QUOTATIONS_AN_EXCERPT):
            length = int(random.choice(_PARAGRAPHS))
            first = max(int(random.choice(paragraphs.of_quotes) - random.integers(length)), 0)
            yield paragraphs.cut(first, first + length)


def stretches(examples: Iterable[Parsed]) -> Iterator[Parsed]:
    """Those whose quotations are labelled, for a model that is too slow to read the rest."""
    for paragraphs in map(_Paragraphs, examples):
        labelled = paragraphs.of_quotes
        for run in np.split(labelled, np.flatnonzero(np.diff(labelled) > _WIDEST_GAP) + 1):
            yield paragraphs.cut(int(run[0]) - _LEAD, int(run[-1]) + 2)
