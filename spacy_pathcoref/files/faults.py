"""A fault whose advice depends on what the file is for."""

from ..errors import PathcorefError


class ShapeError(PathcorefError):
    """A row is no object, or lacks the wanted field. The advice is for a file of texts."""

    def __init__(self, fault: str, advice: str) -> None:
        super().__init__(fault, advice)
        self.fault, self.advice = fault, advice

    def __str__(self) -> str:
        return f"{self.fault} {self.advice}"
