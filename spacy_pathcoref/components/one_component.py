"""What the two components for "one" share."""

from collections.abc import Sequence

import numpy as np
from spacy.attrs import LOWER
from spacy.strings import get_string_id
from spacy.tokens import Doc, Token

from ..annotations import storage
from ..annotations.one_entries import PARTS
from ..ones.scene import OneScene
from ..syntax.tokens import Tokens
from .base import Component

_ONE, _ONES = np.uint64(get_string_id("one")), np.uint64(get_string_id("ones"))


def _has_one(doc: Doc) -> bool:
    words = doc.to_array(LOWER)
    return _ONE in words or _ONES in words


class OneComponent(Component):
    def _entries(self, scene: OneScene) -> list[dict[int, storage.Entry]]:
        raise NotImplementedError

    def _annotate(self, docs: Sequence[Doc]) -> None:
        _ = self._model  # a bad setting is reported whatever the text
        if chosen := list(filter(_has_one, docs)):
            for doc, entries in zip(chosen, self._entries(OneScene(Tokens(chosen))), strict=True):
                storage.write(doc, PARTS, entries)

    def _locate(self, token: Token) -> tuple[OneScene, int | None]:
        scene = OneScene(Tokens([token.doc]))
        places = np.flatnonzero(scene.ones == scene.tokens.at(0, token.idx)).tolist()
        return scene, next(iter(places), None)
