"""What the stages need from a parsed shard, read once: its pairs and its triples."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..syntax import lexicon
from ..syntax.mentions import COMMON, COORDINATION, NAME, PRONOUN, Mentions
from ..syntax.paths import Paths
from ..syntax.relations import slots
from ..syntax.tokens import Tokens, expand_ranges
from ..tables.association import triple_key
from ..tables.coreference import CHANCE_UNIT
from ..tables.counts import CountTable
from ..tables.gender import phrase_keys, read_headword

# Mentions on each side of a pronoun that are paired with it, so that a huge sentence stays cheap.
_BEFORE, _AFTER = 24, 8
_BATCH_TOKENS = 400_000


class PathPairs(NamedTuple):
    """One row for each noun or pronoun that a path joins to a pronoun."""

    path: np.ndarray  # keys by level
    forward: np.ndarray
    noun_group: np.ndarray  # -1 unless the first terminal is a pronoun too
    pronoun_group: np.ndarray
    chance: np.ndarray  # each group's share of the document's other pronouns, in hundredths
    gender_keys: np.ndarray
    noun_node: np.ndarray
    pronoun_slot: np.ndarray


def batches(docs: Iterable[Doc]) -> Iterator[Tokens]:
    """At least one, so that an empty shard has empty counts."""
    batch: list[Doc] = []
    size = 0
    for doc in docs:
        batch.append(doc)
        size += len(doc)
        if size >= _BATCH_TOKENS:
            yield Tokens(batch)
            batch, size = [], 0
    yield Tokens(batch)


def count_triples(slot: np.ndarray, node: np.ndarray, prefix: str = "") -> dict[str, CountTable]:
    keys = {"triples": triple_key(slot, node), "slots": slot, "nodes": node}
    return {prefix + name: CountTable.tally(column) for name, column in keys.items()}


def observe_triples(tokens: Tokens) -> dict[str, CountTable]:
    slot, related = slots(tokens)
    return count_triples(slot[related], tokens.node_hash[related])


def observe_pairs(tokens: Tokens) -> PathPairs:
    mentions = Mentions(tokens)
    pronouns = np.flatnonzero(mentions.kind == PRONOUN)
    sentence = mentions.sentence[pronouns]
    which, noun = expand_ranges(
        np.maximum(pronouns - _BEFORE, mentions.sentence.searchsorted(sentence)),
        np.minimum(pronouns + _AFTER + 1, mentions.sentence.searchsorted(sentence, side="right")),
    )
    pronoun = pronouns[which]
    # "Ann and Bo lost their way" says nothing of Ann's number.
    coordinated = np.zeros(len(tokens.index), dtype=bool)
    coordinated[mentions.head[mentions.kind == COORDINATION]] = True
    is_noun = np.isin(mentions.kind[noun], (NAME, COMMON)) & (
        mentions.group[pronoun] <= lexicon.PLUR
    )
    is_earlier_pronoun = (mentions.kind[noun] == PRONOUN) & (noun < pronoun)
    wanted = (is_noun | is_earlier_pronoun) & ~coordinated[mentions.head[noun]]
    noun, pronoun = noun[wanted], pronoun[wanted]
    paths = Paths(tokens, mentions.head[noun], mentions.head[pronoun])
    noun, pronoun = noun[paths.found], pronoun[paths.found]

    distinct, which = np.unique(noun, return_inverse=True)
    is_name = (mentions.kind[distinct] == NAME).tolist()
    keys = phrase_keys(list(map(read_headword, mentions.key_phrases(distinct), is_name)))
    return PathPairs(
        path=paths.keys,
        forward=paths.forward,
        noun_group=mentions.group[noun].astype(np.int8),
        pronoun_group=mentions.group[pronoun].astype(np.int8),
        chance=_chance(mentions, noun, pronoun),
        gender_keys=keys[which],
        noun_node=tokens.node_hash[paths.noun],
        pronoun_slot=slots(tokens)[0][paths.pronoun],
    )


def _chance(mentions: Mentions, noun: np.ndarray, pronoun: np.ndarray) -> np.ndarray:
    n_groups = len(lexicon.GROUP_FORMS)
    counts = np.ones((len(mentions.tokens.docs), n_groups))
    pronouns = mentions.kind == PRONOUN
    np.add.at(counts, (mentions.doc[pronouns], mentions.group[pronouns]), 1)
    others = counts[mentions.doc[pronoun]]
    for terminal in (noun, pronoun):
        others -= mentions.group[terminal][:, None] == np.arange(n_groups)
    # Nouns are paired with third-person pronouns only.
    others[mentions.group[noun] < 0, lexicon.SPEAKER :] = 0
    return np.rint(CHANCE_UNIT * others / others.sum(axis=1, keepdims=True)).astype(np.uint8)
