"""The second step: a network weighs each pronoun's contenders, a pronoun at a time."""

from collections.abc import Iterator, Sequence
from math import exp
from typing import NamedTuple

import numpy as np

from ..models.features import Choices, Features
from ..models.network import Network
from .beliefs import BeliefState, Contenders
from .entity_features import LOG_MASS, EntityFeatures, pronoun_context, referent_context


class Blend(NamedTuple):
    """An entity's score weighs the network's against the log of its links' sum. Alone, the
    network confirms its own early guesses all along a chain."""

    network: float
    links: float


class Step(NamedTuple):
    """What the network read for one pronoun."""

    place: int
    contenders: Contenders
    rows: np.ndarray


class EntityRanking:
    """Without a network, an entity's probability is the sum of its links'."""

    def __init__(
        self, state: BeliefState, features: EntityFeatures, network: Network | None, blend: Blend
    ) -> None:
        self.state, self._features, self._network, self._blend = state, features, network, blend
        self._pronouns = pronoun_context(state.discourse)
        self._referents = referent_context(state.discourse)
        self._widths = {name: column.width for name, column in features.columns.items()}
        if network:
            self._row_weights, bias = network.pair_layer(self._widths)
            self._queries = network.encode_features("queries", self._pronouns) + bias
            self._items = network.encode_features("items", self._referents)

    def steps(self) -> Iterator[Step]:
        """Fills the state's beliefs as it goes."""
        for place, pronoun in enumerate(self.state.discourse.pronouns.tolist()):
            contenders = self.state.contenders(place, pronoun)
            step = Step(place, contenders, self._features.rows(place, pronoun, contenders))
            odds = self._odds(step, pronoun in self.state.discourse.remembered)
            self._features.note(pronoun, self.state.settle(pronoun, contenders, odds))
            yield step

    def run(self) -> BeliefState:
        for _ in self.steps():
            pass
        return self.state

    def _odds(self, step: Step, is_given: bool) -> list[float]:
        supports = step.contenders.supports()
        if is_given or not self._network:
            return [support.mass for support in supports]
        summed = step.rows @ self._row_weights
        summed += self._items.take([support.referent for support in supports], axis=0)
        summed += self._queries[step.place]
        return list(map(exp, self.blended(self._network.finish(summed), step).tolist()))

    def blended(self, scores: np.ndarray, step: Step) -> np.ndarray:
        return scores * self._blend.network + step.rows[:, LOG_MASS] * self._blend.links

    def choices(self, steps: Sequence[Step]) -> Choices:
        """The steps as a network reads them, for training and explaining."""
        rows = np.concatenate([step.rows for step in steps])
        columns = np.split(rows, np.cumsum([*self._widths.values()])[:-1], axis=1)
        referents = np.array([s.referent for step in steps for s in step.contenders.supports()])
        return Choices(
            self._pronouns,
            self._referents,
            Features(len(rows), dict(zip(self._widths, columns, strict=True))),
            query_of=np.repeat([step.place for step in steps], [len(step.rows) for step in steps]),
            item_of=referents % self._referents.size,
        )
