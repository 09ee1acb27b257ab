"""Labelled pronouns as examples for a link network."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..models.encoder.runtime import Encoder
from ..pronouns.discourse import Discourse
from ..pronouns.link_features import LinkChoices
from ..pronouns.reading import Reading
from ..settings import Settings
from ..syntax.tokens import Tokens
from ..tables.lookup import TableLookup
from .alignment import Gold
from .dataset import RIGHT, WRONG, Labelled
from .examples import Parsed, in_batches


class Batch(NamedTuple):
    gold: Gold
    weights: np.ndarray  # by pronoun; 0 if it has no label
    groups: np.ndarray  # by pronoun: the number of its text

    @property
    def discourse(self) -> Discourse:
        return self.gold.discourse


def prepare(
    examples: Sequence[Parsed],
    tables: TableLookup,
    settings: Settings,
    skipped: list[str],
    encoder: Encoder | None = None,
    reading: Reading | None = None,
) -> Iterator[Batch]:
    """Some texts lose their named entities, so that the model can do without."""
    random = np.random.default_rng(settings["training"]["seed"])
    numbers: dict[tuple[str, str], int] = {}  # a text's copies share its number
    for chunk in in_batches(examples):
        texts = [(example.labels.id, example.labels.place) for example in chunk]
        groups = np.array([numbers.setdefault(text, len(numbers)) for text in texts])
        tokens = Tokens([example.doc for example in chunk])
        tokens.forget_entities(random.random(len(chunk)) < settings["pronouns"]["without_entities"])
        discourse = Discourse(tokens, tables, reading, encoder)
        if len(discourse.pronouns):
            gold = Gold(discourse, [example.labels for example in chunk], skipped)
            doc = discourse.mentions.doc[discourse.pronouns]
            weights = np.array([example.weight for example in chunk])[doc]
            yield Batch(gold, weights * gold.labelled[discourse.pronouns], groups[doc])


def count_labels(batches: Sequence[Batch]) -> int:
    return sum(int(np.count_nonzero(batch.weights)) for batch in batches)


def link_examples(batch: Batch, found: LinkChoices) -> Labelled:
    gold, discourse = batch.gold, batch.discourse
    query_of, n_queries = found.choices.query_of, len(found.pronouns)
    labels = gold.of_pairs(found.pronouns[query_of], found.candidates)
    # After "Ann is a surgeon", some corpora let "she" link to the predicate. Users want Ann.
    predicate = discourse.tokens.dep_in("attr oprd")[discourse.mentions.head[found.candidates]]
    has_other = np.bincount(query_of, (labels == RIGHT) & ~predicate, n_queries) > 0
    labels[(labels == RIGHT) & predicate & has_other[query_of]] = WRONG
    has_right = np.bincount(query_of, labels == RIGHT, n_queries) > 0
    unsure = ~has_right & gold.among_names[found.pronouns]
    options = gold.of_options(found.pronouns, has_right)
    return Labelled(found.choices, labels, options, batch.weights * ~unsure, batch.groups)
