"""Resolved text: the edits that put referents in the place of anaphors."""

from .chunks import Chunk, make_chunk, sentence_groups
from .edits import Replacement, apply_replacements
from .options import MIN_CONFIDENCE, Options
from .passage import find_replacements

__all__ = [
    "MIN_CONFIDENCE",
    "Chunk",
    "Options",
    "Replacement",
    "apply_replacements",
    "find_replacements",
    "make_chunk",
    "sentence_groups",
]
