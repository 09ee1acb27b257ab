"""The forms of English nouns, verbs and articles."""

import re
from functools import cache, lru_cache
from os.path import commonprefix
from typing import Any

from . import grammar_words as words
from . import lexicon

_VOWEL_SOUND = re.compile(
    r"hour|hono|honest|heir|8|1[18]\b|(?!eu|ewe|on[ec]e?\b|uni(?![nmd])|u[bkrstv][aeiou])[aeiou]"
)
_NUMBER = rf"(?:\d[\d,.]*|(?:{'|'.join(sorted(words.NUMBER_WORDS))})(?:-\w+)?)\s+"
_QUANTITY = rf"(?:(?:an?|one)\s+)?(?:{_NUMBER})+"


def _any_of(phrases: list[str]) -> str:
    return "(?:" + "|".join(phrase.replace(" ", r"\s+") for phrase in phrases) + r")\s+"


# A pattern for the start of a phrase, and what takes its place. The first that matches counts.
_DEFINITE_STARTS = [
    (re.compile(pattern, re.IGNORECASE), start)
    for pattern, start in (
        # "The 200 people" would claim more than "about 200 people" did.
        (rf"{_any_of(words.APPROXIMATORS)}(?:{_QUANTITY}|one\s+)", "the "),
        (r"another\s+", "the other "),
        (rf"(?:(?:only|just)\s+)?(?:one\s+(?!{_NUMBER})|(?=(?:one\s+)?{_NUMBER}))", "the "),
        (_any_of(words.INDEFINITE_OPENERS), "the "),
        (r"(?=other\s|others\b)", "the "),
    )
]


def definite_start(phrase: str) -> tuple[int, str] | None:
    """How many characters of an indefinite phrase to cut, and what to put there."""
    for pattern, start in _DEFINITE_STARTS:
        if (match := pattern.match(phrase)) and (rest := phrase[match.end() :].lower().split()):
            # "All the men" and "both her sons" are definite already.
            return match.end(), "" if rest[0] in lexicon.PHRASE_OPENERS else start
    return None


def indefinite_article(noun: str) -> str:
    first = re.split(r"[\s-]", noun)[0]
    if first.isupper() and len(first) <= 3:  # read letter by letter
        return "an" if first[0] in "AEFHILMNORSX" else "a"
    return "an" if _VOWEL_SOUND.match(noun.lower()) else "a"


def singular_verb(verb: str) -> str:
    """The form that goes with "it", from the one that goes with "they"."""
    if verb in words.SINGULAR_VERBS:
        return words.SINGULAR_VERBS[verb]
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"(?:[sxz]|[cs]h|[^o]o)$", verb) else "s")


@cache
def _engine() -> Any:
    # Importing it takes seconds, and most texts never change a noun's number.
    import inflect

    return inflect.engine()


@lru_cache(maxsize=4096)
def change_number(noun: str, *, plural: bool) -> str | None:
    """The plural of a singular noun, or the reverse. None if there is no such form."""
    if not noun.isalpha() or noun.lower() in words.PLURALS_ONLY:
        return None
    if noun.isupper():
        return noun + "s" if plural else None
    if noun[:-1].isupper() and noun.endswith("s"):
        return noun[:-1]
    small = noun.lower()  # inflect takes a capital for a surname: "Companys"
    changed = _plural(small) if plural else _singular(small)
    if not changed:
        return None
    shared = len(commonprefix([small, changed]))
    return noun[:shared] + changed[shared:]


def _plural(noun: str) -> str:
    if noun.endswith("o"):
        return noun + ("es" if noun in words.PLURALS_IN_OES else "s")
    if noun in lexicon.GROUP_OF or noun.endswith(words.HARD_CH):  # to inflect, "mine" is a pronoun
        return noun + "s"
    return _engine().plural_noun(noun)


def _singular(noun: str) -> str | None:
    return words.LATIN_SINGULARS.get(noun) or _engine().singular_noun(noun) or None
