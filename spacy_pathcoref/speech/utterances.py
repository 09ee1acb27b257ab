"""What the speech stage gives. Mentions are numbers, and -1 is none."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

# How a speaker or addressee was found. A model stores how often each is right.
RULES = (
    "turn",
    "speech_verb",
    "continued",
    "actor",
    "alternation",
    "told",
    "vocative",
    "other_party",
)
TAG_LENGTH = 8  # how far from the quotation its speech verb may stand


class Party(NamedTuple):
    """The mention may be a pronoun ("she said"): who that is, is settled later."""

    mention: int
    rule: str

    def __bool__(self) -> bool:
        return self.mention >= 0


NOBODY = Party(-1, "")


@dataclass
class Utterance:
    """A quotation or a `Name:` turn, from its first token to its last."""

    start: int
    end: int
    speaker: Party = NOBODY
    addressee: Party = NOBODY
    verb: int = -1  # the token of its speech verb


@dataclass(frozen=True)
class Speech:
    """The arrays are by token, and about the innermost quotation or utterance."""

    utterances: list[Utterance]
    quote_of: np.ndarray
    utterance_of: np.ndarray
    speaker_of: np.ndarray
    addressee_of: np.ndarray
    last_speaker: np.ndarray  # in narration just after an utterance: who spoke it
