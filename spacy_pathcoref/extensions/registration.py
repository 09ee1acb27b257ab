"""Registers `Doc._.coref`, `Token._.coref` and the stored `Token._.coref_data`."""

from typing import Any

from spacy.tokens import Doc, Token

from ..doc_data import EXTENSION
from ..errors import PathcorefError
from ..records.views import record_of
from .coref import Coref

_EXTENSIONS: list[tuple[Any, str, Any]] = [
    (Doc, "coref", Coref),
    (Token, "coref", record_of),
    (Token, EXTENSION, None),
    # Always None. Without it, `to_json(underscore=["coref_data"])` fails on a Doc with no anaphor.
    (Doc, EXTENSION, None),
]


def register_extensions() -> None:
    """Registers all of them, or none if another package owns one."""
    for owner, name, getter in _EXTENSIONS:
        existing = owner.get_extension(name)
        # `Doc.from_json` registers a plain `coref_data` by itself, and that is ours too.
        if existing is not None and existing[2] is not getter:
            module = getattr(existing[2] or existing[1], "__module__", None)
            raise PathcorefError(
                f"{f'The module {module}' if module else 'Another package'} already owns "
                f"{owner.__name__}._.{name}, and spacy-pathcoref will not overwrite it. Use the "
                f'two in separate processes, or call {owner.__name__}.remove_extension("{name}").'
            )
    for owner, name, getter in _EXTENSIONS:
        if not owner.has_extension(name):
            owner.set_extension(name, **({"getter": getter} if getter else {"default": None}))
