"""A phrase's place in the lists that it may belong to. No one way of finding them is sure."""

from typing import NamedTuple

import numpy as np

from ..syntax import labels
from ..syntax.hashing import combine
from ..syntax.mentions import COORDINATION, NAME, PRONOUN, Mentions
from ..syntax.tokens import running_count

_CONJUNCTIONS = {"and", "or", "vs", "vs.", "versus"}


class Places(NamedTuple):
    """By mention. A place counts from 1, and is 0 outside any list."""

    place: np.ndarray
    length: np.ndarray


def list_places(mentions: Mentions, turn: np.ndarray, item: np.ndarray) -> dict[str, Places]:
    """By the way of finding them. `turn` and `item` are by token; an item counts from 1."""
    tokens, head, start = mentions.tokens, mentions.head, mentions.start
    noun = ~np.isin(mentions.kind, (PRONOUN, COORDINATION)) & ~mentions.is_label
    noun &= ~tokens.entity_in("DATE TIME MONEY PERCENT QUANTITY")[head]
    in_turn, in_item = turn[head], item[head]
    opens_item = _numbered(combine(in_turn, in_item), noun & (in_item > 0)).place == 1
    name, before = noun & (mentions.kind == NAME), tokens.previous[start]
    outer = noun & ~tokens.dep_in("compound nmod poss")[head]
    joins = tokens.word_in(_CONJUNCTIONS | {",", ";", ":"})
    in_series = outer & (joins[before] | joins[tokens.next[mentions.end - 1]])
    # Each stretch between two commas has one entry, however much is said of it.
    stretch = combine(mentions.sentence, running_count(joins)[start])
    leads = _numbered(stretch, outer & joins[before]).place == 1
    opener = np.where(mentions.determiner >= 0, tokens.word_hash[start], 0)
    return {
        "items": _numbered(in_turn, opens_item),
        "conjuncts": _numbered(tokens.first_conjunct[head], noun),
        "parallel": _parallel(mentions, outer, leads, opener),
        "series": _numbered(mentions.sentence, in_series),
        "leads": _numbered(mentions.sentence, leads),
        "names": _numbered(in_turn, name & outer & ~tokens.dep_in("pobj")[head] | name & in_series),
        "alike": _numbered(combine(in_turn, mentions.kind, opener), outer),
        "same_noun": _numbered(combine(in_turn, tokens.lemma_hash[head]), noun),
        "subjects": _numbered(in_turn, outer & tokens.dep_in(labels.SUBJECT)[head]),
    }


def _parallel(
    mentions: Mentions, outer: np.ndarray, leads: np.ndarray, opener: np.ndarray
) -> Places:
    """The `leads` up to a conjunction, after the phrase before them that looks most like one."""
    tokens, chosen = mentions.tokens, np.zeros(len(mentions), bool)
    before = tokens.previous[mentions.start]
    after_colon = tokens.word_in({":"})[before]
    for last in np.flatnonzero(leads & tokens.word_in(_CONJUNCTIONS)[before]).tolist():
        own = np.arange(mentions.sentence.searchsorted(mentions.sentence[last]), last + 1)
        if chosen[own].any():
            continue
        own = own[own >= own[after_colon[own]].max(initial=0)]
        chosen[own] = leads[own]
        second = own[leads[own]][0]
        earlier = own[outer[own] & (own < second)]
        likeness = (mentions.kind[earlier] == mentions.kind[second]) * 1 + (
            opener[earlier] == opener[second]
        )
        chosen[earlier[np.argsort(likeness, kind="stable")[-1:]]] = True
    return _numbered(mentions.sentence, chosen)


def _numbered(keys: np.ndarray, chosen: np.ndarray) -> Places:
    """The chosen ones with the same key are a list."""
    places = Places(*np.zeros((2, len(keys)), np.int64))
    _, which, lengths = np.unique(keys[chosen], return_inverse=True, return_counts=True)
    order = np.argsort(which, kind="stable")
    rows = np.flatnonzero(chosen)[order]
    places.place[rows] = np.arange(1, len(rows) + 1) - running_count(lengths)[which[order]]
    places.length[rows] = lengths[which[order]]
    return places
