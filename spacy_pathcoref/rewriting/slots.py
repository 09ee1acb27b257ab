"""The place where a pronoun stands: its case, and whether a noun phrase can stand there."""

from spacy.tokens import Token

from ..syntax import grammar_words as words
from ..syntax import lexicon
from .capitals import opens_sentence
from .lookalikes import is_lookalike
from .neighbours import after, before, child, following, is_hyphenated, lower, tag, touches
from .verbs import SUBJECTS, before_negation, clitic_of

_NEVER_POSSESSED = (
    "DT",
    "IN",
    "TO",
    "CC",
    "PRP",
    "PRP$",
    "RP",
    "MD",
    "WRB",
    ".",
    ",",
    ":",
    "''",
    "",
)
_NOMINAL = ("NN", "NNS", "NNP", "NNPS")


def is_possessive(pronoun: Token) -> bool | None:
    """None for a "her" that could be either."""
    if pronoun.lower_ != "her":
        return pronoun.lower_ in words.POSSESSIVES
    following_word = after(pronoun)
    if lower(following_word) == "own":
        return True
    if following_word is None or (
        following_word.tag_ in _NEVER_POSSESSED
        and lower(following_word) != "every"
        and not is_hyphenated(following_word)
    ):
        return False
    previous = before(pronoun)
    if following_word.lower_.endswith("ing") and following_word.dep_ not in ("amod", "compound"):
        perceived = previous is not None and previous.lemma_ in words.PERCEPTION_VERBS
        if following_word.tag_ == "VBG":
            return pronoun.tag_ == "PRP$" and not perceived
        if perceived:  # "saw her drawing"
            return None
    if pronoun.dep_ == "dative" and following_word.tag_ == "NN":  # "sold her harp"
        return None
    if previous is not None and _may_be_its_object(previous, pronoun):
        return None
    by_tag, by_parse = pronoun.tag_ == "PRP$", pronoun.dep_ == "poss"
    return by_tag if by_tag == by_parse and pronoun.tag_ else None


def _may_be_its_object(verb: Token, her: Token) -> bool:
    """In "gave her drops" and "made her Lady Hale", the verb may have two objects."""
    if her.dep_ != "poss":
        return False
    if verb.lemma_ in words.GIVING_VERBS:
        return not any(word.dep_ == "dative" or word.lower_ == "to" for word in verb.rights)
    return verb.lemma_ in words.NAMING_VERBS and her.head.is_title


def needs_pronoun(pronoun: Token) -> bool:
    """Whether no noun phrase could take its place, whatever it stands for."""
    return (
        pronoun.lower_ in lexicon.REFLEXIVES
        or is_lookalike(pronoun)
        or _is_part_of_word(pronoun)
        or _is_part_of_title(pronoun)
        or _is_alternative(pronoun)
        or _is_glossed(pronoun)
        or _has_modifier(pronoun)
        or is_question_tag(pronoun)
        or (lower(after(pronoun)) == "own" and _is_idiomatic_own(pronoun))
        # "Gave it him" has an order that nouns do not allow.
        or any(_theme_comes_first(first) for first in (before(pronoun), pronoun))
    )


def _is_part_of_word(pronoun: Token) -> bool:
    left, right = before(pronoun), after(pronoun)
    glued = touches(pronoun, right) and lower(right)[:1].isalnum() and clitic_of(pronoun) is None
    return (
        glued or is_hyphenated(pronoun) or (touches(left, pronoun) and lower(left)[-1:].isalnum())
    )


def _is_part_of_title(pronoun: Token) -> bool:
    right = after(pronoun)
    if pronoun.lower_ in ("his", "her", "their") and (
        lower(right) in words.HONORIFICS or lower(after(right)) in ("highness", "majesty")
    ):
        return True
    if not pronoun.is_title:
        return False
    return pronoun.ent_type_ == "WORK_OF_ART" or (
        not opens_sentence(pronoun)
        and any(word is not None and word.is_title for word in (before(pronoun), right))
    )


