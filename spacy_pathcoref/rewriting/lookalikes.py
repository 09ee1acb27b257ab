"""Words that are spelt like a pronoun, and do not stand for anything."""

import re
from itertools import islice

from spacy.tokens import Token

from ..syntax import grammar_words as words
from ..syntax import lexicon
from .capitals import is_shouted
from .neighbours import after, before, child, following, lower, tag, touches
from .verbs import clitic_of

_QUOTES = frozenset("\"'“”‘’«»`")
_LINKS = frozenset({",", "/", "or", "and"})
_BEFORE_NOUN = ("JJ", "RB", "VBN", "VBG", "VBD", "CD", "HYPH", "CC", ",", "``", "''", "$", "-LRB-")
_CLAUSES = ("ROOT", "ccomp", "advcl")
_LONGEST_LIST = 8


def is_lookalike(pronoun: Token) -> bool:
    return (
        is_mentioned(pronoun)
        or (pronoun.text == "IT" and not _is_in_shouted_clause(pronoun))
        or (pronoun.lower_ in ("its", "their") and _stands_for_contraction(pronoun))
        or _stands_for_possessive(pronoun)
    )


def is_mentioned(pronoun: Token) -> bool:
    """As in `Replace "they"` and "the pronouns he and she"."""
    left, right = _past_pronouns(pronoun, -1), _past_pronouns(pronoun, 1)
    if lower(right) in (".", "?", "!"):
        right = after(right)
    if left is not None and right is not None and {left.text, right.text} <= _QUOTES:
        return touches(left, after(left)) and touches(before(right), right)
    if lower(left) in ("pronoun", "pronouns"):
        return True
    # In "the word he used" and "the term they chose" it is a subject.
    return lower(left) in ("word", "words") and (
        lower(right) in ("is", "means", "refers", "in", "")
        or not pronoun.dep_.startswith(("nsubj", "poss"))
    )


def _past_pronouns(pronoun: Token, direction: int) -> Token | None:
    """The first word beyond the list of pronouns that it is in."""
    step = after if direction > 0 else before
    word = step(pronoun)
    for _ in range(_LONGEST_LIST):
        if lower(word) not in _LINKS and lower(word) not in lexicon.GROUP_OF:
            break
        word = step(word)
    return word


def _is_in_shouted_clause(pronoun: Token) -> bool:
    """ "DO NOT CROSS IT" is shouted, but "ask UK IT" and "the IT VP" are not."""
    return is_shouted(pronoun) and pronoun.head.is_upper and not pronoun.head.tag_.startswith("NN")


def _stands_for_contraction(pronoun: Token) -> bool:
    """ "Its" for "it's" and "their" for "they're" have no noun, or leave a clause with no verb."""
    right = after(pronoun)
    if lower(right) in ("own", "every"):
        return False
    if lower(right) in words.AFTER_CONTRACTION:
        return True
    noun = next((w for w in following(pronoun) if not w.tag_.startswith(_BEFORE_NOUN)), None)
    if noun is None or not (
        noun.tag_.startswith(("NN", "FW", "XX", "ADD")) or noun.lower_ in lexicon.ONES
    ):
        # "Its founding" and "their best" need no noun.
        is_noun_itself = tag(right) in ("VBG", "JJS", "CD") and pronoun.head.dep_ == "pobj"
        return not is_noun_itself
    owned = pronoun.head
    if owned.dep_ in _CLAUSES and owned.tag_.startswith("NN"):
        return child(owned, "mark") is not None or owned.dep_ != "ROOT" or pronoun.is_lower
    is_said = owned.dep_ == "dobj" and owned.head.lemma_ in words.CLAUSE_TAKERS
    return is_said and not re.fullmatch("names?|prayers?|goodbyes?", owned.lower_)


def _stands_for_possessive(pronoun: Token) -> bool:
    """ "It's tail" would become "the dog is tail"."""
    clitic = clitic_of(pronoun)
    if pronoun.lower_ != "it" or clitic is None or not clitic.lower_.endswith("s"):
        return False
    rest = (
        word for word in islice(following(clitic), 3) if word.tag_ != "JJ" or word.lower_ == "own"
    )
    word = next(rest, None)
    return lower(word) == "own" or tag(word) in ("NN", "NNS") or tag(before(pronoun)) == "TO"
