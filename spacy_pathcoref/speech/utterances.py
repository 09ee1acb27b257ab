"""The `Name:` turns that the speech stage gives. Mentions are numbers, and -1 is none."""

from dataclasses import dataclass
from typing import NamedTuple

# How a turn's speaker or addressee was found. A pronoun model stores how often each is right.
RULES = ("turn", "vocative", "other_party")


class Party(NamedTuple):
    mention: int
    rule: str

    def __bool__(self) -> bool:
        return self.mention >= 0


NOBODY = Party(-1, "")


@dataclass
class Utterance:
    """From its first token to its last."""

    start: int
    end: int
    speaker: Party
    addressee: Party = NOBODY
