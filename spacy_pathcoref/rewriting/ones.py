"""Puts a one-anaphor's noun in its place."""

from spacy.tokens import Token

from ..records.views import One
from ..syntax import grammar_words as words
from ..syntax import lexicon
from ..syntax.inflection import change_number, indefinite_article
from .capitals import in_case_of, is_proper, plain_spelling
from .context import RewritingContext
from .edits import Replacement, replace_tokens
from .lookalikes import is_mentioned
from .neighbours import after, before, child, following, is_hyphenated, lower, tag, touches

_MODIFIERS = ("det", "amod", "poss", "compound", "nmod")
_LONGEST_COMPOUND = 3


def one_edit(record: One, context: RewritingContext) -> Replacement | None:
    one, head = record.token, record.head
    if record.use != "anaphoric" or head is None or is_hyphenated(one) or _is_partitive(one):
        return None
    if is_mentioned(one) or (noun := _noun(head, one, context)) is None:
        return None
    first, previous = one, before(one)
    if previous is not None and previous.lower_ == "a":  # "such a one"
        if (article := indefinite_article(noun)) != "a":
            first, noun = previous, f"{article} {noun}"
    elif is_bare(one):
        right = after(one)
        if lower(right) in words.AFTER_FIXED_ONE or tag(right) in ("JJ", "NN", "CD", "POS"):
            return None
        if one.dep_ == "attr" and lower(right) == "to":  # "I was never one to complain"
            return None
        noun = f"{'one' if _counts(one, head) else indefinite_article(noun)} {noun}"
    return replace_tokens(first, one, in_case_of(first, noun), record.confidence)


def is_bare(one: Token) -> bool:
    """Whether it is singular and has no determiner or adjective."""
    previous = before(one)
    if one.lower_ == "ones" or lower(previous) in words.BEFORE_NOUN:
        return False
    if lower(previous) in words.COUNTING_WORDS:
        return child(one, "det", "poss") is None and lower(before(previous)) != "the"
    return not any(word.dep_ in _MODIFIERS for word in one.lefts)


def _is_partitive(one: Token) -> bool:
    """The classifier may be wrong, and "a boy of them" is no English."""
    of = after(one)
    if of is None or of.lower_ != "of" or one.lower_ == "ones":
        return False
    whole = child(of, "pobj")
    return whole is None or whole.tag_ in ("NNS", "NNPS", "PRP", "DT", "WDT", "WP", "CD")


def _counts(one: Token, head: Token) -> bool:
    if lower(before(one)) in words.COUNTING_WORDS:
        return True
    if child(one, "relcl") is not None or lower(after(one)) == "of":
        return False
    if any(word.lower_ in ("other", "another") for word in following(one)):
        return True
    return one.dep_ in ("nsubj", "nsubjpass", "appos") or child(head, "nummod") is not None


def _noun(head: Token, one: Token, context: RewritingContext) -> str | None:
    """The head in the anaphor's number, with the words that belong to its sense."""
    if not head.tag_.startswith("NN") or head.ent_type_ == "PERSON" or " " in head.text:
        return None
    if head.lower_ in lexicon.ONES or head.lower_ in words.NON_REFERRING:
        return None
    if lower(after(head)) == "-" and touches(head, after(head)):  # "mother-in-law"
        return None
    noun: str | None = plain_spelling(head, context)
    previous = before(head)
    if is_proper(head) and previous is not None and is_proper(previous) and previous.tag_ != "DT":
        # "Tower Bridge" is a bridge, but nothing says that a "Ford Fiesta" is a fiesta.
        if head.ent_type_ not in ("FAC", "LOC", "ORG", "EVENT", "LAW"):
            return None
        noun = head.lower_
    plural = one.lower_ == "ones"
    if noun and plural != head.tag_.endswith("S"):
        noun = change_number(noun, plural=plural)
        # Spelling alone makes "selfy" of "selfies", so the lemmatiser must not disagree.
        if noun and not plural and head.lemma_.lower() not in (noun.lower(), head.lower_, ""):
            return None
    if noun is None:
        return None
    modifiers = head.doc[_sense_start(head, one) : head.i]
    # Code has no number, and only a whole phrase can carry it.
    if context.markup.copying_edits(head.doc[modifiers.start : head.i + 1]) != []:
        return None
    return "".join(plain_spelling(t, context) + t.whitespace_ for t in modifiers) + noun


def _sense_start(head: Token, one: Token) -> int:
    doc, start = head.doc, head.i
    # "The kitchen window and the bedroom one": the anaphor brings a compound of its own.
    contrasts = tag(before(one)).startswith("NN") or lower(before(one)) in words.MATERIALS
    while start > 0 and head.i - start < _LONGEST_COMPOUND:
        word = doc[start - 1]
        if word.text == "-" and start > 1 and touches(doc[start - 2], word):
            start -= 2
        elif (
            word.dep_ == "compound"
            and word.tag_ in ("NN", "NNS")
            and word.lower_ not in words.MATERIALS
            and not (contrasts and not is_bare(one))
        ):
            start -= 1
        else:
            break
    return start
