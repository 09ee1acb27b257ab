"""What the page shows of one Doc, as plain values for the template."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from spacy.tokens import Span

from ..records.explanation import evidence_lines, one_line
from ..records.storage import index_of
from ..records.views import One, Pronoun, Records
from .nesting import nest

# The largest chains have a hue to themselves, and the rest take turns.
_OWN_HUES = (215, 28, 145)
_SHARED_HUES = (320, 52, 265, 182, 0, 90)
_N_USES = 3  # they are stored with the likeliest first
_TAGS = {"pleonastic": "dummy", "unresolved": "?"}


@dataclass
class ChainView:
    number: int
    hue: int
    name: str
    n_mentions: int


@dataclass
class MarkedSpan:
    """A mention of a chain, or another span that an anaphor points at."""

    start: int
    end: int
    key: int
    chain: ChainView | None = None


@dataclass
class CandidateView:
    text: str
    probability: float
    evidence: list[str]


@dataclass
class Anaphor:
    start: int
    end: int
    card_id: str
    text: str
    kind: str  # a pronoun's kind, or the use of a "one"
    tag: str  # shown beside it in the text
    answer: str
    confidence: float
    uses: Sequence[tuple[str, float]]
    candidates: list[CandidateView]
    targets: list[int]  # keys of phrases
    rivals: list[int]


class View:
    """`prefix` keeps the element ids of several Docs on one page apart."""

    def __init__(self, records: Records, *, prefix: str) -> None:
        self._prefix, self._entries = prefix, index_of(records.doc).entries
        self._phrases: dict[tuple[int, int], MarkedSpan] = {}
        self.chains = self._chains(records)
        self.anaphors = [*map(self._pronoun, records.pronouns), *map(self._one, records.ones)]
        self.content = nest(records.doc.text, [*self._phrases.values(), *self.anaphors])

    def _phrase(self, span: Span) -> MarkedSpan:
        bounds = span.start_char, span.end_char
        return self._phrases.setdefault(bounds, MarkedSpan(*bounds, key=len(self._phrases)))

    def _chains(self, records: Records) -> list[ChainView]:
        """The largest first."""
        views = []
        hues = itertools.chain(_OWN_HUES, itertools.cycle(_SHARED_HUES))
        for chain in sorted(records.chains, key=lambda chain: -len(chain.mentions)):
            hue = next(hues)
            views.append(ChainView(chain.id + 1, hue, one_line(chain.main), len(chain.mentions)))
            for mention in chain.mentions:
                self._phrase(mention).chain = views[-1]
        return views

    def _pronoun(self, pronoun: Pronoun) -> Anaphor:
        answers = _present([pronoun.referent]) or pronoun.members or _present([pronoun.antecedent])
        return self._anaphor(pronoun, pronoun.kind, _TAGS.get(pronoun.kind, ""), answers, ())

    def _one(self, one: One) -> Anaphor:
        uses = self._entries[one.token.idx]["one"].get("uses", ())[:_N_USES]
        return self._anaphor(one, one.use, one.use, _present([one.antecedent]), uses)

    def _anaphor(
        self,
        record: Pronoun | One,
        kind: str,
        tag: str,
        answers: list[Span],
        uses: Sequence[tuple[str, float]],
    ) -> Anaphor:
        token, candidates = record.token, record.candidates
        targets = {self._phrase(span).key for span in _present([record.antecedent, *answers])}
        rivals = {self._phrase(candidate.span).key for candidate in candidates} - targets
        return Anaphor(
            start=token.idx,
            end=token.idx + len(token),
            card_id=f"{self._prefix}-{token.idx}",
            text=token.text,
            kind=kind,
            tag=tag,
            answer=" and ".join(map(one_line, answers)),
            confidence=record.confidence,
            uses=uses,
            candidates=[
                CandidateView(one_line(c.span), c.probability, evidence_lines(c.evidence))
                for c in candidates
            ],
            targets=sorted(targets),
            rivals=sorted(rivals),
        )


def _present(spans: Iterable[Span | None]) -> list[Span]:
    return [span for span in spans if span is not None]
