"""The four stages of Bergsma & Lin's bootstrap, each from one shard's pairs to its counts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..settings import Settings
from ..syntax.paths import CATEGORY, EXACT, LEVELS
from ..tables.coreference import PathCounts
from ..tables.counts import CountTable
from ..tables.gender import add_one
from .observations import PathPairs, count_triples

Counts = dict[str, CountTable]


class Stage(NamedTuple):
    label: str
    tally: Callable[[PathPairs, Counts, Settings], Counts]
    reads: tuple[str, ...]
    writes: tuple[str, ...]


def _agreement(pairs: PathPairs, chosen: np.ndarray, group: np.ndarray) -> CountTable:
    same = group == pairs.pronoun_group[chosen]
    rows = np.stack([same, ~same, pairs.chance[chosen, group]], axis=1)
    return CountTable.tally(pairs.path[chosen].ravel(), np.repeat(rows, len(LEVELS), axis=0))


def _on_coreferent_paths(
    pairs: PathPairs, tables: list[CountTable], settings: Settings
) -> np.ndarray:
    """For each path, the last table that has seen its shape often enough decides."""
    nouns = np.flatnonzero((pairs.noun_group < 0) & ~pairs.forward)
    coreferent = np.zeros(len(nouns), dtype=bool)
    for table in tables:
        counts = PathCounts.read([table], pairs.path[nouns])
        known = counts.total[:, CATEGORY] >= settings["paths"]["min_pairs"]
        coreferent[known] = counts.estimates()[known, EXACT] >= settings["paths"]["coreferent"]
    return nouns[coreferent]


def _gender(pairs: PathPairs, chosen: np.ndarray) -> CountTable:
    keys = pairs.gender_keys[chosen]
    row, column = np.nonzero(keys)
    return CountTable.tally(keys[row, column], np.eye(4)[pairs.pronoun_group[chosen][row]])


def _pronoun_paths(pairs: PathPairs, _: Counts, __: Settings) -> Counts:
    chosen = np.flatnonzero(pairs.noun_group >= 0)
    return {"pronoun_paths": _agreement(pairs, chosen, pairs.noun_group[chosen])}


def _first_gender(pairs: PathPairs, earlier: Counts, settings: Settings) -> Counts:
    chosen = _on_coreferent_paths(pairs, [earlier["pronoun_paths"]], settings)
    return {"first_gender": _gender(pairs, chosen)}


def _noun_paths(pairs: PathPairs, earlier: Counts, settings: Settings) -> Counts:
    nouns = np.flatnonzero(pairs.noun_group < 0)
    whole, first_name = earlier["first_gender"][pairs.gender_keys[nouns, :2].T]
    gender = add_one(np.where(whole.sum(axis=1, keepdims=True) >= 4, whole, whole + first_name))
    known = gender.max(axis=1) >= settings["gender"]["confident"]
    return {"noun_paths": _agreement(pairs, nouns[known], gender.argmax(axis=1)[known])}


def _final_gender(pairs: PathPairs, earlier: Counts, settings: Settings) -> Counts:
    chosen = _on_coreferent_paths(
        pairs, [earlier["pronoun_paths"], earlier["noun_paths"]], settings
    )
    linked = count_triples(pairs.pronoun_slot[chosen], pairs.noun_node[chosen], "linked_")
    return {"gender": _gender(pairs, chosen), **linked}


STAGES = (
    Stage("Stage 1, pronoun paths", _pronoun_paths, (), ("pronoun_paths",)),
    Stage("Stage 2, first gender", _first_gender, ("pronoun_paths",), ("first_gender",)),
    Stage("Stage 3, noun paths", _noun_paths, ("first_gender",), ("noun_paths",)),
    Stage(
        "Stage 4, final gender",
        _final_gender,
        ("pronoun_paths", "noun_paths"),
        ("gender", "linked_triples", "linked_slots", "linked_nodes"),
    ),
)
