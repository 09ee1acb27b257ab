"""Capital letters: which belong to a word, and which to the place where it stands."""

from spacy.tokens import Span, Token

from ..syntax import labels, lexicon
from .context import RewritingContext
from .neighbours import after, before, lower

_NAMED = frozenset(labels.NAMED.split())


def is_proper(token: Token) -> bool:
    named = token.ent_type_ in _NAMED and not token.is_lower
    return token.tag_.startswith("NNP") or named


def opens_sentence(token: Token) -> bool:
    """Whether its place asks for a capital. That includes the start of a quotation or a line."""
    previous = before(token)
    if previous is None or token.is_sent_start or "\n" in token.nbor(-1).text:
        return True
    return not previous.text[-1].isalnum() and previous.text not in (",", "-", "&")


def is_shouted(token: Token) -> bool:
    """Whether it is in a run of capitals, and so need not be an acronym."""
    return token.is_upper and any(
        other is not None and other.is_upper and len(other) > 1 and other.text != token.text
        for other in (before(token), after(token))
    )


def plain_spelling(token: Token, context: RewritingContext) -> str:
    """The token as it would be spelt in the middle of an ordinary sentence."""
    text = token.text
    first = text.split()[0] if text.strip() else text  # a merged token has several words
    small = first.lower()
    if first in (small, "I"):
        return text
    shouted = is_shouted(token)
    if not shouted and not (opens_sentence(token) and first[1:] == small[1:]):
        return text
    is_entry = context.markup.is_typed_item(token.idx)  # of a list to choose from
    if is_entry and token.tag_ == "NNP" and _continues_name(token):
        common = False
    elif small in lexicon.PHRASE_OPENERS or small in lexicon.PHRASE_BREAKS or small == "and":
        common = not (small in lexicon.INDEFINITE and token.ent_type_ == "WORK_OF_ART")
    elif token.tag_ != "NNS" and lower(after(token)) == "shall" and not shouted:
        common = False  # a contract's defined term
    elif is_entry and small not in context.inner_words:
        common = False  # it may be a title
    elif shouted:
        common = small in context.inner_words
    elif _opens_longer_name(token, context):
        common = False
    elif token.tag_ == "NNS" and not _continues_name(token):
        # The entity recogniser takes a lone "Farmers" for a firm.
        common = small in context.inner_words or first not in context.inner_words
    elif is_proper(token):
        # A tagger takes many a first word for a name, so look at how the text spells it elsewhere.
        elsewhere = small in context.inner_words and first not in context.inner_words
        role = first not in context.inner_words and _precedes_full_name(token)
        common = (elsewhere or role) and not token.ent_type_ and small not in lexicon.TITLES
    else:
        common = small in context.inner_words or first not in context.inner_words
    return text.replace(first, small, 1) if common else text


def _opens_longer_name(token: Token, context: RewritingContext) -> bool:
    """As in "Table 3" and "Object Relational Mapping"."""
    right = after(token)
    if right is None or right.is_sent_start or not token.tag_.startswith(("NN", "JJ")):
        return False
    if right.text[0].isdigit():
        return token.tag_ in ("NN", "NNP")
    return (
        right.is_title
        and (token.text in context.inner_words or right.ent_type_ != "PERSON")
        and right.lower_ not in lexicon.TITLES
    )


def _precedes_full_name(token: Token) -> bool:
    """As "Striker" does in "Striker Alan Smith", also with a title between."""
    right = after(token)
    if right is not None and right.lower_ in lexicon.TITLES and not right.ent_type_:
        right = after(right)
    starts_name = right is not None and (right.ent_type_, right.ent_iob_) == ("PERSON", "B")
    return starts_name and right is not None and _continues_name(right)


def _continues_name(token: Token) -> bool:
    right = after(token)
    return right is not None and right.ent_iob_ == "I" and not right.is_lower


def in_case_of(original: Token | Span, text: str) -> str:
    """The text with the capitals that it needs to take the original's place."""
    first = original if isinstance(original, Token) else original[0]
    # A single word in capitals is stressed, unless it may be an acronym.
    stressed = first.lower_ in lexicon.GROUP_OF or not is_proper(first)
    if original.text.isupper() and len(original.text) > 1 and (stressed or is_shouted(first)):
        return text.upper()
    # "iPhone" and "eBay" keep their spelling.
    if first.text[0].isupper() and opens_sentence(first) and not text[1:2].isupper():
        return text[:1].upper() + text[1:]
    return text
