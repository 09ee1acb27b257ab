"""Puts a phrase in a pronoun's place, and makes the verbs fit it."""

from spacy.tokens import Span, Token

from ..records.views import Pronoun
from ..syntax import grammar_words as words
from ..syntax import lexicon
from ..syntax.inflection import definite_start
from .capitals import in_case_of, is_proper
from .context import RewritingContext
from .edits import Replacement, replace_tokens
from .neighbours import after, before, child, lineage, lower, tag
from .phrases import Phrase
from .referents import referents_of
from .slots import insists_on_plural, is_possessive, needs_pronoun, partitive_word
from .verbs import (
    agreeing_verbs,
    clitic_of,
    follows_clitic,
    full_form,
    in_number,
    is_subject,
    verb_edits,
)

_MOST_WORDS_BEFORE_PARTICLE = 6


def can_be_replaced(record: Pronoun, context: RewritingContext) -> bool:
    token = record.token
    if record.kind not in ("anaphoric", "cataphoric") or needs_pronoun(token):
        return False
    if lexicon.GROUP_OF.get(token.lower_, lexicon.SPEAKER) >= lexicon.SPEAKER:
        return False
    # A word in italics is mentioned or stressed. Only a subject is surely not mentioned.
    if context.markup.is_set_apart(token.idx, token.idx + len(token)) and not is_subject(token):
        return False
    return is_possessive(token) is not None and not any(
        _is_introduced_later(token, span)
        or _is_predicate(token, span)
        or _passes_over_subject(token, span, context)
        for span in referents_of(record)
    )


def _is_introduced_later(pronoun: Token, referent: Span) -> bool:
    """In "When the man woke, a man screamed" there would be two men."""
    return referent.start > pronoun.i and definite_start(referent.text) is not None


def _passes_over_subject(pronoun: Token, referent: Span, context: RewritingContext) -> bool:
    """In a list's "@kim made their first change", the owner is not in some earlier block."""
    if pronoun.lower_ not in ("its", "their") or not pronoun.head.head.i < pronoun.i:
        return False
    block = context.markup.block_at(pronoun.idx)
    if (
        block is None
        or block.syntax == "text"
        or block == context.markup.block_at(referent.start_char)
    ):
        return False
    subject = child(lineage(pronoun)[-1], "nsubj")
    return subject is None or subject.lower_ not in words.NOMINATIVES


def _is_predicate(pronoun: Token, referent: Span) -> bool:
    """Whether the text would say "Tom is Tom"."""
    predicate = child(pronoun.head, "attr") if is_subject(pronoun) else None
    if predicate is None:
        return False
    same_name = is_proper(predicate) and predicate.text == referent.root.text
    return same_name or referent.start <= predicate.i < referent.end


def mistyped_edits(record: Pronoun, phrase: Phrase, context: RewritingContext) -> list[Replacement]:
    """For an "its" or "it's" that may be the other. "The mill's" is right for both."""
    token = record.token
    if (
        phrase.plural
        or phrase.ends_in_plural
        or not phrase.can_possess
        or phrase.text.endswith(("'s", "’s"))
    ):
        return []
    text = phrase.possessive(context.apostrophe)
    text = text if phrase.keeps_case else in_case_of(token, text)
    return [
        replace_tokens(
            token, clitic_of(token) or token, text, record.confidence * phrase.confidence
        )
    ]


def pronoun_edits(
    record: Pronoun, phrase: Phrase, context: RewritingContext, in_turn: bool
) -> list[Replacement]:
    """The pronoun's edit, then those of its verbs. Empty if the phrase does not fit."""
    token, confidence = record.token, record.confidence * phrase.confidence
    group = lexicon.GROUP_OF[token.lower_]
    was_plural = group == lexicon.PLUR
    plural = was_plural if phrase.plural is None else phrase.plural
    # "It" can be the scissors. Another plural is a wrong link, or a name that only looks like one.
    is_one_thing = group == lexicon.NEUT and phrase.sources[0].root.lower_ in words.PLURALS_ONLY
    is_one_thing |= group == lexicon.NEUT and in_turn and not phrase.joined  # talk is loose
    if (plural and not was_plural and not is_one_thing) or not _fits(token, phrase, plural):
        return []
    if was_plural and not plural and not _can_be_they(phrase.sources[0], context):
        return []
    text = phrase.possessive(context.apostrophe) if is_possessive(token) else phrase.text
    if phrase.bare and partitive_word(token) is not None:
        text = f"the {text}"
    last = token
    if (clitic := clitic_of(token)) is not None:
        if is_possessive(token) or token.lower_ not in words.NOMINATIVES:
            return []
        last, text = clitic, f"{text} {in_number(full_form(clitic), plural=plural)}"
    text = text if phrase.keeps_case else in_case_of(token, text)
    edits = [replace_tokens(token, last, text, confidence)]
    if plural == was_plural or token.lower_ not in words.NOMINATIVES:
        return edits
    if is_subject(token):
        if follows_clitic(token):
            return []
        return edits + verb_edits(agreeing_verbs(token, last, plural=plural), confidence)
    # A "they" that the parser took for no subject still has a verb, and we cannot find it.
    return [] if was_plural and child(token, "conj") is None and token.dep_ != "conj" else edits


def _can_be_they(singular: Span, context: RewritingContext) -> bool:
    """A group, a person or a name can. For a thing, the link is wrong."""
    head = singular.root
    if context.markup.has_code(head.idx, head.idx + len(head)):
        return False
    if is_proper(head) and (head.ent_type_ or head.lower_ not in context.inner_words):
        return True
    is_listed = head.lower_ in words.GROUP_NOUNS or head.lower_ in words.PERSON_NOUNS
    return is_listed or head.lower_.endswith(words.PERSON_ENDINGS)


def _fits(pronoun: Token, phrase: Phrase, plural: bool) -> bool:
    if is_possessive(pronoun):
        return phrase.can_possess
    if not plural and pronoun.lower_ in ("they", "them") and insists_on_plural(pronoun):
        return False
    if (part := partitive_word(pronoun)) is not None:
        # Neither "both of Ann and Tom" nor "the two of the sailors" is English.
        counts_all = part.like_num and lower(before(part)) == "the"
        return not phrase.joined and not counts_all
    before_particle = tag(after(pronoun)) == "RP" and pronoun.dep_ == "dobj"
    return not before_particle or len(phrase.text.split()) <= _MOST_WORDS_BEFORE_PARTICLE
