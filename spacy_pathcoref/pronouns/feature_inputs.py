"""Arrays that several of the link features read, computed once for a batch."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..entities.personhood import LIKELY_HUMAN
from ..models.vectors import Vectors
from ..syntax import labels, lexicon
from ..syntax.mentions import PRONOUN
from ..syntax.tokens import running_count
from .discourse import Discourse

_AGREES = 0.4  # a noun with so much of a gender is a rival for its pronouns


class Children(NamedTuple):
    """By token: its child of each kind, or -1."""

    predicate: np.ndarray
    complement: np.ndarray
    relative: np.ndarray
    marker: np.ndarray
    object: np.ndarray
    preposition: np.ndarray
    apposition: np.ndarray
    conjunct: np.ndarray


class RunningCounts(NamedTuple):
    """How many there are before each mention; the first three have a row for each gender."""

    agreeing: np.ndarray
    agreeing_subjects: np.ndarray
    pronouns: np.ndarray
    subjects: np.ndarray
    persons: np.ndarray
    commas: np.ndarray  # before each token
    brackets: np.ndarray  # open at each token


class FeatureInputs:
    def __init__(self, discourse: Discourse, vectors: Vectors) -> None:
        self.discourse, self.vectors = discourse, vectors
        self.tokens, self.mentions = discourse.tokens, discourse.mentions
        self.entities = discourse.entities

    @cached_property
    def subject(self) -> np.ndarray:
        return self.tokens.dep_in(labels.SUBJECT)

    @cached_property
    def root(self) -> np.ndarray:
        """By sentence, with a blank last row."""
        roots = np.flatnonzero(self.tokens.head < 0)
        by_sentence = np.full(self.tokens.sentence[-1] + 1, -1)
        by_sentence[self.tokens.sentence[roots]] = roots
        return by_sentence

    @cached_property
    def children(self) -> Children:
        child = self.tokens.child
        return Children(
            predicate=child("acomp attr oprd"),
            complement=child("ccomp xcomp advcl", last=True),
            relative=child("relcl acl"),
            marker=child("mark aux"),
            object=child("dobj"),
            preposition=child("prep agent"),
            apposition=child("appos"),
            conjunct=child("conj"),
        )

    @cached_property
    def counts(self) -> RunningCounts:
        tokens, mentions = self.tokens, self.mentions
        agrees = (self.entities.gender.T > _AGREES) & (mentions.kind != PRONOUN)
        subject = self.subject[mentions.head]
        pronouns = mentions.group == np.arange(len(lexicon.GENDERS))[:, None]
        return RunningCounts(
            agreeing=np.stack(list(map(running_count, agrees))),
            agreeing_subjects=np.stack(list(map(running_count, agrees & subject))),
            pronouns=np.stack(list(map(running_count, pronouns))),
            subjects=running_count(subject),
            persons=running_count((self.entities.human > LIKELY_HUMAN) & ~mentions.plural),
            commas=running_count(tokens.tag_in(", :")),
            brackets=np.cumsum(tokens.tag_in("-LRB-")) - np.cumsum(tokens.tag_in("-RRB-")),
        )
