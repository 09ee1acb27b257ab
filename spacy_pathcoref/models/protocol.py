"""What every model offers its component, whatever its task and its arithmetic."""

from typing import Protocol, TypeVar

from ..bundles import Bundle

Inputs = TypeVar("Inputs", contravariant=True)
Result = TypeVar("Result", covariant=True)

# By choice (a mention, or a use of "one"): what each kind of evidence did to its score.
Effects = dict[int, dict[str, float]]


class Model(Protocol[Inputs, Result]):
    ARCHITECTURE: str  # as a stored model names it

    def __init__(self, bundle: Bundle) -> None: ...

    def predict(self, inputs: Inputs, /, threshold: float = 0.0) -> Result:
        """Of a whole batch. Under the `threshold`, an anaphor gets no antecedent."""

    def explain(self, inputs: Inputs, /, place: int) -> Effects:
        """Of the anaphor that has this place among the batch's."""
