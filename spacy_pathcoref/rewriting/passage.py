"""Goes through a passage and decides which of its anaphors and names to replace."""

from collections import defaultdict

from spacy.tokens import Span, Token

from ..records.storage import index_of
from ..records.views import One, Pronoun, Records, record_of
from ..syntax import lexicon
from .context import context_of
from .edits import Replacement
from .names import name_edit, says_as_much
from .ones import one_edit
from .phrases import Phrase, Wording
from .pronouns import can_be_replaced, pronoun_edits
from .referents import referents_of
from .slots import second_object

Entity = int | tuple[int, int]  # a chain, or the bounds of a phrase that is in none


def find_replacements(
    records: Records, passage: Span, *, minimal: bool, names: bool
) -> list[Replacement]:
    """In text order. They lie inside the passage and never overlap."""
    if not len(passage) or not index_of(records.doc).entries:
        return []
    return _Rewriter(passage, minimal, names).edits()


class _Rewriter:
    def __init__(self, passage: Span, minimal: bool, names: bool) -> None:
        self._passage, self._minimal, self._names = passage, minimal, names
        self._doc = passage.doc
        self._context = context_of(passage.doc)
        self._edits: list[Replacement] = []
        self._edited: set[int] = set()  # characters
        self._named: set[Entity] = set()
        self._nouns: set[str] = set()  # the lemmas that one-anaphors were given

    def edits(self) -> list[Replacement]:
        index, mentions = index_of(self._doc), self._noun_mentions()
        for token in self._passage:
            for mention, chain in mentions.get(token.i, ()):
                self._visit_mention(mention, chain)
            if token.idx not in index.entries:
                continue
            record = record_of(token, index)
            if isinstance(record, Pronoun):
                self._visit_pronoun(record)
            elif isinstance(record, One):
                self._visit_one(record)
        return sorted(self._edits, key=lambda edit: edit.start_char)

    def _noun_mentions(self) -> dict[int, list[tuple[Span, int]]]:
        """By their first token, the outer ones first. Only the options need them."""
        found = defaultdict(list)
        if self._minimal or self._names:
            for start, end, chain in reversed(self._context.mentions(self._passage)):
                span = self._doc.char_span(start, end)
                if span is not None and not _is_pronoun(span):
                    found[span.start].append((span, chain))
        return found

    def _visit_mention(self, mention: Span, chain: int) -> None:
        if chain in self._named or mention.start_char in self._edited:
            return
        self._named.add(chain)
        main = self._context.main(self._doc, chain) if self._names else None
        if main is None or says_as_much(mention, main):
            return
        phrase = self._wording(mention[0]).of_span(main)
        if phrase and (edit := name_edit(mention, phrase)) and self._accept([edit]):
            self._note(phrase)

    def _visit_pronoun(self, record: Pronoun) -> None:
        # "Gave Tom it" is no English, so "him" goes only if "it" does.
        if (second := second_object(record.token)) is not None:
            other = record_of(second)
            if not isinstance(other, Pronoun) or self._plan(other) is None:
                return
        if (plan := self._plan(record)) is not None and self._accept(plan[1]):
            self._note(plan[0])
            self._named.add(self._entity(self._doc[record.token.i : record.token.i + 1]))

    def _plan(self, record: Pronoun) -> tuple[Phrase, list[Replacement]] | None:
        if not can_be_replaced(record) or (self._minimal and self._is_clear(record)):
            return None
        phrase = self._wording(record.token).of_pronoun(record)
        edits = pronoun_edits(record, phrase, self._context) if phrase else []
        return (phrase, edits) if phrase and edits else None

    def _visit_one(self, record: One) -> None:
        if (head := record.head) is None:
            return
        noun = head.lemma_ or head.lower_
        if self._minimal and (self._holds(head.i, head.i + 1) or noun in self._nouns):
            return
        if (edit := one_edit(record, self._context)) and self._accept([edit]):
            self._nouns.add(noun)

    def _is_clear(self, record: Pronoun) -> bool:
        """Whether the passage names the referent: earlier or, for a cataphor, just after."""

        def is_named(span: Span) -> bool:
            return self._entity(span) in self._named or self._holds(span.start, span.end)

        alone = self._doc[record.token.i : record.token.i + 1]
        return self._entity(alone) in self._named or any(
            spans and all(map(is_named, spans)) for spans in (referents_of(record), record.members)
        )

    def _wording(self, place: Token) -> Wording:
        return Wording(place, self._context, self._preferred)

    def _preferred(self, referent: Span) -> Span:
        chain = self._context.chain(referent)
        if not self._names or chain is None or chain in self._named:
            return referent
        return self._context.main(self._doc, chain) or referent

    def _entity(self, span: Span) -> Entity:
        chain = self._context.chain(span)
        return (span.start, span.end) if chain is None else chain

    def _note(self, phrase: Phrase) -> None:
        """What a replacement names is named from here on."""
        for span in phrase.sources:
            self._named.add(self._entity(span))
            self._nouns.add(span.root.lemma_)
            if phrase.joined:
                self._named.update(chain for _, _, chain in self._context.mentions(span))

    def _holds(self, start: int, end: int) -> bool:
        return self._passage.start <= start and end <= self._passage.end

    def _accept(self, edits: list[Replacement]) -> bool:
        """Takes an anaphor's edit with those of its verbs that the passage has, or none."""
        start, end = self._passage.start_char, self._passage.end_char
        inside = [edit for edit in edits if start <= edit.start_char and edit.end_char <= end]
        characters = [i for edit in inside for i in range(edit.start_char, edit.end_char)]
        if edits[0] not in inside or not self._edited.isdisjoint(characters):
            return False
        self._edited.update(characters)
        self._edits += inside
        return True


def _is_pronoun(span: Span) -> bool:
    return len(span) == 1 and span[0].lower_ in lexicon.GROUP_OF and span[0].tag_ != "NNP"
