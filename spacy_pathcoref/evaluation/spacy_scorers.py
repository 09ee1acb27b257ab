"""The registered scorers that `spacy train` and `spacy evaluate` reach through the components."""

from collections.abc import Iterable

from spacy.training import Example

from ..training.spacy_train import reference_labels
from .one_scores import one_outcomes, summarise_ones
from .pronoun_scores import Scored, pronoun_scores


def _scored(examples: Iterable[Example]) -> Scored:
    return [(text, example.predicted) for text, example in reference_labels(examples)]


def score_pronouns(examples: Iterable[Example]) -> dict[str, float | None]:
    scores = pronoun_scores(_scored(examples))
    scores.pop("n", None)
    return {"referent_f": None, "antecedent_acc": None, **scores}


def _one_scores(examples: Iterable[Example], *names: str) -> dict[str, float | None]:
    scores = summarise_ones(one_outcomes(_scored(examples)))
    return {name: scores.get(name) for name in names}


def score_uses(examples: Iterable[Example]) -> dict[str, float | None]:
    return _one_scores(examples, "one_use_acc", "one_anaphoric_f")


def score_antecedents(examples: Iterable[Example]) -> dict[str, float | None]:
    return _one_scores(examples, "one_end_to_end_f")