def _is_alternative(pronoun: Token) -> bool:
    """As in "he or she"."""
    groups = {lexicon.MASC, lexicon.FEM}
    return any(
        lower(step(pronoun)) == "or"
        and {lexicon.GROUP_OF.get(lower(t)) for t in (pronoun, step(step(pronoun)))} == groups
        for step in (before, after)
    )


def _is_glossed(pronoun: Token) -> bool:
    """In "he (Urban)" the author has resolved it."""
    bracket = after(pronoun)
    name = after(bracket)
    return lower(bracket) in ("(", "[") and name is not None and name.is_title


def _has_modifier(pronoun: Token) -> bool:
    """As in "he who hesitates" and "them all". Subjects allow "all": "the men all left"."""
    right = after(pronoun)
    if right is None or is_possessive(pronoun):
        return False
    if pronoun.lower_ in ("he", "she", "they") and right.lower_ in (*words.RELATIVES, "that"):
        return not (right.tag_ == "IN" or lower(before(pronoun)) in ("is", "was", "were"))
    if right.lower_ not in words.FLOATING_QUANTIFIERS:
        return False
    if pronoun.lower_ == "they":
        return right.lower_ in lexicon.ONES | words.NUMBER_WORDS
    # In "gave them all the money" and "saw it all day" the word belongs to the next noun.
    modifies_noun = right.head.i > right.i and right.head.tag_ in _NOMINAL
    return pronoun.lower_ in ("them", "it") and not modifies_noun


def is_question_tag(pronoun: Token) -> bool:
    verb, end = before_negation(pronoun), after(pronoun)
    end = after(end) if lower(end) in ("not", "now", "then") else end
    return (
        pronoun.lower_ in words.NOMINATIVES
        and lower(verb) in words.AUXILIARIES
        and lower(before(verb)) in (",", "--", "—", "–", "-", ";")
        and (end is None or end.is_punct)
    )


def _is_idiomatic_own(pronoun: Token) -> bool:
    own = after(pronoun)
    has_noun = own is not None and own.dep_ == "amod" and own.head.i > own.i
    return not has_noun and lower(before(pronoun)) in words.BEFORE_IDIOMATIC_OWN


def _theme_comes_first(first: Token | None) -> bool:
    return first is not None and first.lower_ == "it" and second_object(first) is not None


def second_object(pronoun: Token) -> Token | None:
    """The "it" of "gave him it"."""
    right = after(pronoun)
    if right is None or pronoun.lower_ not in words.OBJECTS or right.lower_ not in words.OBJECTS:
        return None
    is_object = right.dep_ not in SUBJECTS and not is_possessive(right)
    return right if is_object and tag(before(pronoun)).startswith("VB") else None


def partitive_word(pronoun: Token) -> Token | None:
    """The "some" of "some of them"."""
    part = before(before(pronoun))
    if part is None or pronoun.lower_ != "them" or lower(before(pronoun)) != "of":
        return None
    quantifies = part.lower_ in lexicon.PLURAL_QUANTIFIERS | lexicon.BINDERS | {"rest", "half"}
    return part if quantifies or part.tag_ in ("CD", "JJS", "JJR") or part.like_num else None


def insists_on_plural(pronoun: Token) -> bool:
    """Whether words that cannot change agree with a "they" or "them"."""
    if is_possessive(pronoun):
        return False
    if partitive_word(pronoun) is not None or lower(before(pronoun)) in ("between", "among"):
        return True
    if pronoun.lower_ != "they":
        return False
    predicate = child(pronoun.head, "attr")
    return tag(predicate) in ("NNS", "NNPS") or any(
        word.lower_ in ("themselves", "together")
        or (word.lower_ in ("all", "both", "each") and word.head.tag_ not in _NOMINAL)
        or (word.lower_, lower(after(word))) in (("each", "other"), ("one", "another"))
        or (word.lower_ == "they" and is_question_tag(word))
        for word in following(pronoun)
    )
