"""Arrays that several of the default model's features read, computed once for a batch."""

from functools import cached_property

import numpy as np

from ..models.vectors import Vectors
from ..syntax import labels
from ..syntax.mentions import PRONOUN
from ..syntax.tokens import running_count
from .scene import Scene


class Cues:
    def __init__(self, scene: Scene, vectors: Vectors) -> None:
        self.scene, self.vectors = scene, vectors
        self.tokens, self.mentions = scene.tokens, scene.mentions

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
    def children(self) -> dict[str, np.ndarray]:
        names = (
            "acomp attr oprd",
            "ccomp xcomp advcl",
            "relcl acl",
            "mark aux",
            "dobj",
            "prep agent",
            "appos",
            "conj",
        )
        return {
            name.split()[0]: self.tokens.child(name, last=name.startswith("ccomp"))
            for name in names
        }

    @cached_property
    def counts(self) -> dict[str, np.ndarray]:
        tokens, mentions = self.tokens, self.mentions
        agrees = (self.scene.entity_gender.T > 0.4) & (mentions.kind != PRONOUN)
        subject = self.subject[mentions.head]
        pronouns = mentions.group == np.arange(4)[:, None]
        single_person = (self.scene.entity_gender[:, :2].sum(axis=1) > 0.5) & ~mentions.plural
        return {
            "agreeing": np.stack(list(map(running_count, agrees))),
            "agreeing_subjects": np.stack(list(map(running_count, agrees & subject))),
            "pronouns": np.stack(list(map(running_count, pronouns))),
            "subjects": running_count(subject),
            "persons": running_count(single_person),
            "commas": running_count(tokens.tag_in(", :")),
            "brackets": np.cumsum(tokens.tag_in("-LRB-")) - np.cumsum(tokens.tag_in("-RRB-")),
        }
