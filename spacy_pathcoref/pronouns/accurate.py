"""The accurate pronoun model: the default's two steps, with the encoder's scores in both."""

from ..bundles import Bundle
from ..models.features import Choices
from ..models.network import Network
from .beliefs import BeliefState
from .default import DefaultModel
from .discourse import Discourse
from .encoder_features import SamenessFeatures, WiderCandidateFinder, blend_choices
from .link_features import LinkChoices, LinkFeatures
from .link_scores import RawScores


class AccurateModel(DefaultModel):
    ARCHITECTURE = "pronouns.encoder.v1"

    def __init__(self, bundle: Bundle) -> None:
        super().__init__(bundle)
        self.blend_network = Network.read("blending", bundle.meta, bundle.arrays)

    def _link_features(self, discourse: Discourse) -> LinkFeatures:
        return LinkFeatures(discourse, self.vectors, WiderCandidateFinder(discourse))

    def _blend_choices(self, found: LinkChoices) -> Choices:
        return blend_choices(found, *self.link_network.scores(found.choices))

    def _score(self, found: LinkChoices) -> RawScores:
        return found.scored(*self.blend_network.scores(self._blend_choices(found)))

    def _link_effects(self, found: LinkChoices) -> list[dict[str, float]]:
        blended = self.blend_network.pair_effects(self._blend_choices(found), "blend: ")
        return [own | more for own, more in zip(super()._link_effects(found), blended, strict=True)]

    def _entity_features(self, state: BeliefState) -> SamenessFeatures:
        return SamenessFeatures(state)
