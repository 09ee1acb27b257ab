"""Whether a chain's `main` is surely a fuller name for one of its mentions.

No model scores the links between names, and in a manual a shared word joins "Git" to "Git 1.7.0"
and "Git Transport". So only the ways in which people, firms and places are named count.
"""

import re

from spacy.tokens import Span

from ..syntax import grammar_words as words
from ..syntax import lexicon
from .capitals import is_proper, opens_sentence
from .context import RewritingContext
from .neighbours import after, before, lower, tag

_PLACES = ("GPE", "LOC")
_COMPANY_NOUNS = ("company", "firm", "corporation")
_EARLY_MENTIONS = 3
_MOST_WORDS_CUT = 3  # from a firm's name, as in "Acme Steel Holdings Ltd"


def full_name(mention: Span, context: RewritingContext) -> Span | None:
    chain = context.chain(mention)
    main = None if chain is None else context.main(mention.doc, chain)
    if chain is None or main is None or not _is_plain_name(main, context):
        return None
    if context.markup.kind_at(mention.start_char) == "heading":
        return None
    is_short_form = _is_short_form(mention, main) and _is_introduced(main, chain, context)
    if context.has_gendered_pronoun(chain):
        return main if is_short_form or not is_proper(mention.root) else None
    if mention.root.is_lower:
        return main if _describes(mention, main, context) else None
    if is_short_form and _is_personal_name(main, chain, context):
        return main
    short, full = _name_words(mention), _name_words(main)
    if _is_acronym(short, full) and short[0] not in context.counted_acronyms:
        # Spelt out, it would fit neither its own gloss nor "a URL scheme".
        is_modifier = tag(after(mention[-1])).startswith(("NN", "VBN")) or mention.root.dep_ in (
            "compound",
            "nmod",
            "npadvmod",
        )
        return None if is_modifier or lower(before(mention[0])) == "(" else main
    is_firm = full[-1].lower().rstrip(".") in words.ORGANISATION_ENDINGS
    shortens = full[: len(short)] == short and len(full) - len(short) <= _MOST_WORDS_CUT
    is_place = mention.root.ent_type_ in _PLACES
    return main if is_short_form and is_firm and shortens and not is_place else None


def _is_short_form(mention: Span, main: Span) -> bool:
    """It has a word of the name, and is no piece of another name, as in a list of authors."""
    full = set(_name_words(main))
    left, right = before(mention[0]), after(mention[-1])
    if left is not None and (left.text in full or (left.is_title and not opens_sentence(left))):
        return False
    if right is not None and (right.text in full or (right.is_title and not right.is_sent_start)):
        return False
    return any(word in full and len(word.rstrip(".")) > 1 for word in _name_words(mention))


def _is_introduced(main: Span, chain: int, context: RewritingContext) -> bool:
    """A full name comes early. One far down a page is a namesake's: Django, Django Reinhardt."""
    full = set(_name_words(main))
    opening = (set(text.split()) for text in context.noun_texts(chain)[:_EARLY_MENTIONS])
    return any(len(full & early) >= min(len(full), 2) for early in opening)


def _is_acronym(short: list[str], full: list[str]) -> bool:
    """Of the name alone, and not of a shouted one, whose usual spelling is unknown."""
    initials = "".join(word[0] for word in full if word[0].isupper())
    return len(full) > 1 and short == [initials] and full[0].istitle()


def _describes(mention: Span, main: Span, context: RewritingContext) -> bool:
    """As "the firm" does Acme, and "the treaty" the Kyoto Treaty."""
    if mention[0].lower_ not in lexicon.DEFINITE or main.text.islower():
        return False
    noun, label = mention.root.lower_, main.root.ent_type_
    if noun in (lexicon.PLACE_NOUNS if label in _PLACES else lexicon.GENERAL_ORGANISATION_NOUNS):
        # The recogniser takes a program's name for a place or a body: "the state" of PostgreSQL.
        is_spelt_as_name = any(word.istitle() for word in _name_words(main))
        return noun in _COMPANY_NOUNS or (is_spelt_as_name and label in ("ORG", *_PLACES))
    # Outside a paragraph, a capital shows no name.
    is_in_prose = context.markup.kind_at(main.start_char) == "paragraph"
    return len(mention) == 2 and noun == main.root.lower_ and bool(label) and is_in_prose


def _name_words(span: Span) -> list[str]:
    return [t.text for t in span if not (t.is_space or t.tag_ == "POS" or t.lower_ == "the")]


def _is_plain_name(main: Span, context: RewritingContext) -> bool:
    if context.markup.has_code(main.start_char, main.end_char) or not _name_words(main):
        return False
    return is_proper(main.root) and not any(word[0].isdigit() for word in _name_words(main)[1:])


def _is_personal_name(main: Span, chain: int, context: RewritingContext) -> bool:
    """Without a "he" or "she" to show it. The recogniser alone takes "Cygwin Perl" for one."""
    parts = [word for word in _name_words(main) if not word.islower()]
    return (
        main.root.ent_type_ == "PERSON"
        and context.gender(chain) in ("masc", "fem")
        and all(_is_part_of_personal_name(word, context) for word in parts)
    )


def _is_part_of_personal_name(word: str, context: RewritingContext) -> bool:
    small = word.lower().rstrip(".")
    if word == "-" or small in lexicon.TITLES:
        return True
    is_common = len(small) > 1 and small in context.inner_words
    return re.sub(r"^Ma?c(?=[A-Z])", "", word).istitle() and not is_common
