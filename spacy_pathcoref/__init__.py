"""Tells what a pronoun, or the word "one", stands for. docs/api.md describes what is public."""

from contextlib import suppress

from .components.long_texts import resolve_long_text, resolve_texts
from .conversations.conversation import Conversation
from .conversations.turn import Turn
from .errors import PathcorefError
from .extensions.coref import Coref
from .extensions.registration import register_extensions as _register_extensions
from .extensions.rendering import render
from .records.views import Candidate, Chain, One, Pronoun, Quote
from .rewriting import Chunk, Replacement
from .tables.lookup import PathEntry, Tables, load_tables

__all__ = [
    "Candidate",
    "Chain",
    "Chunk",
    "Conversation",
    "Coref",
    "One",
    "PathEntry",
    "PathcorefError",
    "Pronoun",
    "Quote",
    "Replacement",
    "Tables",
    "Turn",
    "load_tables",
    "render",
    "resolve_long_text",
    "resolve_texts",
]

# So that a stored Doc can be read without a pipeline. Adding a component reports a conflict.
with suppress(PathcorefError):
    _register_extensions()
