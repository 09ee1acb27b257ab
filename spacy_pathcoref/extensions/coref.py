"""What `Doc._.coref` returns."""

from collections.abc import Iterable
from operator import index as as_integer
from typing import Any
from weakref import WeakKeyDictionary

from spacy.lang.en import English
from spacy.tokens import Doc, Span
from spacy.vocab import create_vocab

from ..errors import PathcorefError
from ..records.collector import collector_paused
from ..records.storage import Index, index_of
from ..records.views import Chain, One, Pronoun, Records
from ..rewriting import (
    MIN_CONFIDENCE,
    Chunk,
    Options,
    Replacement,
    apply_replacements,
    find_replacements,
    make_chunk,
)

_english_copies: "WeakKeyDictionary[Index, Doc]" = WeakKeyDictionary()


def _in_english(doc: Doc) -> Doc:
    """A Doc that was read with a bare `Vocab()` has no `lower_` or `is_alpha`; its copy does."""
    if doc.vocab.lang:
        return doc
    index = index_of(doc)
    if index not in _english_copies:
        copy = Doc(create_vocab(English.lang, English.Defaults), user_data=doc.user_data)
        _english_copies[index] = copy.from_bytes(doc.to_bytes(exclude=["user_data", "tensor"]))
    return _english_copies[index]


class Coref(Records):
    @collector_paused()
    def replacements(
        self,
        span: Span | None = None,
        *,
        minimal: bool = False,
        names: bool = False,
        min_confidence: float = MIN_CONFIDENCE,
        quotes: bool = True,
        speakers: bool = False,
    ) -> list[Replacement]:
        """The edits that `resolved_text` makes, in text order, with offsets into the Doc."""
        passage = self._passage(span)
        options = Options(minimal, names, min_confidence, quotes, speakers)
        return find_replacements(
            _in_english(self.doc), passage.start_char, passage.end_char, options
        )

    def resolved_text(
        self,
        span: Span | None = None,
        *,
        minimal: bool = False,
        names: bool = False,
        min_confidence: float = MIN_CONFIDENCE,
        quotes: bool = True,
        speakers: bool = False,
    ) -> str:
        """The text of the Doc, or of a Span of it, with its anaphors replaced.

        minimal: A pronoun stays if its referent is already named earlier in that text.
        names: An entity's first mention in that text becomes its chain's `main`, and so
            does a pronoun that stands for a description.
        min_confidence: No edit is made with a lower confidence.
        quotes: False keeps direct quotations as they were said.
        speakers: I and you become names too, where those are known.
        """
        edits = self.replacements(
            span,
            minimal=minimal,
            names=names,
            min_confidence=min_confidence,
            quotes=quotes,
            speakers=speakers,
        )
        if span is None:
            return apply_replacements(self.doc.text, 0, edits)
        return apply_replacements(span.text, span.start_char, edits)

    @collector_paused()
    def chunks(
        self,
        passages: Iterable[Span | tuple[int, int]],
        *,
        minimal: bool = True,
        names: bool = True,
        min_confidence: float | None = None,
        quotes: bool = False,
        speakers: bool = False,
    ) -> list[Chunk]:
        """A Chunk for each Span or pair of character offsets, which may cut anywhere and overlap.

        The options are those of `resolved_text`, with defaults that suit a search index.

        min_confidence: None asks 0.9 of "he" and "she", and 0.95 of the other anaphors.
        """
        options = Options(minimal, names, min_confidence, quotes, speakers)
        if not isinstance(passages, Iterable):
            raise PathcorefError(f"passages is {passages!r}. Pass a list, such as [(0, 400)].")
        doc = _in_english(self.doc)
        return [make_chunk(doc, *self._offsets(passage), options) for passage in passages]

    def _offsets(self, passage: Span | tuple[int, int]) -> tuple[int, int]:
        if isinstance(passage, Span):
            return self._passage(passage).start_char, passage.end_char
        try:
            start, end = map(as_integer, passage)
        except (TypeError, ValueError):
            raise PathcorefError(
                f"A passage is {passage!r:.60}. Pass a list of Spans or of pairs of character "
                "offsets, such as doc.sents or [(0, 400)]."
            ) from None
        length = self.doc[:].end_char + len(self.doc[-1].whitespace_) if len(self.doc) else 0
        if not (0 <= start <= end and start <= length):
            raise PathcorefError(
                f"The passage ({start}, {end}) is not in the text, which has {length} characters. "
                "Give a start inside it, and an end that is not before the start."
            )
        return start, min(end, length)  # as in a slice

    def _passage(self, span: Span | None) -> Span:
        if span is not None and not (isinstance(span, Span) and span.doc is self.doc):
            raise PathcorefError("Expected a Span of this Doc. Slice it, as in doc[start:end].")
        return self.doc[:] if span is None else span

    def to_spans(self, prefix: str = "coref_clusters") -> None:
        """Copy the chains to `doc.spans`, one group each, as spacy-experimental does."""
        keys = [f"{prefix}_{chain.id + 1}" for chain in self.chains]
        if taken := next((key for key in keys if key in self.doc.spans), None):
            raise PathcorefError(f"doc.spans already has {taken!r}. Pass another prefix.")
        for key, chain in zip(keys, self.chains, strict=True):
            self.doc.spans[key] = chain.mentions

    @collector_paused()
    def to_json(self) -> dict[str, Any]:
        """The records as plain data, with character offsets."""
        return {
            "pronouns": [
                {
                    **_anaphor_json(pronoun),
                    "kind": pronoun.kind,
                    "referent": _span_json(pronoun.referent),
                    "members": list(map(_span_json, pronoun.members)),
                    "chain": chain.id if (chain := pronoun.chain) else None,
                }
                for pronoun in self.pronouns
            ],
            "ones": [
                {
                    **_anaphor_json(one),
                    "use": one.use,
                    "head": None
                    if (h := one.head) is None
                    else _span_json(self.doc[h.i : h.i + 1]),
                }
                for one in self.ones
            ],
            "chains": list(map(_chain_json, self.chains)),
            "entities": list(map(_chain_json, self.entities)),
            "quotes": [
                {
                    **(_span_json(quote.span) or {}),
                    "speaker": speaker.id if (speaker := quote.speaker) else None,
                    "addressee": addressee.id if (addressee := quote.addressee) else None,
                    "confidence": quote.confidence,
                }
                for quote in self.quotes
            ],
        }

    def __repr__(self) -> str:
        pronouns, ones, chains = len(self.pronouns), len(self.ones), len(self.chains)
        return f"Coref({pronouns} pronouns, {ones} ones, {chains} chains)"


def _span_json(span: Span | None) -> dict[str, Any] | None:
    if span is None:
        return None
    return {"start_char": span.start_char, "end_char": span.end_char, "text": span.text}


def _chain_json(chain: Chain) -> dict[str, Any]:
    return {
        "id": chain.id,
        "name": chain.name,
        "aliases": chain.aliases,
        "gender": chain.gender,
        "label": chain.label,
        "main": _span_json(chain.main),
        "mentions": list(map(_span_json, chain.mentions)),
        "confidences": chain.confidences,
    }


def _anaphor_json(record: Pronoun | One) -> dict[str, Any]:
    token = record.token
    return {
        "start_char": token.idx,
        "end_char": token.idx + len(token),
        "text": token.text,
        "antecedent": _span_json(record.antecedent),
        "confidence": record.confidence,
        "candidates": [
            {**(_span_json(candidate.span) or {}), "probability": candidate.probability}
            for candidate in record.candidates
        ],
    }
