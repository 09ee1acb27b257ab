"""What a caller may ask of resolved text."""

from dataclasses import dataclass
from numbers import Real

from ..errors import PathcorefError
from ..records.views import One, Pronoun
from ..syntax import lexicon

# Under this a replacement is more often false than true.
MIN_CONFIDENCE = 0.5
# An index is not proofread. docs/results.md has the measurements.
_SURE_OF_PERSON = 0.9
# In manuals, an "it" often means something unnamed, and the models are too sure of a noun.
_SURE_OF_THING = 0.95


@dataclass(frozen=True)
class Options:
    minimal: bool = False
    names: bool = False
    min_confidence: float | None = MIN_CONFIDENCE  # None for what is sure enough for an index
    quotes: bool = True
    speakers: bool = False

    def __post_init__(self) -> None:
        given = self.min_confidence
        if given is not None and not (isinstance(given, Real) and 0 <= float(given) <= 1):
            raise PathcorefError(f"min_confidence is {given!r}. Give a probability from 0 to 1.")

    def is_sure_of(self, record: Pronoun | One) -> bool:
        return record.confidence >= self.least_for(record)

    def least_for(self, record: Pronoun | One) -> float:
        return self.least(lexicon.GROUP_OF.get(record.token.lower_) in (lexicon.MASC, lexicon.FEM))

    def least(self, is_person: bool) -> float:
        """The confidence that an edit needs."""
        if self.min_confidence is not None:
            return self.min_confidence
        return _SURE_OF_PERSON if is_person else _SURE_OF_THING
