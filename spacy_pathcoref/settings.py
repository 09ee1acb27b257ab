"""Settings from `configs/`, with a user's file laid over them."""

from pathlib import Path
from typing import Any

from spacy.util import Config

from . import locations
from .errors import PathcorefError

Settings = dict[str, dict[str, Any]]


def load_settings(name: str, changes: Path | Settings | None = None) -> Settings:
    settings = {key: dict(section) for key, section in _read(locations.CONFIGS / name).items()}
    for key, section in (_read(changes) if isinstance(changes, Path) else changes or {}).items():
        for option, value in section.items():
            default = settings.get(key, {}).get(option)
            if default is None:
                raise PathcorefError(
                    f"{changes}: unknown setting {key}.{option}. See configs/{name}."
                )
            fits = type(value) is type(default) or (type(value), type(default)) == (int, float)
            if not fits or (type(value) in (int, float) and value < 0):
                raise PathcorefError(
                    f"{changes}: {key}.{option} is {value!r}. Give a value like {default!r}."
                )
            settings[key][option] = value
    return settings


def _read(path: Path) -> Settings:
    try:
        return Config().from_str(path.read_text("utf-8-sig"))
    except Exception as error:  # configparser, confection and the file system share no base
        cause = " ".join(str(error).split())
        raise PathcorefError(f"{path}: cannot read settings ({cause}). Check the file.") from error
