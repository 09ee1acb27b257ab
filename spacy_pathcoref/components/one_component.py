"""What the two components for "one" share."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from spacy.attrs import ORTH
from spacy.strings import get_string_id
from spacy.tokens import Doc, Token

from ..layout.prose import prose_doc
from ..layout.stored import layout_of
from ..models.remembered import Answer, Remembered
from ..ones.occurrences import Occurrences
from ..records import storage
from ..records.one_entries import PARTS
from ..syntax.tokens import Tokens
from .base import Component

# Every spelling, because a Doc that was read with a bare `Vocab()` has no LOWER.
_ONES = {get_string_id("".join(letters)) for letters in product("oO", "nN", "eE", ("", "s", "S"))}


def _has_one(doc: Doc) -> bool:
    if (layout := layout_of(doc)) is not None and layout.parts:  # its words may be encoded
        doc = prose_doc(doc, layout)
    return not _ONES.isdisjoint(doc.to_array(ORTH).tolist())


class OneComponent(Component):
    def _entries(self, occurrences: Occurrences) -> list[dict[int, storage.Entry]]:
        raise NotImplementedError

    def _find(self, docs: Sequence[Doc]) -> Occurrences:
        return Occurrences(Tokens(docs), encoder=self._encoder)

    def _remembered(self, occurrences: Occurrences) -> dict[int, Answer]:
        """By place. Most batches need no mentions for this."""
        known, ones = Remembered.of(self._bundle("model")), occurrences.ones
        is_known = known.knows_any(occurrences.tokens, ones)
        return known.recall(occurrences.mentions, ones) if is_known else {}

    def _annotate(self, docs: Sequence[Doc]) -> None:
        if chosen := list(filter(_has_one, docs)):
            for doc, entries in zip(chosen, self._entries(self._find(chosen)), strict=True):
                storage.write(doc, PARTS, entries)

    def _locate(self, token: Token) -> tuple[Occurrences, int | None]:
        occurrences = self._find([token.doc])
        places = np.flatnonzero(occurrences.ones == occurrences.tokens.at(0, token.idx)).tolist()
        return occurrences, next(iter(places), None)
