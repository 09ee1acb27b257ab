"""Goes through a passage and decides which of its anaphors and names to replace."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from spacy.tokens import Doc, Span, Token

from ..records.storage import index_of
from ..records.views import One, Pronoun, record_of
from ..syntax import lexicon
from .binding import contests, fellow_arguments
from .context import NARRATION, RewritingContext, context_of
from .edits import Replacement
from .full_names import Wanted, can_be_lengthened, full_name, name_alone
from .lookalikes import is_mistyped
from .names import name_edit, says_as_much
from .neighbours import child
from .ones import one_edit
from .options import Options
from .phrases import Phrase, Wording
from .pointing import PhraseLink, phrase_edits
from .pronouns import can_be_replaced, mistyped_edits, pronoun_edits
from .referents import referents_of
from .slots import second_object
from .speakers import is_party, party_edits

_LONGEST_PHRASE = 40

Entity = int | tuple[int, int]  # a chain, or the bounds of a phrase that is in none


def find_replacements(
    doc: Doc,
    start_char: int,
    end_char: int,
    options: Options,
    *,
    in_turn: bool = False,
    phrases: Sequence[PhraseLink] = (),
) -> list[Replacement]:
    """In text order. They lie inside the passage and never overlap. A word that it cuts stays.

    in_turn: The passage is a turn of a conversation, whose wording is looser.
    phrases: Those that point back, besides the anaphors that the Doc has records of.
    """
    if not index_of(doc).entries:
        return []
    context = context_of(doc)
    passage = context.passage(doc, start_char, end_char)
    edits = context.written(
        _Rewriter(passage, context, options, in_turn, phrases).edits() if len(passage) else []
    )
    # A passage may end inside the source's spelling of a word's last letter.
    return [edit for edit in edits if start_char <= edit.start_char and edit.end_char <= end_char]


class _Rewriter:
    """It reads the prose, and its `edits` are those of the source."""

    def __init__(
        self,
        passage: Span,
        context: RewritingContext,
        options: Options,
        in_turn: bool,
        phrases: Sequence[PhraseLink],
    ) -> None:
        self._passage, self._context, self._options = passage, context, options
        self._in_turn, self._phrases = in_turn, phrases
        self._doc = passage.doc
        self._edits: list[Replacement] = []
        self._edited: set[int] = set()  # characters
        self._named: set[Entity] = set()
        self._nouns: set[str] = set()  # the lemmas that one-anaphors were given

    def edits(self) -> list[Replacement]:
        index, mentions = index_of(self._doc), self._noun_mentions()
        phrases = {link.start_char: link for link in self._phrases}
        for token in self._passage:
            if token.idx in phrases:
                self._visit_phrase(phrases[token.idx])
            for mention, chain in mentions.get(token.i, ()):
                self._visit_mention(mention, chain)
            if token.idx not in index.entries:
                continue
            record = record_of(token, index)
            if isinstance(record, Pronoun) and is_party(record):
                self._visit_party(record)
            elif isinstance(record, Pronoun):
                self._visit_pronoun(record)
            elif isinstance(record, One):
                self._visit_one(record)
        return sorted(self._edits, key=lambda edit: edit.start_char)

    def _noun_mentions(self) -> dict[int, list[tuple[Span, int]]]:
        """By their first token, the outer ones first. Only the options need them."""
        found = defaultdict(list)
        if self._options.minimal or self._options.names:
            for start, end, chain in reversed(self._context.mentions(self._passage)):
                span = self._doc.char_span(start, end)
                if span is not None and not _is_pronoun(span):
                    found[span.start].append((span, chain))
        return found

    def _visit_mention(self, mention: Span, chain: int) -> None:
        if chain in self._named or mention.start_char in self._edited:
            return
        self._named.add(chain)
        found = full_name(mention, self._context, self._options) if self._options.names else None
        if found is None or says_as_much(mention, found.span) or self._must_stay_quoted(mention[0]):
            return
        if not can_be_lengthened(mention, found.span, self._context):
            return
        phrase = self._wording(mention[0]).of_span(found.span)
        edit = phrase and name_edit(mention, phrase, found.confidence * phrase.confidence)
        if phrase and edit and self._accept([edit]):
            self._note(phrase)

    def _visit_party(self, record: Pronoun) -> None:
        is_wanted = self._options.speakers and self._is_wanted(record)
        if is_wanted and (edits := party_edits(record, self._context)):
            self._accept(edits)

    def _visit_phrase(self, link: PhraseLink) -> None:
        spans = (self._doc.char_span(*bounds) for bounds in (link[:2], link.referent))
        span, referent = spans
        if span is None or referent is None or self._must_stay_quoted(span[0]):
            return
        if link.confidence < self._options.least(is_person=False):
            return
        if self._options.minimal and self._is_named(referent):
            return
        phrase = self._wording(span[0]).of_span(referent)
        edits = phrase and phrase_edits(span, phrase, link.confidence, self._context)
        if phrase and edits and self._accept(edits):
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
        is_typo = self._in_turn and record.kind == "anaphoric" and is_mistyped(record.token)
        if not self._is_wanted(record) or not (is_typo or can_be_replaced(record, self._context)):
            return None
        if (self._options.minimal and self._is_clear(record)) or self._breaks_binding(record):
            return None
        phrase = self._wording(record.token).of_pronoun(record)
        if phrase is None or record.confidence * phrase.confidence < self._options.least_for(
            record
        ):
            return None
        if is_typo:
            edits = mistyped_edits(record, phrase, self._context)
        else:
            edits = pronoun_edits(record, phrase, self._context, self._in_turn)
        return (phrase, edits) if edits else None

    def _visit_one(self, record: One) -> None:
        if (head := record.head) is None or not self._is_wanted(record):
            return
        noun = head.lemma_ or head.lower_
        if self._options.minimal and (self._holds(head.i, head.i + 1) or noun in self._nouns):
            return
        if (edit := one_edit(record, self._context)) and self._accept([edit]):
            self._nouns.add(noun)

    def _is_wanted(self, record: Pronoun | One) -> bool:
        return self._options.is_sure_of(record) and not self._must_stay_quoted(record.token)

    def _must_stay_quoted(self, token: Token) -> bool:
        if self._options.quotes:
            return False
        is_block_quotation = self._context.markup.kind_at(token.idx) == "quotation"
        return is_block_quotation or self._context.quotation(token) != NARRATION

    def _breaks_binding(self, record: Pronoun) -> bool:
        """Whether its clause has the referent already, so that one of the two links is wrong."""
        own = {self._entity(span) for span in referents_of(record)}
        for word in fellow_arguments(record.token):
            other = record_of(word)
            if not isinstance(other, Pronoun):
                if len(own) == 1 and own <= self._entities_headed_by(word):
                    return True
            elif contests(other, record) and own == set(map(self._entity, referents_of(other))):
                return True
        return False

    def _entities_headed_by(self, noun: Token) -> set[Entity]:
        phrase = self._doc[noun.left_edge.i : min(noun.right_edge.i + 1, noun.i + _LONGEST_PHRASE)]
        return {
            chain
            for start, end, chain in self._context.mentions(phrase)
            if (span := self._doc.char_span(start, end)) is not None and span.root.i == noun.i
        }

    def _is_clear(self, record: Pronoun) -> bool:
        """Whether the passage names the referent: earlier or, for a cataphor, just after."""
        alone = self._doc[record.token.i : record.token.i + 1]
        return self._entity(alone) in self._named or any(
            spans and all(map(self._is_named, spans))
            for spans in (referents_of(record), record.members)
        )

    def _is_named(self, span: Span) -> bool:
        return self._entity(span) in self._named or self._holds(span.start, span.end)

    def _wording(self, place: Token) -> Wording:
        return Wording(place, self._context, self._preferred, self._options, in_turn=self._in_turn)

    def _preferred(self, record: Pronoun, referent: Span) -> Wanted:
        """A short name will do once the passage has the full one. A description never will."""
        context, chain = self._context, self._context.chain(referent)
        if not self._options.names or chain is None:
            return Wanted(referent)
        predicate = child(record.token.head, "attr")  # as in "He was Tom Hale"
        if predicate is not None and chain in self._entities_headed_by(predicate):
            return Wanted(referent)
        if chain in self._named and context.is_name(referent.start_char, referent.end_char):
            return Wanted(name_alone(referent, context))
        return full_name(referent, context, self._options, record.confidence) or Wanted(referent)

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

    def _with_one_stop(self, edit: Replacement) -> Replacement:
        """The stop of "Acme Inc." also ends the sentence."""
        follows = self._context.text[edit.end_char : edit.end_char + 2]
        is_doubled = edit.text.endswith(".") and follows[:1] == "." and follows != ".."
        return replace(edit, text=edit.text[:-1]) if is_doubled else edit

    def _accept(self, edits: list[Replacement]) -> bool:
        """Takes an anaphor's edit with those of its verbs that the passage has, or none."""
        start, end = self._passage.start_char, self._passage.end_char
        edits = list(map(self._with_one_stop, edits))
        inside = [edit for edit in edits if start <= edit.start_char and edit.end_char <= end]
        characters = [i for edit in inside for i in range(edit.start_char, edit.end_char)]
        if edits[0] not in inside or not self._edited.isdisjoint(characters):
            return False
        written = list(filter(None, map(self._context.markup.in_source, inside)))
        if len(written) < len(inside):
            return False
        self._edited.update(characters)
        self._edits += written
        return True


def _is_pronoun(span: Span) -> bool:
    return len(span) == 1 and span[0].lower_ in lexicon.GROUP_OF and span[0].tag_ != "NNP"
