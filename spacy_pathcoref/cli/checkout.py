"""The experiments, which a checkout has and an installed package lacks."""

import sys
from argparse import ArgumentTypeError
from importlib import import_module
from pathlib import Path
from types import ModuleType

from ..errors import PathcorefError

_MARKS = ("spacy_pathcoref/__init__.py", "experiments/workbench.py", "project.yml")


def _find_checkout() -> Path | None:
    """The one that this package runs from, or else the current folder."""
    folders = (Path(__file__).parents[2], Path.cwd())
    return next((f for f in folders if all((f / mark).is_file() for mark in _MARKS)), None)


def import_experiments(module: str = "") -> ModuleType:
    if (checkout := _find_checkout()) is None:
        raise PathcorefError(
            "--experiment needs a checkout of spacy-pathcoref. Clone it, and run this there."
        )
    # First, because "experiments" is a common name for a user's own package.
    if sys.path[0] != str(checkout):
        sys.path.insert(0, str(checkout))
    return import_module(f"experiments.{module}" if module else "experiments")


def experiment_name(name: str) -> str:
    """For argparse. Outside a checkout any name passes, so that the checkout is asked for."""
    if _find_checkout() and name not in (names := import_experiments().NAMES):
        raise ArgumentTypeError(f"got {name!r}. Give some of {', '.join(names)}.")
    return name
