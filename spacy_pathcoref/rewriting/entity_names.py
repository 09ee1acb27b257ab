"""The names of the entities that a passage mentions."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc, Span

from ..records.views import Pronoun, record_of
from ..syntax import labels
from ..syntax.mentions import NAME, Mentions
from ..syntax.tokens import Tokens
from .context import RewritingContext
from .options import MIN_CONFIDENCE


class _Name(NamedTuple):
    text: str
    is_recognised: bool  # the tagger alone takes many a capital in a heading for a name


class _Names:
    """The names in a Doc's prose, by the bounds of the mentions that they head."""

    def __init__(self, prose: Doc, context: RewritingContext) -> None:
        tokens = Tokens([prose])
        mentions = Mentions(tokens)
        chosen = np.flatnonzero(mentions.kind == NAME)
        recognised = tokens.entity_in(labels.NAMED) | (not prose.has_annotation("ENT_IOB"))
        self.by_mention: dict[tuple[int, int], _Name] = {}
        # "Sons" is no name of its own in "Marsh & Sons".
        reached = np.maximum.accumulate(np.append(0, mentions.base_end[chosen]))[:-1]
        for mention in chosen[mentions.head[chosen] >= reached].tolist():
            start, name_start = tokens.char_start[
                [mentions.start[mention], mentions.name_start[mention]]
            ].tolist()
            end, name_end = tokens.char_end[
                [mentions.end[mention] - 1, mentions.base_end[mention] - 1]
            ].tolist()
            if text := context.markup.plain_words(name_start, name_end):
                is_recognised = bool(recognised[mentions.head[mention]])
                is_recognised &= not context.markup.has_code(name_start, name_end)
                self.by_mention[start, end] = _Name(text, is_recognised)
        self._add_unparsed(prose, set(tokens.char_start[mentions.head].tolist()), context)
        self.bounds = sorted(self.by_mention.keys() | context.listed_once.keys())

    def _add_unparsed(self, prose: Doc, heads: set[int], context: RewritingContext) -> None:
        """A wrong parse can leave a name that the entity recogniser found in no mention.

        `heads` are the characters at which the mentions' heads start.
        """
        covered = np.zeros(len(context.text) + 1, dtype=bool)
        for start, end in self.by_mention:
            covered[start:end] = True
        for span in prose.ents:
            start, end = span.start_char, span.end_char
            is_name = span.label_ in labels.NAMED.split() and span[-1].pos_ == "PROPN"
            is_missed = not covered[start:end].any() and heads.isdisjoint(t.idx for t in span)
            if is_name and is_missed and not context.markup.has_code(start, end):
                self.by_mention[start, end] = _Name(context.markup.plain_words(start, end), True)


_names: "WeakKeyDictionary[RewritingContext, _Names]" = WeakKeyDictionary()


def names_in(passage: Span, context: RewritingContext) -> list[str]:
    """Each once, in the order of their first mention. A chain goes by its `name`."""
    if not len(passage):
        return []
    if context not in _names:
        _names[context] = _Names(passage.doc, context)
    names, found = _names[context], []
    for _, bounds in sorted(_mentioned(passage, context, names), key=lambda pair: pair[0]):
        span = passage.doc.char_span(*bounds)
        chain = None if span is None else context.chain(span)
        if span is not None and chain is not None and context.confidence(span) >= MIN_CONFIDENCE:
            found.append(context.name(chain))
        elif bounds in context.listed_once:
            found.append(context.listed_once[bounds])
        elif (name := names.by_mention.get(bounds)) and name.is_recognised:
            found.append(name.text)
    return list(dict.fromkeys(filter(None, found)))


def _mentioned(
    passage: Span, context: RewritingContext, names: _Names
) -> Iterator[tuple[int, tuple[int, int]]]:
    """Where the passage mentions something, and the bounds of a mention of that thing."""
    first, last = (
        bisect_left(names.bounds, (at,)) for at in (passage.start_char, passage.end_char)
    )
    for start, end in names.bounds[first:last]:
        if end <= passage.end_char:
            yield start, (start, end)
    for token in passage:
        if isinstance(record := record_of(token), Pronoun) and record.confidence >= MIN_CONFIDENCE:
            yield from ((token.idx, (m.start_char, m.end_char)) for m in record.members)
    for start, end, _ in context.mentions(passage):
        yield start, (start, end)
