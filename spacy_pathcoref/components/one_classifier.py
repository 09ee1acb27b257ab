"""The `one_classifier` component."""

import numpy as np
from spacy.tokens import Token

from ..models.protocol import Model
from ..ones.accurate import AccurateClassifier
from ..ones.default import DefaultClassifier
from ..ones.occurrences import USES, Occurrences, OneDecision
from ..ones.paper import PaperClassifier
from ..records.one_entries import one_entries
from ..records.storage import Entry
from .one_component import OneComponent


class OneClassifier(OneComponent):
    FACTORY = "one_classifier"
    ARCHITECTURES = {
        model.ARCHITECTURE: model
        for model in (DefaultClassifier, AccurateClassifier, PaperClassifier)
    }
    TABLES = ()
    _model: Model[Occurrences, np.ndarray]

    def _entries(self, occurrences: Occurrences) -> list[dict[int, Entry]]:
        uses = self._model.predict(occurrences)
        for place, answer in self._remembered(occurrences).items():
            uses[place] = np.eye(len(USES))[answer.choice]
        return one_entries(occurrences, uses, list(map(OneDecision.likeliest, uses)))

    def _effects(self, token: Token) -> dict[str, dict[str, float]]:
        occurrences, place = self._locate(token)
        effects = {} if place is None else self._model.explain(occurrences, place)
        return {USES[use]: found for use, found in effects.items()}
