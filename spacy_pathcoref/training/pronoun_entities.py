"""Trains the entity network on the model's own histories."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..bundles import Bundle
from ..models.network import Network
from ..pronouns.beliefs import BeliefState
from ..pronouns.decisions import Thresholds
from ..pronouns.entity_features import EntityFeatures
from ..pronouns.link_scores import MISSING, SPLIT, LinkScores
from ..pronouns.ranking import Blend, EntityRanking
from ..settings import Settings
from .dataset import RIGHT, UNKNOWN, WRONG, Dataset, Labelled
from .network import fit_network
from .pronoun_links import Batch


class Linked(NamedTuple):
    """A batch, with links from a network that never saw it, as a user's texts will be."""

    batch: Batch
    links: LinkScores
    features: Callable[[BeliefState], EntityFeatures] = EntityFeatures

    def ranking(self, network: Network | None, blend: Blend) -> EntityRanking:
        state = BeliefState(self.batch.discourse, self.links)
        return EntityRanking(state, self.features(state), network, blend)


def train_entities(linked: Sequence[Linked], settings: Settings) -> Bundle:
    """All of a pronoun model but its links."""
    blend, network = Blend(*settings["pronouns"]["blend"]), None
    for _ in range(max(settings["pronouns"]["rounds"], 1)):
        data = Dataset.pack(_examples(each.batch, each.ranking(network, blend)) for each in linked)
        network = fit_network(data, settings["entity_network"], settings["training"]["seed"])
    assert network is not None
    thresholds = Thresholds(**settings["pronoun_thresholds"])
    meta: dict[str, Any] = {
        "entities": network.layout,
        "blend": list(blend),
        "thresholds": thresholds._asdict(),
    }
    return Bundle("model", meta, network.arrays("entities"))


def _examples(batch: Batch, ranking: EntityRanking) -> Labelled:
    gold, pronouns = batch.gold, batch.discourse.pronouns
    steps = list(ranking.steps())
    choices, contenders = ranking.choices(steps), [step.contenders for step in steps]
    query_of, pronoun = choices.query_of, pronouns[choices.query_of]
    referent = np.array([support.referent for each in contenders for support in each.supports()])
    # An entity without a referent is a split plural.
    option = np.concatenate([[*[SPLIT] * len(c.entities), *c.options] for c in contenders])
    labels = np.where(referent >= 0, gold.of_pairs(pronoun, referent), WRONG)
    labels[(referent < 0) & gold.options[pronoun, option]] = RIGHT
    found = np.bincount(query_of, labels == RIGHT, len(pronouns)) > 0
    labels[(option == MISSING) & ~found[query_of]] = RIGHT
    doubtful = np.bincount(query_of, labels == UNKNOWN, len(pronouns)) > 0
    usable = found | ~(doubtful | gold.among_names[pronouns])
    no_options = np.zeros((len(pronouns), 0), np.int8)
    return Labelled(choices, labels, no_options, batch.weights * usable, batch.groups)
