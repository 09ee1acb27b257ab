"""The default pronoun model: one network weighs links, and a second weighs entities."""

import numpy as np

from ..bundles import Bundle
from ..models.network import Network
from ..models.protocol import Effects
from ..models.vectors import Vectors
from .beliefs import BeliefState
from .decisions import Thresholds, decide
from .discourse import Discourse
from .entity_features import EntityFeatures
from .link_features import LinkChoices, LinkFeatures
from .link_scores import LinkScores, RawScores
from .links import Link, PronounLinks
from .ranking import Blend, EntityRanking

_CHUNK = 256  # pronouns scored at once, which bounds the memory


class DefaultModel:
    ARCHITECTURE = "pronouns.networks.v1"

    def __init__(self, bundle: Bundle) -> None:
        self.vectors = Vectors(bundle.arrays)
        self.link_network = Network.read("links", bundle.meta, bundle.arrays)
        self.entity_network = Network.read("entities", bundle.meta, bundle.arrays)
        self.blend = Blend(*bundle.meta["blend"])
        self.thresholds = Thresholds(**bundle.meta.get("thresholds", {}))

    def predict(self, discourse: Discourse, threshold: float = 0.0) -> PronounLinks:
        links: dict[int, Link] = {}
        if len(discourse.pronouns):
            links = decide(self._ranking(discourse).run(), self.thresholds, threshold)
        least = self.thresholds.worth_answering
        return PronounLinks(list(links.values()), with_prior=True, worth_answering=least)

    def explain(self, discourse: Discourse, place: int) -> Effects:
        """What each family of features added to the score of a link, and then to its entity's."""
        found = self._link_features(discourse)(discourse.pronouns[[place]])
        of_links = dict(zip(found.candidates.tolist(), self._link_effects(found), strict=True))
        ranking = self._ranking(discourse)
        step = next(step for step in ranking.steps() if step.place == place)
        choices = ranking.choices([step])
        of_entities = self.entity_network.pair_effects(choices, "entity: ")
        final = ranking.blended(self.entity_network.scores(choices)[0], step).tolist()
        return {
            support.antecedent: of_links.get(support.antecedent, {})
            | {"sum of the entity's links": support.mass}
            | of_entities[row]
            | {"final score": final[row]}
            for row, support in enumerate(step.contenders.entities)
            if support.antecedent >= 0
        }

    def link_scores(self, discourse: Discourse) -> LinkScores:
        features, pronouns = self._link_features(discourse), discourse.pronouns
        chunks = np.split(pronouns, range(_CHUNK, len(pronouns), _CHUNK))
        return LinkScores.of(RawScores.joined([self._score(features(chunk)) for chunk in chunks]))

    def _link_features(self, discourse: Discourse) -> LinkFeatures:
        return LinkFeatures(discourse, self.vectors)

    def _score(self, found: LinkChoices) -> RawScores:
        return found.scored(*self.link_network.scores(found.choices))

    def _link_effects(self, found: LinkChoices) -> list[dict[str, float]]:
        return self.link_network.pair_effects(found.choices, "link: ")

    def _entity_features(self, state: BeliefState) -> EntityFeatures:
        return EntityFeatures(state)

    def _ranking(self, discourse: Discourse) -> EntityRanking:
        state = BeliefState(discourse, self.link_scores(discourse))
        return EntityRanking(state, self._entity_features(state), self.entity_network, self.blend)
