"""Whether a chain's `main` can take the place of one of its mentions, and how surely it is true."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..syntax import lexicon
from .capitals import is_proper, opens_sentence
from .context import RewritingContext
from .neighbours import after, before, child, lower, same_sentence, tag
from .options import Options

_BESIDE = 8  # tokens
_EARLY_MENTIONS = 3
_PLAIN_NAME = re.compile(r"(?:[^\W\d_]|[\s.,&'’\u0300-\u036f-])+")
_BEFORE_GIVEN_NAME = lexicon.NAMING_WORDS | {"me", "him", "them", "himself", "herself"}


class Wanted(NamedTuple):
    """A phrase to write, and the confidence of the links that lead to it."""

    span: Span
    confidence: float = 1.0


def full_name(
    mention: Span, context: RewritingContext, options: Options, so_far: float = 1.0
) -> Wanted | None:
    """`so_far` is the confidence of the link that leads to the mention."""
    chain = context.chain(mention)
    main = None if chain is None else context.main(mention.doc, chain)
    if chain is None or main is None or not _is_plain_name(main, context):
        return None
    confidence = 1.0 if main == mention else context.confidence(mention) * context.confidence(main)
    is_person = context.gender(chain) in ("masc", "fem")
    if so_far * confidence < options.least(is_person):
        return None
    short, full = _name_in(mention, context), _name_in(main, context)
    # The models learned on news and novels, and are too sure of a manual's names. A cast is sure.
    if confidence < 1 and full is not None:
        if short is None:
            is_safe = not _is_program_for_place(full, mention)
        else:
            is_safe = short.text == full.text or (
                _spells_out(full, short, is_person) and _is_introduced(full, chain, context)
            )
        if not is_safe:
            return None
    return Wanted(name_alone(main, context), confidence)


def _spells_out(full: Span, short: Span, is_person: bool) -> bool:
    """Names that look alike are often two things: Qt and Qt 4, Perl and Cygwin Perl."""
    if not (_PLAIN_NAME.fullmatch(short.text) and _PLAIN_NAME.fullmatch(full.text)):
        return False
    words, own = _name_words(full), _name_words(short)
    if is_person:
        return True
    if len(own) == 1 and own[0].isupper():
        return own[0].replace(".", "") == "".join(word[0] for word in words if word[0].isupper())
    is_place = short.root.ent_type_ in ("GPE", "LOC")
    return bool(own) and words[: len(own)] == own and own[0][0].isupper() and not is_place


def _is_introduced(full: Span, chain: int, context: RewritingContext) -> bool:
    """A full name comes early. One far down a page is a namesake's: Django, Django Reinhardt."""
    words = set(full.text.split())
    early = context.first_aliases(chain, _EARLY_MENTIONS)
    return any(len(words & set(alias.split())) >= min(len(words), 2) for alias in early)


def _is_program_for_place(name: Span, description: Span) -> bool:
    """The recogniser takes such a name for a place: "the state" of PostgreSQL."""
    is_spelt_as_name = any(word.istitle() or word.isupper() for word in _name_words(name))
    return description.root.lower_ in lexicon.PLACE_NOUNS and not is_spelt_as_name


def name_alone(mention: Span, context: RewritingContext) -> Span:
    """Without the "Poor" of "Poor Simon". A phrase with a determiner keeps its first words."""
    name = _name_in(mention, context)
    if name is None:
        return mention
    if mention[0].tag_ in ("DT", "PRP$"):
        return mention[: name.end - mention.start]
    untitled = name[sum(1 for _ in takewhile(_is_title, name)) :]
    # The end of a title may be untrue alone, as that of "former Deputy Mayor" is.
    return untitled if name.start > mention.start and len(untitled) > 1 else name


def _name_in(mention: Span, context: RewritingContext) -> Span | None:
    if not (alias := context.alias(mention.start_char, mention.end_char)):
        return None
    if not (found := re.search(r"\s+".join(map(re.escape, alias.split())), mention.text)):
        return None
    start = mention.start_char
    return mention.doc.char_span(start + found.start(), start + found.end())


def _is_title(token: Token) -> bool:
    return token.lower_ in lexicon.NEUTRAL_TITLES


def can_be_lengthened(mention: Span, main: Span, context: RewritingContext) -> bool:
    """Whether the mention's own words can go without harm to its sentence."""
    if context.markup.kind_at(mention.start_char) == "heading":
        return False
    root = mention.root
    # "The company, Acme," and "a dog called Rex" need both.
    if any(same_sentence(name[0], root) for name in _names_beside(mention, context)):
        return False
    # In "they call him Sprout" the very name is the point.
    if root.dep_ in ("attr", "oprd") or lower(before(mention[0])) in _BEFORE_GIVEN_NAME:
        return False
    if not is_proper(root):
        says_more = child(root, "relcl", "acl", "prep") is not None
        return not says_more and root.dep_ not in ("appos", "npadvmod", "ROOT")
    if mention[0].tag_ == "DT" and mention[0].lower_ != "the":  # "another Qt"
        return False
    own, chain = _name_in(mention, context), context.chain(mention)
    # In "told Hale of the plan" the parser hangs more on the name than belongs to it.
    if own is not None and any(t.tag_ != "POS" for t in mention[own.end - mention.start :]):
        return False
    if own is not None and chain is not None and own.text == context.name(chain):
        return False
    if (
        len(short := _name_words(mention)) == 1
        and short[0].isupper()
        and short[0] not in _name_words(main)
    ):
        # Spelt out, an acronym would not fit "a URL scheme", nor "URLs".
        is_modifier = tag(after(mention[-1])).startswith(("NN", "VBN"))
        is_modifier |= root.dep_ in ("compound", "nmod", "npadvmod")
        return (
            not is_modifier
            and lower(before(mention[0])) != "("
            and short[0] not in context.counted_acronyms
            and not main.text.isupper()
        )
    return not _is_piece_of_a_name(mention, main)


def _names_beside(mention: Span, context: RewritingContext) -> Iterator[Span]:
    doc, chain = mention.doc, context.chain(mention)
    near = doc[max(mention.start - _BESIDE, 0) : mention.end + _BESIDE]
    for start, end, own in context.mentions(near):
        is_other = own == chain and start != mention.start_char and context.is_name(start, end)
        if is_other and (name := doc.char_span(start, end)) is not None:
            yield name


def _is_piece_of_a_name(mention: Span, main: Span) -> bool:
    """The parser cuts names apart, as in a list of authors."""
    full = set(_name_words(main))
    left, right = before(mention[0]), after(mention[-1])
    if lower(left) in lexicon.WRITTEN_TITLES:
        return True
    if left is not None and (left.text in full or (left.is_title and not opens_sentence(left))):
        return True
    if right is None or right.is_sent_start or mention[-1].tag_ == "POS":
        return False
    return right.text in full or right.text[0].isdigit() or (right.text[0].isupper())


def _name_words(span: Span) -> list[str]:
    return [t.text for t in span if not (t.is_space or t.tag_ == "POS" or t.lower_ == "the")]


def _is_plain_name(main: Span, context: RewritingContext) -> bool:
    if context.markup.has_code(main.start_char, main.end_char) or not _name_words(main):
        return False
    return context.is_name(main.start_char, main.end_char)
