"""A line of `pathcoref resolve --format json` as labels, perhaps after a script corrected it."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from .chains import in_order, is_pronoun, is_third_person, label_pronouns
from .checks import OFFSETS_FIX, refuse
from .jsonl_schema import LayoutName
from .labels import LabelledText, MentionLabel, Offsets, OneLabel, PronounKind, PronounLabel

_WITHOUT_NOUN: dict[str, PronounKind] = {"pleonastic": "pleonastic", "nounless": "nounless"}


class _Span(BaseModel):
    start_char: int
    end_char: int
    text: str | None = None

    @property
    def offsets(self) -> Offsets:
        return self.start_char, self.end_char


class _Pronoun(_Span):
    kind: Literal["anaphoric", "cataphoric", "pleonastic", "deictic", "unresolved", "nounless"]
    antecedent: _Span | None = None
    referent: _Span | None = None
    members: list[_Span] = []
    chain: int | None = None


class _One(_Span):
    use: str
    antecedent: _Span | None = None
    head: _Span | None = None


class _Entity(BaseModel):
    id: int
    mentions: list[_Span]


class ResolvedLine(BaseModel):
    text: str
    id: str | int | None = None
    layout: LayoutName | None = "text"
    pronouns: list[_Pronoun] = []
    ones: list[_One] = []
    chains: list[_Entity] = []
    entities: list[_Entity] = []


def add_results(labelled: LabelledText, line: ResolvedLine) -> None:
    """Every answer is a label. An unresolved pronoun has no answer, and so stays unknown."""
    labelled.layout, labelled.reviewed = line.layout, True
    _check_spans(labelled, line)
    entities = _Entities(line)
    stated = []
    for pronoun in line.pronouns:
        if is_third_person(line.text[slice(*pronoun.offsets)]):
            answer = _answer(labelled, pronoun, entities)
            if isinstance(answer, PronounLabel):
                stated.append(answer)
            elif answer is not None:
                labelled.mentions.append(MentionLabel(*pronoun.offsets, answer, noun=False))
    labelled.mentions += entities.nouns()
    referents = {p.start_char: p.referent.offsets for p in line.pronouns if p.referent}
    linked = label_pronouns(line.text, labelled.mentions)
    linked = [replace(label, picked=referents.get(label.start)) for label in linked]
    labelled.pronouns = in_order(stated + linked)
    labelled.ones = list(map(_one_label, line.ones))


class _Entities:
    """Which entity each phrase is listed in. A phrase that is in none becomes its own."""

    def __init__(self, line: ResolvedLine) -> None:
        self._text = line.text
        self._of_phrase = {
            mention.offsets: str(entity.id)
            for entity in line.entities or line.chains
            for mention in entity.mentions
        }
        self.with_noun = {mention.chain for mention in self.nouns()}

    def listing(self, span: _Span) -> str | None:
        return self._of_phrase.get(span.offsets)

    def of(self, span: _Span | None) -> str | None:
        if span is None or is_pronoun(self._text[slice(*span.offsets)]):
            return None if span is None else self.listing(span)
        entity = self._of_phrase.setdefault(span.offsets, f"at-{span.start_char}-{span.end_char}")
        self.with_noun.add(entity)
        return entity

    def nouns(self) -> list[MentionLabel]:
        return [
            MentionLabel(start, end, entity)
            for (start, end), entity in self._of_phrase.items()
            if not is_pronoun(self._text[start:end])
        ]


def _answer(
    labelled: LabelledText, pronoun: _Pronoun, entities: _Entities
) -> PronounLabel | str | None:
    """An entity, a label without one, or None for unknown.

    A script may change any one of the three fields that tell the entity. The entity that lists the
    pronoun shows what they said before.
    """
    before = entities.listing(pronoun)
    gained_referent = pronoun.referent is not None and before is None
    if pronoun.kind in _WITHOUT_NOUN and not gained_referent:
        return PronounLabel(*pronoun.offsets, _WITHOUT_NOUN[pronoun.kind])
    if pronoun.kind == "unresolved" and before in entities.with_noun:
        return None  # the answer was taken back
    said = {
        "referent": entities.of(pronoun.referent),
        "antecedent": entities.of(pronoun.antecedent),
        "chain": None if pronoun.chain is None else str(pronoun.chain),
    }
    changed = {field: entity for field, entity in said.items() if entity not in (before, None)}
    if len(set(changed.values())) > 1:
        cause = f"has a new {' and a new '.join(changed)}, which are different entities"
        refuse(labelled, pronoun.offsets, cause, "Change only its referent.")
    if (entity := next(iter(changed.values()), None)) is not None:
        if entity not in entities.with_noun:
            cause = f"has a new {next(iter(changed))} that leads to no noun phrase"
            refuse(labelled, pronoun.offsets, cause, "Give it a referent.")
        return entity
    if pronoun.referent is None and len(pronoun.members) > 1 and before not in entities.with_noun:
        return PronounLabel(*pronoun.offsets, "split")
    if before not in entities.with_noun:
        return None
    return before if pronoun.referent else PronounLabel(*pronoun.offsets, "unlinked")


def _one_label(one: _One) -> OneLabel:
    """A label's antecedent ends with its head noun. A head outside it is one from before."""
    if one.use != "anaphoric" or one.antecedent is None:
        return OneLabel(*one.offsets, one.use)
    start, end = one.antecedent.offsets
    if one.head and start < one.head.end_char <= end:
        end = one.head.end_char
    return OneLabel(*one.offsets, one.use, (start, end))


def _check_spans(labelled: LabelledText, line: ResolvedLine) -> None:
    spans: list[_Span | None] = [m for e in line.entities + line.chains for m in e.mentions]
    spans += [span for p in line.pronouns for span in (p, p.antecedent, p.referent)]
    spans += [span for one in line.ones for span in (one, one.antecedent)]
    for span in filter(None, spans):
        if span.text not in (None, line.text[slice(*span.offsets)]):
            fix = f"Give its offsets and its text together, or no text. {OFFSETS_FIX}"
            refuse(labelled, span.offsets, f"is said to be {span.text!r:.60}", fix)
