"""What the page shows of one Doc: marks for the template, and plain data for the script."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from spacy.tokens import Span

from ..layout.stored import format_of
from ..layout.wording import PlainWords
from ..records.certainty import certainty
from ..records.explanation import one_line
from ..records.mention_fields import stored_alias
from ..records.storage import index_of
from ..records.views import Chain, One, Pronoun, Quote, Records, record_of
from ..rewriting import Replacement, apply_replacements
from ..syntax import lexicon
from ..syntax.mentions import PRONOUN, Mentions
from ..syntax.pipelines import missing_annotations
from ..syntax.tokens import Tokens
from .evidence import reasons
from .nesting import nest, paragraphs
from .regions import kept_regions

# The largest entities have a hue to themselves, and the rest take turns.
_OWN_HUES = (215, 28, 145)
_SHARED_HUES = (320, 52, 265, 182, 0, 90)
_DOUBTFUL, _SURE = 0.6, 0.9
_LONGEST_SPEAKER = 28
_TAGS = {"pleonastic": "dummy", "unresolved": "?"}

Data = dict[str, Any]


@dataclass
class Mark:
    """A phrase, an anaphor or a quotation's opening. The script knows it by its `number`."""

    start: int
    end: int
    number: int
    data: Data = field(default_factory=dict)
    chain: int | None = None  # as it is shown; None for an entity with one mention
    hue: int = 0
    tag: str = ""
    doubt: str = ""
    speaker: str = ""


