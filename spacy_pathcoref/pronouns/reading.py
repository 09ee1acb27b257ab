"""What the stages around the pronouns are given: their models, and the user's settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from .. import locations
from ..bundles import Bundle
from ..entities.cast import Cast
from ..entities.model import EntityModel
from ..entities.rulings import Ruling, rulings_of
from ..models.network import Network
from ..models.remembered import Remembered
from ..speech.model import SpeechModel

# The shipped parts that all pronoun models share, each with a network that it always has.
FOLLOW_UPS = ("follow_ups", "follow_ups_blend")  # without an encoder, and with one
SHARED_PARTS = {
    "entities": "names",
    "speech": "cues",
    "parties": "parties",
    "conversations": FOLLOW_UPS[0],
}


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
    follow_ups: Mapping[str, Network] = field(default_factory=dict)
    rulings: Sequence[Ruling] = ()
    remembered: Remembered | None = None
    genders: Mapping[str, int] = field(default_factory=dict)
    cast: Cast = field(default_factory=Cast)
    threshold: float = 0.0

    @staticmethod
    def of(model: Bundle) -> "Reading":
        whole = with_shared_parts(model)
        names = (name for name in FOLLOW_UPS if name in whole.meta)
        follow_ups = {name: Network.read(name, whole.meta, whole.arrays) for name in names}
        corrections = rulings_of(model), Remembered.of(model)
        return Reading(EntityModel(whole), SpeechModel(whole), follow_ups, *corrections)


@cache
def shipped_reading() -> Reading:
    return Reading.of(Bundle("model", {}, {}))
