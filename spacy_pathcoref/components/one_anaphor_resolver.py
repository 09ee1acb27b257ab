"""The `one_anaphor_resolver` component."""

import numpy as np
from spacy.tokens import Token

from ..errors import PathcorefError
from ..ones.default import DefaultResolver
from ..ones.paper import PaperResolver
from ..ones.scene import OneScene, Reading
from ..records.one_entries import one_entries, read_referents, stored_uses
from ..records.storage import Entry
from .one_component import OneComponent


class OneAnaphorResolver(OneComponent):
    FACTORY = "one_anaphor_resolver"
    ARCHITECTURES = {model.ARCHITECTURE: model for model in (DefaultResolver, PaperResolver)}
    TABLES = ("triples.", "slots.", "nodes.", "linked_")

    def _read(self, scene: OneScene) -> tuple[np.ndarray, list[Reading]]:
        uses = stored_uses(scene)
        if uses is None:
            raise PathcorefError(
                f'{self.name} got a "one" that has no use yet. Add one_classifier before it: '
                f'nlp.add_pipe("one_classifier", before="{self.name}").'
            )
        read_referents(scene)
        readings = self._model.resolve(scene, uses, self._evidence.association)
        for reading in readings:
            del reading.candidates[self.top_n :]
            if reading.confidence < self.threshold:
                reading.antecedent = -1
        return uses, readings

    def _entries(self, scene: OneScene) -> list[dict[int, Entry]]:
        return one_entries(scene, *self._read(scene), self._evidence.association)

    def _effects(self, token: Token) -> dict[str, dict[str, float]]:
        scene, place = self._locate(token)
        if place is None:
            return {}
        senses = self._read(scene)[1][place].candidates
        effects = self._model.explain(scene, place, self._evidence.association)
        return {self._name_link(scene.mentions, sense.via): effects[sense.via] for sense in senses}
