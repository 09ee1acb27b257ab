"""What is known of everybody once the speakers are: the record that the later steps revise."""

from dataclasses import dataclass

import numpy as np

from ..pronouns.discourse import Discourse
from ..pronouns.links import Link
from ..speech.model import Attribution, Parties


@dataclass
class Voices:
    discourse: Discourse
    links: dict[int, Link]  # by pronoun
    entity: np.ndarray  # by mention; -1 for a pronoun that has none
    confidence: np.ndarray  # by mention: that it belongs to its entity
    narrators: Parties  # by Doc
    attribution: Attribution
    worth_answering: float  # the model's own threshold; `threshold` is the user's

    @property
    def threshold(self) -> float:
        return self.discourse.reading.threshold
