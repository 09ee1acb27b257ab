"""The records that users read. Each is a view of the stored data, built when it is asked for."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from textwrap import shorten
from typing import Any

from spacy.tokens import Doc, Span, Token

from .explanation import describe
from .mention_fields import stored_alias, stored_confidence, stored_name
from .storage import Entry, Index, Pointer, index_of

_NESTED_MENTIONS = 12  # how many mentions may start inside another, before a given token


@dataclass(frozen=True)
class Candidate:
    """`span` is the noun phrase. `evidence` is about the mention that would be linked to."""

    span: Span
    probability: float
    evidence: dict[str, Any]


class Chain:
    """The mentions of one entity."""

    def __init__(self, doc: Doc, index: Index, number: int) -> None:
        self.id = number
        self._doc, self._stored = doc, index.entities[number]
        self._entries = index.entries

    def _span(self, offset: int, mention: Entry) -> Span:
        span = self._doc.char_span(offset, offset + len(mention["text"]), alignment_mode="expand")
        assert span is not None, "the index lists only mentions that the Doc holds"
        return span

    @cached_property
    def mentions(self) -> list[Span]:
        return [self._span(*stored) for stored in self._stored]

    @property
    def main(self) -> Span:
        """The fullest name, else the most informative phrase."""
        return self._span(*max(self._stored, key=lambda stored: stored[1]["rank"]))

    @property
    def gender(self) -> str:
        return self._stored[0][1]["gender"]

    @property
    def label(self) -> str | None:
        return self._stored[0][1]["label"]

    @property
    def name(self) -> str | None:
        """Its fullest name, without the words around it; the one in `cast` if it is listed."""
        return stored_name(self._stored)

    @property
    def aliases(self) -> list[str]:
        """Each way in which the text names it, the commonest first."""
        counts = Counter(filter(None, (stored_alias(mention) for _, mention in self._stored)))
        return [alias for alias, _ in counts.most_common()]

    @property
    def confidences(self) -> list[float]:
        """For each of the `mentions`: how surely it belongs here."""
        return [stored_confidence(m, self._entries[offset]) for offset, m in self._stored]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chain) and self._doc is other._doc and self.id == other.id

    def __hash__(self) -> int:
        return hash((id(self._doc), self.id))

    def __repr__(self) -> str:
        return f"Chain({self.id}, {self.main.text!r}, {len(self._stored)} mentions)"


class Quote:
    """A quotation with its marks. `confidence` is in the `speaker`, and 0 if there is none."""

    def __init__(self, span: Span, index: Index, origin: int) -> None:
        self.span, self._index, self._origin = span, index, origin
        self._stored = index.entries[origin]["quote"]

    def _party(self, role: str) -> Chain | None:
        number = self._index.entity_at(self._origin, self._stored.get(role))
        return None if number is None else Chain(self.span.doc, self._index, number)

    @property
    def speaker(self) -> Chain | None:
        return self._party("speaker")

    @property
    def addressee(self) -> Chain | None:
        return self._party("addressee")

    @property
    def confidence(self) -> float:
        return 0.0 if self.speaker is None else self._stored["confidence"]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Quote)
            and self.span.doc is other.span.doc
            and self._origin == other._origin
        )

    def __hash__(self) -> int:
        return hash((id(self.span.doc), self._origin))

    def __repr__(self) -> str:
        return f"Quote({shorten(self.span.text, 40)!r}, speaker={self.speaker})"


class _Anaphor:
    def __init__(self, token: Token, index: Index, stored: Entry) -> None:
        self.token = token
        self._index, self._stored = index, stored

    def _span(self, pointer: Pointer | None) -> Span | None:
        return self._index.span(self.token.doc, self.token.idx, pointer)

    @property
    def antecedent(self) -> Span | None:
        return self._span(self._stored.get("antecedent"))

    @property
    def confidence(self) -> float:
        return self._stored["confidence"]

    @property
    def candidates(self) -> list[Candidate]:
        return [
            Candidate(span, stored["probability"], dict(stored["evidence"]))
            for stored in self._stored.get("candidates", ())
            if (span := self._span(stored["span"])) is not None
        ]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, _Anaphor)
            and self.token.doc is other.token.doc
            and (self.token.i, self._stored) == (other.token.i, other._stored)
        )

    def __hash__(self) -> int:
        return hash((id(self.token.doc), self.token.i))


class Pronoun(_Anaphor):
    @property
    def kind(self) -> str:
        kind = self._stored["kind"]
        cut_off = kind != "pleonastic" and not (self.antecedent or self.referent or self.members)
        return "unresolved" if cut_off else kind

    @property
    def referent(self) -> Span | None:
        return self._span(self._stored.get("referent"))

    @property
    def members(self) -> list[Span]:
        """Empty in a slice that lacks one of them."""
        spans = list(map(self._span, self._stored.get("members", ())))
        found = [span for span in spans if span is not None]
        return found if len(found) == len(spans) else []

    @property
    def chain(self) -> Chain | None:
        number = self._index.chain_ids.get((self.token.idx, self.token.idx + len(self.token)))
        return None if number is None else Chain(self.token.doc, self._index, number)

    def explain(self) -> str:
        answer = self.referent or " and ".join(member.text for member in self.members)
        return describe(self.token, self.kind, answer, self.confidence, self._stored)

    def __repr__(self) -> str:
        return f"Pronoun({self.token.text!r}, {self.kind}, referent={self.referent})"


class One(_Anaphor):
    @property
    def use(self) -> str:
        return self._stored["use"]

    @property
    def head(self) -> Token | None:
        span = self._span(self._stored.get("head"))
        return None if span is None else span[0]

    def explain(self) -> str:
        return describe(self.token, self.use, self.antecedent, self.confidence, self._stored)

    def __repr__(self) -> str:
        return f"One({self.token.text!r}, {self.use}, antecedent={self.antecedent})"


def record_of(token: Token, index: Index | None = None) -> Pronoun | One | None:
    index = index or index_of(token.doc)
    entry = index.entries.get(token.idx, {})
    for part, record in (("pronoun", Pronoun), ("one", One)):
        # A merged token is no longer the anaphor that was resolved.
        if part in entry and entry[part]["text"] == token.text:
            return record(token, index, entry[part])
    return None


class Records:
    """All of a Doc's records."""

    def __init__(self, doc: Doc) -> None:
        self.doc, self._index = doc, index_of(doc)

    def _anaphors(self, part: str) -> list[Any]:
        doc, index = self.doc, self._index
        spans = (
            doc.char_span(offset, offset + len(entry[part]["text"]))
            for offset, entry in index.entries.items()
            if part in entry and index.holds(offset, entry[part]["text"])
        )
        return [record_of(span[0], index) for span in spans if span is not None and len(span) == 1]

    @cached_property
    def pronouns(self) -> list[Pronoun]:
        return self._anaphors("pronoun")

    @cached_property
    def ones(self) -> list[One]:
        return self._anaphors("one")

    @cached_property
    def chains(self) -> list[Chain]:
        return [Chain(self.doc, self._index, number) for number in range(self._index.n_chains)]

    @cached_property
    def entities(self) -> list[Chain]:
        """The `chains`, then each name or speaker that is mentioned once."""
        alone = range(self._index.n_chains, len(self._index.entities))
        return self.chains + [Chain(self.doc, self._index, number) for number in alone]

    @cached_property
    def quotes(self) -> list[Quote]:
        """In the order of their opening marks. A slice has those that it holds whole."""
        doc, index, found = self.doc, self._index, []
        for offset, entry in index.entries.items():
            if (stored := entry.get("quote")) is not None:
                edges = ([0, stored["text"]], stored["end"])
                first, last = (index.span(doc, offset, pointer) for pointer in edges)
                if first is not None and last is not None:
                    found.append(Quote(doc[first.start : last.end], index, offset))
        return found

    def chain_of(self, target: Token | Span) -> Chain | None:
        """The chain of that mention, else of the smallest mention around the token or the root."""
        return self._find(target, self._index.chain_ids, self._index.bounds)

    def entity_of(self, target: Token | Span) -> Chain | None:
        """Like `chain_of`, among all the `entities`."""
        return self._find(target, self._index.entity_ids, self._index.entity_bounds)

    def _find(
        self,
        target: Token | Span,
        numbers: dict[tuple[int, int], int],
        bounds: list[tuple[int, int]],
    ) -> Chain | None:
        if isinstance(target, Span):
            number = numbers.get((target.start_char, target.end_char))
            if number is None and len(target):
                return self._find(target.root, numbers, bounds)
        elif isinstance(record_of(target, self._index), Pronoun):
            number = numbers.get((target.idx, target.idx + len(target)))
        else:
            after = bisect_left(bounds, (target.idx + len(target), 0))
            near = bounds[max(after - _NESTED_MENTIONS, 0) : after]
            around = [(end - start, start, end) for start, end in near if end > target.idx]
            number = numbers[min(around)[1:]] if around else None
        return None if number is None else Chain(self.doc, self._index, number)
