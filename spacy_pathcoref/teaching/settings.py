"""The settings of teaching, checked before any work is done."""

from pathlib import Path

from ..errors import PathcorefError
from ..settings import Settings, load_settings

_MAY_BE_ZERO = ("dropout_share", "corrected_links")


def teaching_settings(changes: Path | Settings | None = None, seed: int | None = None) -> Settings:
    settings = load_settings("training.cfg", changes)
    if seed is not None:
        settings["training"]["seed"] = abs(seed)
    for key, value in settings["teaching"].items():
        if value == 0 and key not in _MAY_BE_ZERO:
            raise PathcorefError(f"{changes}: teaching.{key} is 0. Give a larger value.")
    if settings["teaching"]["dropout_share"] > 1:
        raise PathcorefError(f"{changes}: teaching.dropout_share is over 1. Give 0 to 1.")
    return settings
