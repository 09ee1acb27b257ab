"""The `one_classifier` component."""

from spacy.tokens import Token

from ..ones.default import DefaultClassifier
from ..ones.paper import PaperClassifier
from ..ones.scene import OneScene, Reading
from ..records.one_entries import one_entries
from ..records.storage import Entry
from .one_component import OneComponent


class OneClassifier(OneComponent):
    FACTORY = "one_classifier"
    ARCHITECTURES = {model.ARCHITECTURE: model for model in (DefaultClassifier, PaperClassifier)}
    TABLES = ()

    def _entries(self, scene: OneScene) -> list[dict[int, Entry]]:
        uses = self._model.classify(scene)
        return one_entries(scene, uses, list(map(Reading.likeliest, uses)))

    def _effects(self, token: Token) -> dict[str, dict[str, float]]:
        scene, place = self._locate(token)
        return {} if place is None else self._model.explain(scene, place)
