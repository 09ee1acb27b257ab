"""The three networks that learn, and how each reads lessons and labels."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar

import numpy as np
from spacy.tokens import Doc

from ..bundles import Bundle
from ..components.sources import load_model
from ..corpora.labels import LabelledText
from ..errors import PathcorefError
from ..models.features import Choices
from ..models.vectors import Vectors
from ..ones import features
from ..ones.default import DefaultClassifier, DefaultResolver
from ..ones.occurrences import USES, Occurrences
from ..pronouns.default import DefaultModel
from ..pronouns.discourse import Discourse
from ..pronouns.link_features import LinkFeatures
from ..pronouns.link_scores import MISSING
from ..settings import Settings
from ..syntax.hashing import find
from ..syntax.tokens import Tokens
from ..tables.lookup import TableLookup, load_bundle
from ..training.dataset import Labelled
from ..training.default_pronouns import labelled_links
from ..training.examples import Parsed, in_batches
from ..training.ones import OneGold, antecedent_examples, use_examples
from ..training.pronoun_links import prepare
from .lessons import Lesson, mention_keys


class Student:
    ARCHITECTURE: ClassVar[str]
    NETWORK: ClassVar[str]  # its name in the stored model
    SECTION: ClassVar[str]  # its settings
    # Fields of a shard's index: what it is asked about, and what it needs enough of.
    QUERIES: ClassVar[str]
    ANAPHORS: ClassVar[str]
    CALLED: ClassVar[str]  # those anaphors, in a report

    def __init__(self, base: Bundle, tables: TableLookup, settings: Settings) -> None:
        self.base, self.tables, self.settings = base, tables, settings
        self.vectors = Vectors(base.arrays)

    def count_labels(self, text: LabelledText) -> int:
        return len(text.ones)

    def from_lesson(
        self, docs: Sequence[Doc], lesson: Lesson, random: np.random.Generator
    ) -> Labelled:
        raise NotImplementedError

    def from_labels(self, examples: Sequence[Parsed], skipped: list[str]) -> Iterator[Labelled]:
        raise NotImplementedError


class LinkStudent(Student):
    ARCHITECTURE, NETWORK, SECTION = DefaultModel.ARCHITECTURE, "links", "link_network"
    QUERIES = ANAPHORS = CALLED = "pronouns"

    def count_labels(self, text: LabelledText) -> int:
        return len(text.pronouns) + len(text.choices)

    def from_lesson(
        self, docs: Sequence[Doc], lesson: Lesson, random: np.random.Generator
    ) -> Labelled:
        tokens, share = Tokens(docs), self.settings["pronouns"]["without_entities"]
        tokens.forget_entities(random.random(len(docs)) < share)
        discourse = Discourse(tokens, self.tables)
        found = LinkFeatures(discourse, self.vectors)(discourse.pronouns)
        anaphors = tokens.char_start[discourse.mentions.head[found.pronouns]]
        candidates = mention_keys(discourse.mentions)[found.candidates]
        corrected = self.settings["teaching"]["corrected_links"]
        answers = lesson.corrected_links if corrected else lesson.links
        return answers.laid_over(found.choices, anaphors, candidates, MISSING)

    def from_labels(self, examples: Sequence[Parsed], skipped: list[str]) -> Iterator[Labelled]:
        return labelled_links(prepare(examples, self.tables, self.settings, skipped), self.vectors)


class UseStudent(Student):
    ARCHITECTURE, NETWORK, SECTION = DefaultClassifier.ARCHITECTURE, "uses", "use_network"
    QUERIES, ANAPHORS, CALLED = "ones", "ones", 'uses of "one"'

    def from_lesson(
        self, docs: Sequence[Doc], lesson: Lesson, random: np.random.Generator
    ) -> Labelled:
        ones = Occurrences(Tokens(docs))
        choices = Choices.of_options(features.use_features(ones, self.vectors))
        anaphors, rest = ones.tokens.char_start[ones.ones], USES.index("unclassifiable")
        return lesson.uses.laid_over(choices, anaphors, choices.item_of, rest)

    def from_labels(self, examples: Sequence[Parsed], skipped: list[str]) -> Iterator[Labelled]:
        return (use_examples(gold, self.vectors) for gold in _aligned(examples, skipped))


class SenseStudent(Student):
    ARCHITECTURE, NETWORK = DefaultResolver.ARCHITECTURE, "antecedents"
    SECTION = "antecedent_network"
    QUERIES, ANAPHORS, CALLED = "ones", "one_anaphors", "one-anaphors"

    def from_lesson(
        self, docs: Sequence[Doc], lesson: Lesson, random: np.random.Generator
    ) -> Labelled:
        ones = Occurrences(Tokens(docs))
        keys = mention_keys(ones.mentions)
        # With the teacher's referents, a pronoun among the candidates means the same to both.
        pronouns, nouns = (find(keys, column) for column in lesson.referents.T)
        ones.referents[pronouns[pronouns >= 0]] = nouns[pronouns >= 0]
        choices, found = features.antecedent_choices(ones, self.vectors, self.tables.association)
        anaphors = ones.tokens.char_start[ones.ones]
        return lesson.senses.laid_over(choices, anaphors, keys[found], features.MISSING)

    def from_labels(self, examples: Sequence[Parsed], skipped: list[str]) -> Iterator[Labelled]:
        seed = self.settings["training"]["seed"]
        return antecedent_examples(_aligned(examples, skipped), self.vectors, self.tables, seed)


def _aligned(examples: Sequence[Parsed], skipped: list[str]) -> Iterator[OneGold]:
    golds = (OneGold.align(batch, skipped) for batch in in_batches(examples))
    return (gold for gold in golds if len(gold.uses))


_STUDENTS = {
    "pronoun_resolver": LinkStudent,
    "one_classifier": UseStudent,
    "one_anaphor_resolver": SenseStudent,
}


def load_students(base: str, tables: Path | None, settings: Settings) -> dict[str, Student]:
    """By component."""
    lookup, students = TableLookup(load_bundle(tables)), {}
    for component, kind in _STUDENTS.items():
        model = load_model(base, component)
        if model.meta.get("architecture") != kind.ARCHITECTURE:
            raise PathcorefError(
                f"The model {base!r} cannot be taught: the architecture of its {component} is "
                f"{model.meta.get('architecture')!r}. Give --base a default model."
            )
        students[component] = kind(model, lookup, settings)
    return students
