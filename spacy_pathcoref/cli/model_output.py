"""The output folder of the commands that make a model."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path

from ..bundles import Bundle
from ..errors import PathcorefError

UNFINISHED = "unfinished-training"  # the subfolder where finished components wait for the rest


def refuse_file(output: Path) -> None:
    if output.is_file():
        raise PathcorefError(f"{output} is a file. Give --output a folder.")


def finish_model(models: Mapping[str, Bundle], output: Path, tables: Path | None) -> None:
    """Put the components in their places, and say how to load them."""
    for name, model in models.items():
        model.to_disk(output / name)
    shutil.rmtree(output / UNFINISHED, ignore_errors=True)
    # In full, because a folder called "default" or "paper" would name a shipped model.
    folders = {"model": output, "tables": tables}
    config = {key: str(folder.absolute()) for key, folder in folders.items() if folder}
    print(f"Load the result with config={json.dumps(config, ensure_ascii=False)}.")
