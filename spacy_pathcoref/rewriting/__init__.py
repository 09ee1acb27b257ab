"""Resolved text: the edits that put referents in the place of anaphors."""

from .edits import Replacement, apply_replacements
from .passage import find_replacements

__all__ = ["Replacement", "apply_replacements", "find_replacements"]
