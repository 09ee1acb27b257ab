"""Words a referent so that it can stand somewhere else: definite, and with no pronoun in it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import prod

from spacy.tokens import Span, Token

from ..records.views import One, Pronoun, record_of
from ..syntax import grammar_words as words
from ..syntax import lexicon
from ..syntax.inflection import definite_start
from ..syntax.turns import is_role
from .capitals import is_proper, plain_spelling
from .context import NARRATION, RewritingContext
from .edits import Replacement, apply_replacements, replace_tokens
from .full_names import Wanted
from .kinds import as_plural_kind, names_a_kind
from .neighbours import after, before, child, lower
from .ones import one_edit
from .options import Options
from .referents import can_be_copied, conjuncts, is_bound, referents_of
from .slots import is_possessive, needs_pronoun
from .speakers import is_party, party_name

_DEEPEST = 3
_MOST_WORDS = 16
_MOST_POSSESSORS = 2


@dataclass(frozen=True)
class Phrase:
    text: str  # as in the middle of a sentence
    plural: bool | None  # None for those that go with either number, such as "the United States"
    ends_in_plural: bool
    sources: tuple[Span, ...]  # every phrase that it names, the inner ones too
    joined: bool = False
    bare: bool = False  # a common noun without a determiner
    keeps_case: bool = False  # also at a sentence's start
    ends_in_other_noun: bool = False  # as "the fields of the form" does
    confidence: float = 1.0  # of the links that its wording follows, together

    @property
    def can_possess(self) -> bool:
        """Nobody can follow "the father's wife's face's", or "the fields of the form's"."""
        if self.ends_in_other_noun:
            return False
        return len(re.findall(r"['’]s\b|s['’] ", self.text)) < _MOST_POSSESSORS

    def possessive(self, apostrophe: str) -> str:
        if re.search(r"['’]s$|s['’]$", self.text):  # "McDonald's"
            return self.text
        ends_in_s = self.ends_in_plural and self.text.endswith(("s", "S"))
        return self.text + apostrophe + ("" if ends_in_s else "s")


class Wording:
    """Phrases for one place in the text. `prefer` may pick another mention of an entity."""

    def __init__(
        self,
        place: Token,
        context: RewritingContext,
        prefer: Callable[[Pronoun, Span], Wanted],
        options: Options,
        *,
        in_turn: bool,
    ) -> None:
        """in_turn: The place is in a conversation, where "my" becomes "your" for the other."""
        self._is_sure_of, self._in_turn = options.is_sure_of, in_turn
        self._names_parties = options.speakers
        self._place, self._context, self._prefer = place, context, prefer

    def of_pronoun(self, record: Pronoun, depth: int = 0) -> Phrase | None:
        token, referents = record.token, referents_of(record)
        if not referents or depth > _DEEPEST:
            return None
        if any(is_bound(token, span) or not can_be_copied(span) for span in referents):
            return None
        person = lexicon.GROUP_OF.get(token.lower_) not in (lexicon.NEUT, lexicon.PLUR)
        if self._in_turn and len(referents) == 1:
            (referent,) = referents
            is_they = lexicon.GROUP_OF.get(token.lower_) == lexicon.PLUR
            if is_they and (plural := as_plural_kind(referent, self._context)):
                return Phrase(plural, True, True, (referent,), bare=True)
            if code := self._context.markup.code_around(referent.start_char, referent.end_char):
                return Phrase(code, None, False, (referent,), keeps_case=True)
        phrases = []
        for span in referents:
            preferred, confidence = self._prefer(record, span)
            if phrase := self.of_span(preferred, depth, person=person):
                phrase = replace(phrase, confidence=phrase.confidence * confidence)
            elif preferred != span:
                phrase = self.of_span(span, depth, person=person)
            if phrase is None:
                return None
            phrases.append(phrase)
        return phrases[0] if len(phrases) == 1 else _join(phrases)

    def of_span(self, span: Span, depth: int = 0, *, person: bool = False) -> Phrase | None:
        if len(span) > 1 and span[-1].tag_ == "POS" and span.root.dep_ == "poss":
            span = span[:-1]
        if not can_be_copied(span) or span.start <= self._place.i < span.end:
            return None
        code, inner = self._context.markup.copying_edits(span), self._inner_edits(span, depth)
        if code is None or inner is None:
            return None
        edits, sources = inner
        confidence = prod(edit.confidence for edit in edits)
        heads = conjuncts(span)
        is_general = self._in_turn and not person and names_a_kind(span)
        articles = [] if is_general else self._articles(span, heads, person)
        is_shouted = span.text.isupper()  # otherwise its words in capitals are acronyms
        spellings = [
            replace_tokens(token, token, spelling, 1.0)
            for token in span
            if (token.i == span.start or (is_shouted and token.is_upper))
            and (spelling := plain_spelling(token, self._context)) != token.text
        ]
        edits = _without_overlaps(articles + code + edits + spellings)
        text = " ".join(apply_replacements(span.text, span.start_char, edits).split())
        if text.count(" ") >= _MOST_WORDS:
            return None
        # "A lot of people" has become "the people".
        head_is_cut = any(edit.end_char > heads[0].idx + len(heads[0]) for edit in articles[:1])
        joined = len(heads) > 1
        plural = _is_plural(span[-1] if head_is_cut else heads[0])
        ends_in_code = self._context.markup.has_code(span[-1].idx, span.end_char)
        if ends_in_code and heads[0].i == span[-1].i:  # the tagger only guessed at its name
            plural = False
        if joined:  # "Marks and Spencer" is one firm
            plural = None if span[0].ent_type_ == "ORG" else True
        return Phrase(
            text,
            plural=False if person and not plural else plural,
            ends_in_plural=not (ends_in_code or (person and is_proper(span[-1])))
            and _is_plural(span[-1]) is not False,
            sources=(span, *sources),
            joined=joined,
            confidence=confidence,
            keeps_case=_is_identifier(span),
            ends_in_other_noun=not (head_is_cut or is_proper(span[-1]))
            and any(token.dep_ == "prep" for token in span),
            bare=not articles and not _has_determiner(span) and not is_proper(heads[0]),
        )

    def _articles(self, span: Span, heads: list[Token], person: bool) -> list[Replacement]:
        """The edits that make each of the joined phrases definite."""
        edits = []
        for head in heads:
            first = span[0] if head.i == heads[0].i else head.left_edge
            if not span.start <= first.i <= head.i or self._begins_name(first):
                continue
            if (found := definite_start(span.doc[first.i : span.end].text)) is not None:
                length, article = found
                article = "" if head.ent_type_ == "PERSON" and length else article  # "a Mr Hale"
                edits.append(Replacement(first.idx, first.idx + length, article, 1.0))
        if len(span) > 2 and (span[0].lower_, span[1].lower_) == ("the", "same"):
            edits.append(Replacement(span[1].idx, span[2].idx, "", 1.0))
        if not edits and _lacks_article(span, heads[0], person, self._context):
            edits.append(Replacement(span.start_char, span.start_char, "the ", 1.0))
        return edits

    def _begins_name(self, token: Token) -> bool:
        """As in "One Direction" and "3M"."""
        capital = plain_spelling(token, self._context)[0].isupper()
        return not token.is_upper and capital or (token.like_num and is_proper(token))

    def _inner_edits(self, span: Span, depth: int) -> tuple[list[Replacement], list[Span]] | None:
        """Resolves the anaphors in it. None if one of them can be neither resolved nor copied."""
        edits: list[Replacement] = []
        sources: list[Span] = []
        for token in span:
            record = record_of(token)
            if record is not None and not self._is_sure_of(record):
                record = None
            if isinstance(record, One) and (edit := one_edit(record, self._context)):
                edits.append(edit)
            group = _person(token)
            if group is None:
                continue
            pronoun = record if isinstance(record, Pronoun) else None
            opens_phrase = token.i == span.start and len(span) > 1 and span[1].tag_ != "CC"
            possessive = opens_phrase or is_possessive(token) or " " in token.text
            if group >= lexicon.SPEAKER:
                if possessive and (edit := self._owner_edit(token, pronoun)):
                    edits.append(edit)
                    continue
                if self._has_same_speaker(token):
                    if possessive:
                        continue
                    return None  # "Tom and I" may need another case
                if pronoun and pronoun.referent and is_role(pronoun.referent.text):
                    return None
            if group < lexicon.SPEAKER and (pronoun is None or pronoun.kind == "unresolved"):
                if possessive and lower(after(token)) != "own":
                    continue
                return None
            if pronoun is None or needs_pronoun(token):
                return None
            phrase = self.of_pronoun(pronoun, depth + 1)
            if phrase is None or (possessive and not phrase.can_possess):
                return None
            text = phrase.possessive(self._context.apostrophe) if possessive else phrase.text
            edits.append(replace_tokens(token, token, text, pronoun.confidence * phrase.confidence))
            sources += phrase.sources
        return edits, sources

    def _owner_edit(self, token: Token, record: Pronoun | None) -> Replacement | None:
        """What a "my" or "your" becomes here, if that is neither itself nor a copied phrase."""
        context, turns = self._context, self._context.turns
        name = party_name(record, context) if record and is_party(record) else None
        is_other = turns.voice(token.idx) != turns.voice(self._place.idx)
        is_spoken = context.quotation(token) == context.quotation(self._place) == NARRATION
        is_named = record and record.referent and not is_role(record.referent.text)
        if is_other and is_spoken and turns.has_two_parties and not (name and self._names_parties):
            swapped = words.TO_THE_OTHER.get(token.lower_)
            if swapped and (self._in_turn or not is_named):
                return replace_tokens(token, token, swapped, 1.0)
        if record and name and (self._names_parties or (is_other and is_spoken)):
            return replace_tokens(token, token, f"{name}{context.apostrophe}s", record.confidence)
        return None

    def _has_same_speaker(self, token: Token) -> bool:
        context = self._context
        quotation = context.quotation(token)
        if quotation != context.quotation(self._place):
            return False
        block = context.markup.block_at(token.idx)
        if block and block.kind == "heading" and block != context.markup.block_at(self._place.idx):
            return False  # "How do I publish my package?" is the reader's question
        return context.turns.voice(token.idx) == context.turns.voice(self._place.idx)


def _person(token: Token) -> int | None:
    """The pronoun group of the token or, if it was merged, of its first word."""
    first = token.text.partition(" ")[0]
    if " " not in token.text and token.tag_.startswith("NN"):  # "US", "IT", "a gold mine"
        return None
    return None if first in ("US", "IT") else lexicon.GROUP_OF.get(first.lower())


def _is_plural(noun: Token) -> bool | None:
    if noun.lower_ in words.UNMARKED_PLURALS:
        return True
    if noun.lower_ in words.SINGULARS_IN_S or noun.ent_type_ == "NORP":
        return None
    if is_proper(noun):
        looks_plural = re.search(r"[^siu]s$", noun.text) and noun.ent_type_ != "PERSON"
        return None if noun.tag_.endswith("S") or looks_plural else False
    return noun.tag_ == "NNS" or noun.lower_ == "ones"


def _is_identifier(span: Span) -> bool:
    """A word such as "pg_dump", or one that even opens a sentence in lower case."""
    word = span[0]
    if len(span) > 1 or not word.is_lower:
        return False
    opens = word.is_sent_start or lower(before(word)) in (".", "")
    return "_" in word.text or bool(opens)


def _has_determiner(span: Span) -> bool:
    first = span.text.split()[0].lower()
    return first in lexicon.PHRASE_OPENERS or any(t.dep_ in ("det", "poss") for t in span)


def _lacks_article(span: Span, head: Token, person: bool, context: RewritingContext) -> bool:
    """Headlines leave it out, and "the king and queen" share one."""
    of = head.head
    if of.lower_ == "of" and of.head.lower_ in lexicon.AMOUNTS:  # "hundreds of people"
        return head.tag_ == "NNS" and not _has_determiner(span)
    # "Tables that expire" are not all tables.
    if head.tag_ == "NNS" and not is_proper(head) and (clause := child(head, "relcl", "acl")):
        return (
            not _has_determiner(span)
            and lower(before(clause.left_edge)) != ","
            and clause.left_edge.text != ","
        )
    if head.tag_ != "NN" or is_proper(head) or _has_determiner(span):
        return False
    if person and not _is_common_noun(head, context):  # chat writes names in lower case
        return False
    shared = head.dep_ == "conj" and child(head.head, "det", "poss") is not None
    return shared or (person and not any(token.is_title for token in span[1:]) and head.is_lower)


def _is_common_noun(head: Token, context: RewritingContext) -> bool:
    return head.lower_ not in words.USED_AS_NAMES and (
        head.lower_ in words.PERSON_NOUNS or head.lower_ in context.common_nouns
    )


def _without_overlaps(edits: list[Replacement]) -> list[Replacement]:
    """In text order. Of two that overlap, the one listed first stays."""
    kept: list[Replacement] = []
    for edit in edits:
        if all(edit.end_char <= k.start_char or k.end_char <= edit.start_char for k in kept):
            kept.append(edit)
    return sorted(kept, key=lambda edit: (edit.start_char, edit.end_char))


def _join(members: list[Phrase]) -> Phrase | None:
    texts = [member.text for member in members]
    text = f"{', '.join(texts[:-1])} and {texts[-1]}"
    if len(set(texts)) < len(texts) or text.count(" ") >= _MOST_WORDS:
        return None
    sources = tuple(span for member in members for span in member.sources)
    confidence = prod(member.confidence for member in members)
    return Phrase(text, True, members[-1].ends_in_plural, sources, True, confidence=confidence)