class View:
    def __init__(self, records: Records, replacements: Sequence[Replacement], title: str) -> None:
        doc, text = records.doc, records.doc.text
        self.title, self.resolved_text = title, apply_replacements(text, 0, list(replacements))
        self._records, self._index, self._words = records, index_of(doc), PlainWords(doc)
        self._edits = {edit.start_char: edit for edit in replacements}
        self._marks: dict[tuple[int, int], Mark] = {}
        self._mentions = {entity.id: entity.mentions for entity in records.entities}
        self._add_noun_phrases()
        by_size = sorted(records.entities, key=lambda entity: -len(entity.mentions))
        self._entities = {each.id: self._entity(each, rank) for rank, each in enumerate(by_size)}
        for pronoun in records.pronouns:
            self._add_pronoun(pronoun)
        for one in records.ones:
            self._add_one(one)
        for quote in records.quotes:
            self._add_quote(quote)
        marks = list(self._marks.values())
        for mark in marks:
            if (words := self._words(mark.start, mark.end)) != text[mark.start : mark.end]:
                mark.data["words"] = words
        self.paragraphs = paragraphs(nest(text, [*marks, *kept_regions(doc)]))
        self.data = {
            "key": sha256(text.encode()).hexdigest()[:24],
            "id": title,
            "text": text,
            "layout": format_of(doc),
            "hues": _SHARED_HUES,
            "longestSpeaker": _LONGEST_SPEAKER,
            "entities": [self._entities[entity.id] for entity in records.entities],
            "marks": [{"start": mark.start, "end": mark.end, **mark.data} for mark in marks],
        }

    def _at(self, start: int, end: int) -> Mark:
        return self._marks.setdefault((start, end), Mark(start, end, len(self._marks)))

    def _mark(self, span: Span) -> Mark:
        return self._at(span.start_char, span.end_char)

    def _number(self, span: Span | None) -> int | None:
        return None if span is None else self._mark(span).number

    def _add_noun_phrases(self) -> None:
        """All that a reviewer may pick. `noun` is where the phrase's head ends."""
        if not len(doc := self._records.doc) or missing_annotations(doc):
            return
        tokens = Tokens([doc])
        mentions, (layout,) = Mentions(tokens), tokens.layouts
        columns = (
            tokens.char_start[mentions.start],
            tokens.char_end[mentions.head],
            tokens.char_end[mentions.end - 1],
        )
        for start, head, end in zip(
            *(column[mentions.kind != PRONOUN].tolist() for column in columns), strict=True
        ):
            if layout is not None:
                head = layout.source_range(start, head)[1]
                start, end = layout.source_range(start, end)
            if start < end:
                self._at(start, end).data["noun"] = head

    def _entity(self, entity: Chain, rank: int) -> Data:
        hue = _OWN_HUES[rank] if rank < len(_OWN_HUES) else _SHARED_HUES[rank % len(_SHARED_HUES)]
        main, stored = self._mark(entity.main), self._index.entities[entity.id]
        rows = zip(entity.mentions, entity.confidences, stored, strict=True)
        for mention, confidence, (_, fields) in rows:
            mark = self._mark(mention)
            mark.data |= {"entity": entity.id, "confidence": round(confidence, 3)}
            if alias := stored_alias(fields):
                mark.data["alias"] = alias
            if alias or mention.text.lower() not in lexicon.GROUP_OF:
                mark.data.setdefault("noun", mark.end)
            elif "noun" not in mark.data and mark is not main:
                mark.data["follows"] = main.number
            if len(stored) > 1:
                mark.chain, mark.hue, mark.doubt = entity.id + 1, hue, _doubt(confidence)
        return {
            "name": _name(entity, self._words),
            "main": main.number,
            "hue": hue,
            "gender": entity.gender,
            "isPerson": entity.gender in ("masc", "fem") and entity.label in ("PERSON", None),
        }

    def _add_pronoun(self, pronoun: Pronoun) -> None:
        mark = self._add_anaphor(pronoun, pronoun.kind, pronoun.referent)
        mark.tag = _TAGS.get(pronoun.kind, "")
        members = [] if pronoun.referent else pronoun.members
        mark.data["anaphor"]["members"] = list(map(self._number, members))
        group = lexicon.GROUP_OF.get(pronoun.token.text.lower(), lexicon.SPEAKER)
        if group <= lexicon.PLUR:  # labels are of the third person only
            mark.data["anaphor"]["gender"] = lexicon.GENDERS[group]
        if pronoun.referent:
            mark.data["follows"] = self._number(pronoun.referent)

    def _add_one(self, one: One) -> None:
        mark = self._add_anaphor(one, one.use, one.antecedent)
        mark.tag = one.use
        uses = self._index.entries[one.token.idx]["one"].get("uses", ())
        mark.data["anaphor"]["uses"] = [[use, round(share, 3)] for use, share in uses]
        if one.antecedent and one.head:
            self._mark(one.antecedent).data["noun"] = one.head.idx + len(one.head)

    def _add_anaphor(self, record: Pronoun | One, kind: str, answer: Span | None) -> Mark:
        token, candidates = record.token, record.candidates
        mark = self._at(token.idx, token.idx + len(token))
        mark.doubt = _doubt(certainty(record))
        evidence, edit = [each.evidence for each in candidates], self._edits.get(token.idx)
        mark.data["anaphor"] = {
            "kind": kind,
            "confidence": round(record.confidence, 4),
            "certainty": round(certainty(record), 4),
            "answer": self._number(answer),
            "antecedent": self._number(record.antecedent),
            "edit": edit and one_line(edit.text)[:80],
            "candidates": [
                {
                    "mark": self._number(candidate.span),
                    "probability": round(candidate.probability, 4),
                    "reasons": reasons(evidence, number),
                }
                for number, candidate in enumerate(candidates)
            ],
        }
        return mark

    def _add_quote(self, quote: Quote) -> None:
        if speaker := quote.speaker:
            mark = self._mark(quote.span[:1])
            mark.speaker = self._entities[speaker.id]["name"][:_LONGEST_SPEAKER]
            mark.doubt = _doubt(quote.confidence)
            mark.data["quote"] = {
                "end": quote.span.end_char,
                "speaker": self._number(_beside(quote.span, self._mentions[speaker.id])),
                "addressee": self._number(quote.addressee.main) if quote.addressee else None,
                "confidence": quote.confidence,
            }


def _name(entity: Chain, words: PlainWords) -> str:
    first = record_of(entity.mentions[0][0])
    members = first.members if isinstance(first, Pronoun) and not first.referent else []
    phrases = (words(span.start_char, span.end_char) for span in members or [entity.main])
    return one_line(entity.name or " and ".join(phrases))


def _beside(quotation: Span, mentions: list[Span]) -> Span:
    """The nearest one outside it, which the speaker follows if a reviewer moves that."""
    first, end = (
        bisect_left(mentions, at, key=lambda m: m.start) for at in (quotation.start, quotation.end)
    )
    near = mentions[max(first - 1, 0) : first] + mentions[end : end + 1]
    return min(
        near or mentions, key=lambda m: max(quotation.start - m.end, m.start - quotation.end)
    )


def _doubt(confidence: float) -> str:
    return "" if confidence >= _SURE else "some" if confidence >= _DOUBTFUL else "much"
