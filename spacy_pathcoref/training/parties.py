"""Trains the networks that tell whom I, you and we stand for outside quotations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..bundles import Bundle
from ..corpora.labels import LabelledText
from ..pronouns.discourse import Discourse
from ..pronouns.reading import Reading
from ..settings import Settings
from ..speech.parties import NETWORKS
from ..speech.party_features import PartyFeatures
from ..syntax.tokens import Tokens
from ..tables.lookup import TableLookup
from .alignment import MentionGold
from .dataset import Dataset, Labelled
from .examples import Parsed, in_batches
from .network import fit_network

_TEAM = re.compile(r"(?: [A-Z]\w+)? Team\b")
_SECTIONS = ("party_network", "turn_party_network")


def train_parties(
    examples: Sequence[Parsed], tables: Bundle, reading: Reading, settings: Settings
) -> Bundle:
    """An I, you or we that is in no chain counts as having no referent."""
    data = Dataset.pack(_labelled(examples, TableLookup(tables), reading))
    model, seed = Bundle("model", {}, {}), settings["training"]["seed"]
    for in_turn, (name, section) in enumerate(zip(NETWORKS, _SECTIONS, strict=True)):
        own = np.flatnonzero(data.groups == in_turn)
        model |= fit_network(data.select(own), settings[section], seed).bundled(name)
    return model


def _labelled(
    examples: Sequence[Parsed], tables: TableLookup, reading: Reading
) -> Iterator[Labelled]:
    for batch in in_batches(examples):
        discourse = Discourse(Tokens([example.doc for example in batch]), tables, reading)
        mentions, features = discourse.mentions, PartyFeatures(discourse.speech)
        if (found := features.choices()) is None:
            continue
        chain = MentionGold(mentions, [_with_teams(e.labels) for e in batch]).chain
        query_of, n_queries = found.choices.query_of, len(found.pronouns)
        wanted = chain[found.pronouns][query_of]
        right = (wanted >= 0) & (chain[found.candidates] == wanted)
        # A name is wanted where there is one, and not "Speaker 2".
        is_role = mentions.is_role[found.candidates]
        right &= ~is_role | (np.bincount(query_of, right & ~is_role, n_queries) == 0)[query_of]
        nobody = np.bincount(query_of, right, n_queries) == 0
        docs = mentions.doc[found.pronouns]
        weights = np.array([example.weight for example in batch])[docs]
        yield Labelled(
            found.choices,
            right.astype(np.int8),
            nobody[:, None].astype(np.int8),
            weights,
            found.in_turn * 1,
        )


def _with_teams(labels: LabelledText) -> LabelledText:
    """A mark on the firm of "The Norvik Team" is stretched to the phrase's head."""
    stretched = [replace(m, end=_with_team(labels.text, m.end)) for m in labels.mentions]
    return replace(labels, mentions=stretched)


def _with_team(text: str, end: int) -> int:
    return found.end() if (found := _TEAM.match(text, end)) else end
