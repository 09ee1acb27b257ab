"""How the user wants the encoder to run."""

from dataclasses import dataclass

from ...errors import PathcorefError

CPU = "CPUExecutionProvider"


@dataclass(frozen=True)
class EncoderOptions:
    """The fields are config keys of the components."""

    encoder_folder: str | None = None
    provider: str = CPU
    threads: int = 1

    def __post_init__(self) -> None:
        if self.threads < 0:
            raise PathcorefError(f"threads is {self.threads}. Give 1 or more, or 0 for all cores.")
