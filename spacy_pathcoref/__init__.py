"""Tells what a pronoun, or the word "one", stands for. docs/api.md describes what is public."""

from contextlib import suppress

from .annotations.extensions import register_extensions as _register_extensions
from .annotations.page import render
from .annotations.records import Candidate, Chain, One, Pronoun
from .annotations.results import Coref
from .annotations.rewriting import Replacement
from .components.long_texts import resolve_long_text
from .errors import PathcorefError
from .tables.lookup import PathEntry, Tables, load_tables

__all__ = [
    "Candidate",
    "Chain",
    "Coref",
    "One",
    "PathEntry",
    "PathcorefError",
    "Pronoun",
    "Replacement",
    "Tables",
    "load_tables",
    "render",
    "resolve_long_text",
]

# So that a stored Doc can be read without a pipeline. Adding a component reports a conflict.
with suppress(PathcorefError):
    _register_extensions()
