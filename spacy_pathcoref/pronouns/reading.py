"""What the stages around the pronouns are given: their models, and the user's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from .. import locations
from ..bundles import Bundle
from ..entities.cast import Cast
from ..entities.model import EntityModel
from ..speech.model import SpeechModel

# The shipped parts that all pronoun models share, each with a network that it always has.
SHARED_PARTS = {"entities": "names", "speech": "cues"}


def with_shared_parts(model: Bundle) -> Bundle:
    """The model with its own entity and speech networks, else with the shipped ones."""
    for part, network in SHARED_PARTS.items():
        if network not in model.meta:
            model = Bundle.from_disk("model", locations.MODELS / "shared" / part) | model
    return model


@dataclass(frozen=True)
class Reading:
    entity_model: EntityModel
    speech_model: SpeechModel
    genders: Mapping[str, int] = field(default_factory=dict)
    cast: Cast = field(default_factory=Cast)
    threshold: float = 0.0

    @staticmethod
    def of(model: Bundle) -> "Reading":
        whole = with_shared_parts(model)
        return Reading(EntityModel(whole), SpeechModel(whole))


@cache
def shipped_reading() -> Reading:
    return Reading.of(Bundle("model", {}, {}))
