"""The `one_anaphor_resolver` component."""

from spacy.tokens import Token

from ..errors import PathcorefError
from ..models.protocol import Model
from ..ones.accurate import AccurateResolver
from ..ones.default import DefaultResolver
from ..ones.occurrences import Classified, Occurrences, OneDecision, Sense
from ..ones.paper import PaperResolver
from ..records.one_entries import one_entries, read_referents, stored_uses
from ..records.storage import Entry
from .one_component import OneComponent


class OneAnaphorResolver(OneComponent):
    FACTORY = "one_anaphor_resolver"
    ARCHITECTURES = {
        model.ARCHITECTURE: model for model in (DefaultResolver, AccurateResolver, PaperResolver)
    }
    TABLES = ("triples.", "slots.", "nodes.", "linked_")
    _model: Model[Classified, list[OneDecision]]

    def _classified(self, occurrences: Occurrences) -> Classified:
        uses = stored_uses(occurrences)
        if uses is None:
            raise PathcorefError(
                f'{self.name} got a "one" that has no use yet. Add one_classifier before it: '
                f'nlp.add_pipe("one_classifier", before="{self.name}").'
            )
        read_referents(occurrences)
        return Classified(occurrences, uses, self._tables.association)

    def _decide(self, classified: Classified) -> list[OneDecision]:
        decisions = self._model.predict(classified, self.threshold)
        for place, (use, mention) in self._remembered(classified.occurrences).items():
            senses = [Sense(mention, mention, 1.0)] if mention >= 0 else []
            decisions[place] = OneDecision(use, 1.0, mention, senses)
        for decision in decisions:
            del decision.candidates[self.top_n :]
        return decisions

    def _entries(self, occurrences: Occurrences) -> list[dict[int, Entry]]:
        classified = self._classified(occurrences)
        decisions = self._decide(classified)
        return one_entries(occurrences, classified.uses, decisions, classified.association)

    def _effects(self, token: Token) -> dict[str, dict[str, float]]:
        occurrences, place = self._locate(token)
        if place is None:
            return {}
        classified = self._classified(occurrences)
        effects = self._model.explain(classified, place)
        return {
            self._name_link(occurrences.mentions, sense.via): effects.get(sense.via, {})
            for sense in self._decide(classified)[place].candidates
        }
