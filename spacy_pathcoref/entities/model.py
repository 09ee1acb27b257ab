"""The entity model: networks that link names, keep strangers apart, and link descriptions."""

import numpy as np

from ..bundles import Bundle
from ..encoding.evidence import Evidence, Heard
from ..models.features import Choices, Features, softmax
from ..models.network import Network
from ..models.vectors import Vectors
from .description_features import description_choices
from .form_features import FormFeatures
from .linking import Caution, Found, Linking, Links, Scores, likely_choices
from .name_features import name_choices
from .names import link_names
from .traits import Traits

TASKS = ("names", "descriptions")
VECTORS = "noun_vectors"
_WORTH_ADDING = 0.05  # from this probability, the encoder's choice is a candidate in any case
_FLOOR = 1e-3
# Those of the network's own features that tell which of the two to trust.
_KEPT_OF_PAIRS = ("distance.tokens", "distance.follows", "syntax.partners")


class EntityModel:
    """An accurate model has a small network for each task, which blends in the encoder's scores."""

    def __init__(self, bundle: Bundle) -> None:
        meta, arrays = bundle.meta, bundle.arrays
        self.vectors = Vectors(arrays, VECTORS)
        self.networks = {task: Network.read(task, meta, arrays) for task in TASKS}
        self.strangers = Network.read("strangers", meta, arrays)
        self.blends = {
            task: Network.read(name, meta, arrays)
            for task in TASKS
            if (name := f"{task}_blend") in meta
        }
        self.caution = {task: Caution(*meta["caution"][task]) for task in TASKS}

    def link(self, traits: Traits, linking: Linking, heard: Heard | None, threshold: float) -> None:
        heard = heard if self.blends else None
        names, descriptions = (self.caution[task].at_least(threshold) for task in TASKS)
        if len(traits.forms.names) > 1:
            of_forms = FormFeatures(traits)
            found = name_choices(traits, of_forms)
            evidence = name_evidence(traits, found, heard) if heard else None
            scores = self._scores("names", found, evidence)
            link_names(traits, linking, found, scores, names, of_forms, self.strangers)
        entity = linking.entities()
        if len((found := find_descriptions(traits, entity, self.vectors, heard)).queries):
            evidence = description_evidence(traits, entity, found, heard) if heard else None
            scores = self._scores("descriptions", found, evidence)
            choices = likely_choices(
                found, softmax(scores[0], found.choices.query_of, scores[1])[0]
            )
            linking.link(map(Links, found.queries.tolist(), choices), descriptions)

    def _scores(self, task: str, found: Found, evidence: Evidence | None) -> Scores:
        scores = self.networks[task].scores(found.choices)
        if evidence is None:
            return scores
        return self.blends[task].scores(blend_choices(found, *scores, evidence))


def find_descriptions(
    traits: Traits, entity: np.ndarray, vectors: Vectors, heard: Heard | None
) -> Found:
    more = heard.likely_antecedents(_WORTH_ADDING) if heard else None
    return description_choices(traits, entity, vectors, more)


def name_evidence(traits: Traits, found: Found, heard: Heard) -> Evidence:
    forms, group = traits.forms, np.full(len(traits.mentions), len(traits.forms))
    group[forms.names] = forms.of_name
    anaphors = traits.mentions.head[found.queries]
    return heard.evidence(anaphors, found.choices.query_of, group[found.candidates], group)


def description_evidence(
    traits: Traits, entity: np.ndarray, found: Found, heard: Heard
) -> Evidence:
    anaphors = traits.mentions.head[found.queries]
    return heard.evidence(anaphors, found.choices.query_of, entity[found.candidates], entity)


def blend_choices(
    found: Found, pair_scores: np.ndarray, option_scores: np.ndarray, evidence: Evidence
) -> Choices:
    """The scores are those of the task's own network."""
    given = found.choices
    shares, options = softmax(pair_scores, given.query_of, option_scores)
    pairs = {"network.link": np.log(shares + _FLOOR), "network.share": shares}
    pairs |= evidence.pair_features() | {name: given.pairs.numbers[name] for name in _KEPT_OF_PAIRS}
    queries = {"network.new": np.log(options + _FLOOR), "network.new_share": options}
    return Choices(
        Features(given.queries.size, queries | evidence.query_features()),
        Features(given.items.size, {}, {"noun.kind": given.items.symbols["noun.kind"]}),
        Features(len(shares), pairs),
        given.query_of,
        given.item_of,
    )
