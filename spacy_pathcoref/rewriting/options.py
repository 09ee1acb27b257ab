"""What a caller may ask of resolved text."""

from dataclasses import dataclass
from numbers import Real

from ..errors import PathcorefError

# Under this a replacement is more often false than true.
MIN_CONFIDENCE = 0.5
# An index is not proofread. docs/documents.md has the measurements.
CHUNK_CONFIDENCE = 0.9


@dataclass(frozen=True)
class Options:
    minimal: bool = False
    names: bool = False
    min_confidence: float = MIN_CONFIDENCE
    quotes: bool = True

    def __post_init__(self) -> None:
        if not (isinstance(self.min_confidence, Real) and 0 <= float(self.min_confidence) <= 1):
            raise PathcorefError(
                f"min_confidence is {self.min_confidence!r}. Give a probability from 0 to 1."
            )
