"""The settings of teaching, checked before any work is done."""

from pathlib import Path

from ..errors import PathcorefError
from ..settings import Settings, load_settings


def teaching_settings(changes: Path | Settings | None = None, seed: int | None = None) -> Settings:
    settings = load_settings("training.cfg", changes)
    if seed is not None:
        settings["training"]["seed"] = abs(seed)
    for key, value in settings["teaching"].items():
        if value == 0:
            raise PathcorefError(f"{changes}: teaching.{key} is 0. Give a larger value.")
    return settings
