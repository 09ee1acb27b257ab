"""Whom I, you and we stand for outside quotations."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..models.network import Network
from ..syntax import lexicon
from .party_features import PartyChoices, PartyFeatures
from .stage import Speech

NETWORKS = ("parties", "parties_in_turns")
_WORTH_ANSWERING = 0.5
_OWN_WORDS = 0.98  # a speaker may quote another without quotation marks


class Party(NamedTuple):
    """A pronoun, and the mention that names whom it stands for."""

    pronoun: int
    name: int
    label: int  # the first label of that party, or -1
    confidence: float


def find_parties(
    speech: Speech, networks: Mapping[str, Network], threshold: float
) -> Iterator[Party]:
    if (found := PartyFeatures(speech).choices()) is None:
        return
    shares, in_turn = np.zeros(len(found.candidates)), found.in_turn[found.choices.query_of]
    for network, own in zip(NETWORKS, (~in_turn, in_turn), strict=True):
        if own.any():
            shares[own] = networks[network].probabilities(found.choices)[0][own]
    _trust_labels(speech, found, shares)
    is_role = speech.people.mentions.is_role
    by_party: dict[int, dict[int, list[tuple[float, int]]]] = defaultdict(lambda: defaultdict(list))
    columns = (found.pronouns[found.choices.query_of], found.parties, found.candidates, shares)
    for pronoun, party, name, share in zip(
        *(c[shares > 1e-3].tolist() for c in columns), strict=True
    ):
        by_party[pronoun][party].append((share, name))
    for pronoun, parties in by_party.items():
        totals = {party: sum(share for share, _ in names) for party, names in parties.items()}
        best = max(totals, key=totals.__getitem__)
        if totals[best] >= max(_WORTH_ANSWERING, threshold):
            label = speech.turns.voice_of.get(best, -1)
            name = max(parties[best], key=lambda each: (not is_role[each[1]], each))[1]
            yield Party(pronoun, name, label, totals[best])


def _trust_labels(speech: Speech, found: PartyChoices, shares: np.ndarray) -> None:
    """Under a speaker's label, an "I" that has no other name is that speaker."""
    mentions, turns, query_of = speech.people.mentions, speech.turns, found.choices.query_of
    pronoun = found.pronouns[query_of]
    turn = turns.of_token[mentions.head[pronoun]]
    is_speaker = turns.sure[turn] | (turns.neighbour[turn] >= 0)
    own = (mentions.group[pronoun] == lexicon.SPEAKER) & (found.candidates == turns.speaker[turn])
    left = np.maximum(_OWN_WORDS - np.bincount(query_of, shares), 0)[query_of]
    shares += left * (own & is_speaker)
