"""A line of `pathcoref resolve --format json` as labels, perhaps after a script corrected it."""

import re
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from .chains import in_order, is_pronoun, is_third_person, label_pronouns
from .checks import OFFSETS_FIX, refuse
from .jsonl_schema import LayoutName
from .labels import LabelledText, MentionLabel, Offsets, OneLabel, PronounKind, PronounLabel

_ANOTHER_HEAD = re.compile(r"\b(?:of|and|or)\b")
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


def _listing(entities: list[_Entity]) -> dict[Offsets, str]:
    return {mention.offsets: str(entity.id) for entity in entities for mention in entity.mentions}


class _Entities:
    """Which entity each phrase is in. A script edits `entities`, so `chains` has what they were."""

    def __init__(self, line: ResolvedLine) -> None:
        self._text = line.text
        self.before = _listing(line.chains or line.entities)
        self.now = _listing(line.entities or line.chains)
        self._listed = set(self.now)
        self.with_noun = {mention.chain for mention in self.nouns()}

    def of(self, span: _Span) -> str | None:
        """A noun phrase that is in no entity becomes its own."""
        if span.offsets not in self.now and not is_pronoun(self._text[slice(*span.offsets)]):
            longer_or_shorter = (self.now[each] for each in self._listed if self._fits(each, span))
            self.now[span.offsets] = min(longer_or_shorter, default=f"at-{span.offsets}")
            self.with_noun.add(self.now[span.offsets])
        return self.now.get(span.offsets)

    def _fits(self, listed: Offsets, span: _Span) -> bool:
        """Whether the two differ only in the words before one head."""
        difference = self._text[slice(*sorted((listed[0], span.start_char)))]
        return listed[1] == span.end_char and not _ANOTHER_HEAD.search(difference)

    def nouns(self) -> list[MentionLabel]:
        return [
            MentionLabel(start, end, entity, placed=(start, end) in self._listed)
            for (start, end), entity in self.now.items()
            if not is_pronoun(self._text[start:end])
        ]


def _answer(
    labelled: LabelledText, pronoun: _Pronoun, entities: _Entities
) -> PronounLabel | str | None:
    """An entity, a label without one, or None for unknown."""
    before, referent = entities.before.get(pronoun.offsets), pronoun.referent
    if pronoun.kind in _WITHOUT_NOUN and (before is not None or referent is None):
        return PronounLabel(*pronoun.offsets, _WITHOUT_NOUN[pronoun.kind])
    had_noun = entities.now.get(pronoun.offsets) in entities.with_noun
    if pronoun.kind == "unresolved" and had_noun:
        return None  # the answer was taken back
    changed = _changes(pronoun, entities)
    if len(set(changed.values())) > 1:
        cause = f"has a new {' and a new '.join(changed)}, which are different entities"
        refuse(labelled, pronoun.offsets, cause, "Change only its referent.")
    for field, entity in changed.items():
        if entity not in entities.with_noun:
            cause = f"has a new {field} that leads to no noun phrase"
            refuse(labelled, pronoun.offsets, cause, "Change only its referent.")
        return entity
    if referent is not None:
        return entities.of(referent)
    if had_noun:
        return PronounLabel(*pronoun.offsets, "unlinked")
    return PronounLabel(*pronoun.offsets, "split") if len(pronoun.members) > 1 else None


def _changes(pronoun: _Pronoun, entities: _Entities) -> dict[str, str | None]:
    """By field: the entity that it now tells. A script may change any one, and leave the others."""
    before, changed = entities.before.get(pronoun.offsets), {}
    for field, span in ("referent", pronoun.referent), ("antecedent", pronoun.antecedent):
        if span and (before is None or entities.before.get(span.offsets) != before):
            changed[field] = entities.of(span)
    if pronoun.chain is not None and str(pronoun.chain) != before:
        changed["chain"] = str(pronoun.chain)
    of_referent = entities.of(pronoun.referent) if pronoun.referent else None
    if (listed := entities.now.get(pronoun.offsets)) not in (before, of_referent, None):
        changed.setdefault("referent", listed)
    return changed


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
