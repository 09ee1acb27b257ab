"""Resolved text: the edits that put referents in the place of anaphors."""

from .edits import Replacement, apply_replacements
from .options import MIN_CONFIDENCE, Options
from .passage import find_replacements

__all__ = ["MIN_CONFIDENCE", "Options", "Replacement", "apply_replacements", "find_replacements"]
