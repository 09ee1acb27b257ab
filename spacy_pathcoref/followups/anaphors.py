"""The words of a turn that may point back: pronouns, "that river", "the second one", "that"."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..syntax import labels, lexicon
from ..syntax.mentions import COMMON, QUANTIFIER, Mentions
from ..syntax.tokens import Tokens
from ..word_sets import word_set

# SENSE is a "one" that borrows a noun. The others stand for the very thing.
PERSONAL, DESCRIBING, PICKING, BARE, SENSE = KINDS = range(5)
LAST = -1
SHORT_TURN = 50  # tokens

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_IN_FIGURES = "1st 2nd 3rd 4th 5th 6th 7th 8th 9th 10th"
_NUMBERS = "one two three four five six seven eight nine ten", "1 2 3 4 5 6 7 8 9 10"


def _places(*lists: str) -> dict[str, int]:
    return {word: place for words in lists for place, word in enumerate(words.split(), 1)}


_AFTER_THE = _places(_ORDINALS, _IN_FIGURES, "former") | dict.fromkeys(
    ("last", "latter", "final"), LAST
)
_AFTER_NOUN = _places(*_NUMBERS)
_NUMBERED = {"number", "option", "item", "choice", "no.", "#"}
_ANY_ENTRY = word_set("one ones option choice item suggestion model product place result idea")
_LONGEST_TURN = 1500  # tokens; each anaphor takes time in proportion to its turn
_LONGEST_DESCRIPTION = 4  # tokens


class Anaphor(NamedTuple):
    """Its bounds and its head are tokens."""

    start: int
    end: int
    head: int
    kind: int
    place: int = 0  # that it asks for in a list: from 1, or LAST


def find_anaphors(mentions: Mentions, first: int, ones: Iterable[int]) -> list[Anaphor]:
    """Those from the token `first` on, in order. Only one of the `ones` may lie in another."""
    found, taken = [Anaphor(one, one + 1, one, SENSE) for one in ones], set[int]()
    for anaphor in (*_pickers(mentions, first), *_others(mentions, first)):
        if taken.isdisjoint(own := range(anaphor.start, anaphor.end)):
            found.append(anaphor)
            taken.update(own)
    return sorted(each for each in found if each.start < first + _LONGEST_TURN)


def _pickers(mentions: Mentions, first: int) -> list[Anaphor]:
    tokens, words, found = mentions.tokens, mentions.tokens.words, []
    head_by_start = dict(zip(mentions.start.tolist(), mentions.head.tolist(), strict=True))
    for at in range(first, min(len(words) - 2, first + _LONGEST_TURN)):
        word, following = words[at : at + 2]
        if word in ("the", "that") and following in _AFTER_THE:
            is_one = words[at + 2] in lexicon.ONES
            head = at + 2 if is_one else max(head_by_start.get(at, at), at + 1)
            place, noun = _AFTER_THE[following], tokens.lemmas[head]
            # "The second floor" picks nothing, unless floors were talked of.
            is_listed = noun in _ANY_ENTRY or noun in tokens.lemmas[:first]
            is_bare = head == at + 1 and following.isalpha() and words[at + 2] not in _AFTER_NOUN
            if tokens.capitalised[at + 1] or not (is_bare or (head > at + 1 and is_listed)):
                continue
        elif word in _NUMBERED and following in _AFTER_NOUN and not _follows_noun(tokens, at):
            head, place = at + 1, _AFTER_NOUN[following]
        else:
            continue
        if head - at < _LONGEST_DESCRIPTION and words[head + 1] not in ("of", "who", "which"):
            found.append(Anaphor(at, head + 1, head, PICKING, place))
    return found


def _follows_noun(tokens: Tokens, at: int) -> bool:
    """As in "order number 2" and "the number two"."""
    return bool(tokens.tag_in("NN NNS DT")[at - 1]) and not tokens.starts_sentence[at]


def _others(mentions: Mentions, first: int) -> list[Anaphor]:
    tokens, head = mentions.tokens, mentions.head
    personal = mentions.third_person & ~tokens.reflexive[head]
    points = tokens.word_in(lexicon.DEFINITE - {"the"})
    # An answer is full of "the", and seldom needs the question to be understood.
    is_short = len(tokens.index) - first <= SHORT_TURN
    opens = points | (tokens.word_in({"the"}) & is_short)
    describing = opens[mentions.start] & (mentions.start < head) & (mentions.end == head + 1)
    describing &= np.isin(mentions.kind, (COMMON, QUANTIFIER)) & (tokens.child("relcl")[head] < 0)
    describing &= mentions.end - mentions.start <= _LONGEST_DESCRIPTION
    describing &= ~tokens.entity_in("DATE TIME")[head] & ~tokens.word_in({"of"})[head + 1]
    superlative = tokens.child(tokens.tag_in("JJS RBS") | tokens.word_in({"best", "most"}))[head]
    describing &= ~(tokens.word_in(lexicon.ONES)[head] & (superlative >= 0))
    describing &= ~tokens.word_in(_AFTER_THE)[mentions.start + 1]
    bare = points & tokens.tag_in("DT") & tokens.dep_in(labels.ARGUMENT)
    bare &= tokens.child("relcl prep acl") < 0
    found = [Anaphor(at, at + 1, at, BARE) for at in np.flatnonzero(bare).tolist() if at >= first]
    for kind, chosen in ((DESCRIBING, describing), (PERSONAL, personal)):
        rows = np.flatnonzero(chosen & (mentions.start >= first))
        bounds = (column[rows].tolist() for column in (mentions.start, mentions.end, head))
        found += [Anaphor(start, end, at, kind) for start, end, at in zip(*bounds, strict=True)]
    return found[::-1]
