"""The speech model: networks for cues, the narrator's name, speakers, addressees and parties."""

from typing import NamedTuple

import numpy as np

from ..bundles import Bundle
from ..encoding.evidence import Heard
from ..models.network import Network
from . import parties
from .cues import NOT_SPEECH
from .dialogue import Dialogue
from .identities import Identities
from .narrators import narrator_choices
from .stage import Speech

# Each round reads what the one before believed of the turns around.
ROUNDS = ("speakers_1", "speakers_2", "speakers_3")
ENCODER_ROUNDS = ("speakers_blend_1", "speakers_blend_2")
_WORTH_ANSWERING = 0.15


class Parties(NamedTuple):
    """By query: an entity or -1, and its probability."""

    entity: np.ndarray
    confidence: np.ndarray

    @staticmethod
    def likeliest(
        query_of: np.ndarray, entity: np.ndarray, shares: np.ndarray, least: np.ndarray
    ) -> "Parties":
        order = np.argsort(shares, kind="stable")
        best, confidence = np.full(len(least), -1), np.zeros(len(least))
        best[query_of[order]], confidence[query_of[order]] = entity[order], shares[order]
        sure = confidence >= least
        return Parties(np.where(sure, best, -1), confidence * sure)


class Attribution(NamedTuple):
    """By quotation."""

    speakers: Parties
    addressees: Parties


class SpeechModel:
    def __init__(self, bundle: Bundle) -> None:
        names = ("cues", "narrators", *ROUNDS, *ENCODER_ROUNDS, "addressees", *parties.NETWORKS)
        meta, arrays = bundle.meta, bundle.arrays
        self.networks = {name: Network.read(name, meta, arrays) for name in names if name in meta}
        self.one_narrator: float = meta.get("one_narrator", 1.0)  # how often two "I" are one person

    def narrators(self, speech: Speech, threshold: float) -> tuple[np.ndarray, Parties]:
        """Each narrator's first pronoun, and who that is."""
        first, candidates, choices = narrator_choices(speech)
        shares = (
            self.networks["narrators"].probabilities(choices)[0] if len(candidates) else np.zeros(0)
        )
        return first, Parties.likeliest(
            choices.query_of, candidates, shares, np.full(len(first), max(0.5, threshold))
        )

    def attribute(
        self, speech: Speech, identities: Identities, heard: Heard | None, threshold: float
    ) -> Attribution:
        heard = heard if ENCODER_ROUNDS[0] in self.networks else None
        dialogue, beliefs = Dialogue(speech, identities, heard), None
        for name in ROUNDS + ENCODER_ROUNDS * bool(heard):
            beliefs, options = self.networks[name].probabilities(dialogue.choices(beliefs))
        assert beliefs is not None
        least = np.maximum(options[:, NOT_SPEECH], max(_WORTH_ANSWERING, threshold))
        speakers = Parties.likeliest(dialogue.query_of, dialogue.entity, beliefs, least)
        shares, nobody = self.networks["addressees"].probabilities(dialogue.choices(beliefs))
        shares *= dialogue.entity != speakers.entity[dialogue.query_of]
        least = np.maximum(nobody[:, 0], max(2 * _WORTH_ANSWERING, threshold))
        return Attribution(
            speakers, Parties.likeliest(dialogue.query_of, dialogue.entity, shares, least)
        )
