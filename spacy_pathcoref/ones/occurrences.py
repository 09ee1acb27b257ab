"""The words "one" and "ones" of a batch, and what the models decide of them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..encoding.stage import Encoding, encode
from ..models.encoder.runtime import Encoder
from ..syntax import labels, lexicon
from ..syntax.mentions import PRONOUN, Mentions
from ..syntax.tokens import Tokens
from ..tables.association import Association

USES = ("numeric", "partitive", "anaphoric", "generic", "idiomatic", "unclassifiable")
ANAPHORIC = USES.index("anaphoric")


class Sense(NamedTuple):
    """A noun phrase that may give an anaphor its sense, and the mention that leads to it."""

    mention: int
    via: int
    probability: float


@dataclass(slots=True)
class OneDecision:
    """`use` is a place in USES."""

    use: int
    confidence: float
    antecedent: int = -1  # a mention
    candidates: list[Sense] = field(default_factory=list)

    @staticmethod
    def likeliest(uses: np.ndarray) -> "OneDecision":
        return OneDecision(int(uses.argmax()), float(uses.max()))

    def held_to(self, threshold: float) -> "OneDecision":
        return self if self.confidence >= threshold else replace(self, antecedent=-1)


class Occurrences:
    """`ones` are tokens. Training may name other tokens, to be read as if they were "one"."""

    def __init__(
        self, tokens: Tokens, ones: np.ndarray | None = None, encoder: Encoder | None = None
    ) -> None:
        self.tokens, self._encoder = tokens, encoder
        self.ones = np.flatnonzero(tokens.word_in(lexicon.ONES)) if ones is None else ones

    @cached_property
    def mentions(self) -> Mentions:
        return Mentions(self.tokens)

    @cached_property
    def encoding(self) -> Encoding:
        return encode(self.mentions, self._encoder)

    @cached_property
    def referents(self) -> np.ndarray:
        """By mention: itself, or a pronoun's noun phrase, which a caller fills in if it knows."""
        return np.where(self.mentions.kind == PRONOUN, -1, self.mentions.index)

    def of(self, places: np.ndarray) -> "Occurrences":
        """Only some of the "ones"."""
        part = Occurrences(self.tokens, self.ones[places], self._encoder)
        part.mentions, part.referents = self.mentions, self.referents
        if self._encoder:
            part.encoding = self.encoding
        return part

    def neighbour(self, offset: int) -> np.ndarray:
        """The token so many places from each "one", or -1 beyond its sentence."""
        tokens = self.tokens
        other = np.clip(self.ones + offset, -1, len(tokens.index) - 1)
        return np.where(tokens.sentence[other] == tokens.sentence[self.ones], other, -1)

    @cached_property
    def of_object(self) -> np.ndarray:
        """The head of a following "of" phrase."""
        tokens, after = self.tokens, self.neighbour(1)
        return np.where(tokens.word_in({"of"})[after], tokens.child("pobj")[after], -1)

    @cached_property
    def of_plural(self) -> np.ndarray:
        tokens = self.tokens
        plural = tokens.tag_in(labels.PLURAL) | tokens.word_in(lexicon.PLURAL_OBJECTS)
        return (plural | tokens.tag_in("CD"))[self.of_object]


class Classified(NamedTuple):
    """What the second step reads."""

    occurrences: Occurrences
    uses: np.ndarray  # the first step's probabilities, with a row for each "one"
    association: Association
