"""The phrases that may describe something known, and those that a sentence sets side by side."""

from typing import NamedTuple

import numpy as np

from . import labels, lexicon
from .mentions import COMMON, NAME, QUANTIFIER, Mentions

# How two mentions stand to each other; 0 is for none of these.
APPOSITION, PREDICATE, NAMING, BRACKET, COMMA = range(1, 6)


class Partners(NamedTuple):
    """Pairs of noun phrases, each pair once, ordered by `later`."""

    earlier: np.ndarray
    later: np.ndarray
    relation: np.ndarray


def find_partners(mentions: Mentions) -> Partners:
    tokens, head = mentions.tokens, mentions.head
    nominal = np.append(np.isin(mentions.kind, (NAME, COMMON)), False)
    name, before = mentions.kind == NAME, tokens.previous[mentions.start]
    before = np.where(tokens.tag_in("``")[before], tokens.previous[before], before)
    parent = tokens.head[head]
    # The widest phrase that ends just before a token.
    ending = np.full(len(tokens.index), -1)
    simple = np.flatnonzero(nominal[:-1])[::-1]
    ending[mentions.end[simple] - 1] = simple
    neighbour = ending[tokens.previous[before]]
    beside_name = name | name[neighbour]

    verb = np.where(tokens.word_in({"as"})[before], tokens.previous[before], before)
    verb = np.where(
        tokens.word_in({"of"})[before] & tokens.word_in({"name"})[tokens.previous[before]],
        tokens.previous[tokens.previous[tokens.previous[before]]],
        verb,
    )
    naming = name & (tokens.word_in(lexicon.NAMING_WORDS)[verb] | (verb == before - 3))
    named = mentions.at[tokens.subject[verb]]
    just_before = mentions.head.searchsorted(verb) - 1
    named = np.where((named < 0) | (named >= mentions.index), just_before, named)
    copula = tokens.dep_in("attr")[head] & tokens.lemma_in({"be", "become", "remain"})[parent]
    found = [
        (NAMING, naming, named),
        (APPOSITION, tokens.dep_in("appos")[head], mentions.at[parent]),
        (PREDICATE, copula, mentions.at[tokens.child(labels.SUBJECT)[parent]]),
        (BRACKET, tokens.word_in({"("})[before] & beside_name, neighbour),
        (COMMA, tokens.word_in({","})[before] & (name != name[neighbour]), neighbour),
    ]
    rows = []
    for relation, chosen, other in found:
        chosen = chosen & nominal[:-1] & nominal[other] & (other < mentions.index)
        later = np.flatnonzero(chosen & (mentions.sentence[other] == mentions.sentence))
        rows.append(np.stack([other[later], later, np.full(len(later), relation)]))
    table = np.hstack(rows)
    _, first = np.unique(table[1] << 32 | table[0], return_index=True)
    return Partners(*table[:, first])


def is_definite(mentions: Mentions) -> np.ndarray:
    """By mention: "the company", "this deal", "her brother" or "the former"."""
    tokens, determiner = mentions.tokens, mentions.determiner
    definite = tokens.word_in(lexicon.DEFINITE)[determiner] | tokens.dep_in("poss")[determiner]
    definite &= ~tokens.word_in(lexicon.ONES)[mentions.head]
    definite &= ~tokens.entity_in("DATE TIME")[mentions.head] | is_aged(mentions)
    return definite & np.isin(mentions.kind, (COMMON, QUANTIFIER))


def is_aged(mentions: Mentions) -> np.ndarray:
    """ "The 34-year-old" is no date."""
    return mentions.tokens.word_in({"old"})[mentions.head]


def may_describe(mentions: Mentions, partners: Partners) -> np.ndarray:
    """By mention: a definite phrase, or a common noun that has a partner."""
    partnered = np.zeros(len(mentions), dtype=bool)
    partnered[partners.later] = True
    partnered[partners.earlier[mentions.kind[partners.later] == NAME]] = True
    return is_definite(mentions) | (partnered & (mentions.kind == COMMON))
