"""Words that are spelt like a pronoun, and do not stand for anything."""

import re
from itertools import islice

from spacy.tokens import Token

from ..syntax import grammar_words as words
from ..syntax import lexicon
from .capitals import is_shouted, opens_sentence
from .neighbours import after, before, child, following, lower, tag, touches
from .verbs import clitic_of, is_subject

_QUOTES = frozenset("\"'“”‘’«»`")
_LINKS = frozenset({",", "/", "or", "and"})
_BEFORE_NOUN = ("JJ", "RB", "VBN", "VBG", "VBD", "CD", "HYPH", "CC", ",", "``", "''", "$", "-LRB-")
_CLAUSES = ("ROOT", "ccomp", "advcl")
_LONGEST_LIST = 8


def is_lookalike(pronoun: Token) -> bool:
    return (
        is_mentioned(pronoun)
        or _is_noun(pronoun)
        or _is_assent(pronoun)
        or (pronoun.lower_ in ("its", "their") and _stands_for_contraction(pronoun))
        or _stands_for_possessive(pronoun)
    )


def _is_assent(pronoun: Token) -> bool:
    """ "Got it."."""
    verb = before(pronoun)
    if verb is None or (verb.lower_, pronoun.lower_) != ("got", "it"):
        return False
    return child(verb, "nsubj") is None and tag(after(pronoun)) in (".", ",", "")


def is_mistyped(pronoun: Token) -> bool:
    """Whether it is an "its" for "it's", or the reverse."""
    if is_mentioned(pronoun) or _is_noun(pronoun):
        return False
    is_its = pronoun.lower_ == "its" and _stands_for_contraction(pronoun)
    return is_its or _stands_for_possessive(pronoun)


def is_mentioned(pronoun: Token) -> bool:
    """As in `Replace "they"` and "the pronouns he and she"."""
    left, right = _past_pronouns(pronoun, -1), _past_pronouns(pronoun, 1)
    if _is_enclosed(left, right) or _is_out_of_case(pronoun):
        return True
    if lower(left) in ("are", "is", ":", "("):  # "my pronouns are she and her"
        left = before(left) if lower(before(left)) in ("pronoun", "pronouns") else None
    if lower(left) in words.BEFORE_MENTIONED:
        return True
    is_subject_of_past = tag(right) == "VBD" and lower(right) not in ("was", "were")
    return lower(left) in ("word", "words") and not is_subject_of_past  # "the word he used"


def _is_enclosed(left: Token | None, right: Token | None) -> bool:
    """By quotation marks or brackets, with at most an auxiliary: `avoid "it is"`."""
    if lower(right).lstrip("'’") in {*words.CLITICS, *words.AUXILIARIES, ".", "?", "!"}:
        right = after(right)
    if left is None or right is None:
        return False
    is_pair = {left.text, right.text} <= _QUOTES or (left.text, right.text) == ("(", ")")
    return is_pair and touches(left, after(left)) and touches(before(right), right)


def _is_out_of_case(pronoun: Token) -> bool:
    """In "replace he with they" neither has a verb of its own."""
    if pronoun.lower_ not in ("he", "she", "they"):
        return False
    previous, right = before(pronoun), after(pronoun)
    is_object = tag(previous) == "VB" or lower(previous) in ("with", "to", "of", "for", "use")
    is_auxiliary = lower(previous) in words.AUXILIARIES | {"be"}
    return is_object and not is_auxiliary and tag(right) in ("IN", "TO", ".", "")


def _past_pronouns(pronoun: Token, direction: int) -> Token | None:
    """The first word beyond the list of pronouns that it is in."""
    step = after if direction > 0 else before
    word = step(pronoun)
    for _ in range(_LONGEST_LIST):
        if lower(word) not in _LINKS and lower(word) not in lexicon.GROUP_OF:
            break
        word = step(word)
    return word


def _is_noun(pronoun: Token) -> bool:
    """The department, also in "the it team", or the title in "King wrote It"."""
    if pronoun.lower_ != "it":
        return False
    left, right = lower(before(pronoun)), after(pronoun)
    if left in ("the", "an", "our", "your", "my", "their"):
        return True
    if not pronoun.is_upper:
        return pronoun.is_title and not opens_sentence(pronoun) and not is_subject(pronoun)
    is_department = left in words.BEFORE_DEPARTMENT or lower(right) in words.AFTER_DEPARTMENT
    return is_department or not _is_in_shouted_clause(pronoun)


def _is_in_shouted_clause(pronoun: Token) -> bool:
    """ "DO NOT CROSS IT" is shouted, but "ask UK IT" and "the IT VP" are not."""
    return is_shouted(pronoun) and pronoun.head.is_upper and not pronoun.head.tag_.startswith("NN")


def _stands_for_contraction(pronoun: Token) -> bool:
    """ "Its" for "it's" and "their" for "they're" have no noun, or leave a clause with no verb."""
    right = after(pronoun)
    if lower(right) in ("own", "every"):
        return False
    if lower(right) in words.AFTER_CONTRACTION or _opens_clause_without_verb(pronoun):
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


def _opens_clause_without_verb(pronoun: Token) -> bool:
    left = before(pronoun)
    # After a comma a noun may go on with a list: "its lid, its handle".
    is_splice = lower(left) == "," and tag(after(pronoun)).startswith(("JJ", "RB", "VB"))
    is_splice &= not (pronoun.head.dep_ == "conj" and pronoun.head.head.tag_.startswith("NN"))
    if not (
        left is None or pronoun.is_sent_start or is_splice or left.lower_ in words.SUBORDINATORS
    ):
        return False
    return not any(word.tag_ in ("VBZ", "VBP", "VBD", "MD") for word in following(pronoun))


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
