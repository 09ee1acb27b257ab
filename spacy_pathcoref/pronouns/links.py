"""What the pronoun stage gives. Mentions are numbers, and -1 is none."""

from dataclasses import dataclass, field
from typing import NamedTuple

# An answer raises F1 if its probability is above nearly half of F1, even if "none" is likelier.
WORTH_ANSWERING = 0.3


class Choice(NamedTuple):
    referent: int
    antecedent: int
    probability: float


@dataclass(slots=True)
class Link:
    pronoun: int
    kind: str
    confidence: float
    antecedent: int = -1
    referent: int = -1
    entity: int = -1  # its first noun, or for a split plural its first pronoun
    members: list[int] = field(default_factory=list)
    candidates: list[Choice] = field(default_factory=list)


class PronounLinks(NamedTuple):
    links: list[Link]
    with_prior: bool  # whether the C(p) that the model read includes the language model's prior
    revisable: bool = True  # whether what is learnt of the speakers may change the links
    worth_answering: float = WORTH_ANSWERING
