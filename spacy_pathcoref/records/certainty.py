"""How little a reviewer's answer would tell."""

from .views import One, Pronoun


def certainty(record: Pronoun | One) -> float:
    """The probability of the likeliest answer, also where a threshold held that back."""
    return max([record.confidence, *(candidate.probability for candidate in record.candidates)])
