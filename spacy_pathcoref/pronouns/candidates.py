"""The mentions that the default model weighs for a pronoun: few, however long the text."""

from functools import cached_property

import numpy as np

from ..syntax import labels, lexicon
from ..syntax.mentions import NAME, PRONOUN
from ..syntax.tokens import expand_ranges
from .scene import Scene

_NEAREST = 5  # nouns of any gender, because gender is evidence and no veto
_FITTING = 13
_PRONOUNS = 4
_PROMINENT = 5
_FOLLOWING = 4
_FARTHEST = 3000  # tokens


class CandidateFinder:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    @cached_property
    def fits(self) -> np.ndarray:
        """Shape (4, mentions): the nouns that a pronoun of each class might stand for."""
        scene, mentions = self.scene, self.scene.mentions
        tokens, head = scene.tokens, mentions.head
        gender = np.maximum(scene.gender, scene.entity_gender)
        human = gender[:, :2].sum(axis=1)
        name = mentions.kind == NAME
        single = ~mentions.plural | name
        person = single & ((human > 0.15) | tokens.entity_in("PERSON")[head])
        agent = tokens.dep_in(labels.SUBJECT)[head]
        they = (
            mentions.plural | (gender[:, lexicon.PLUR] > 0.2) | (~name & person) | (agent & ~person)
        )
        fits = np.stack([person, person, single & (gender[:, lexicon.NEUT] > 0.08), they])
        return fits & (mentions.kind != PRONOUN) & ~tokens.entity_in("DATE TIME")[head]

    @cached_property
    def _pools(self) -> list[list[tuple[np.ndarray, int, int]]]:
        """By class: sets of mentions, and how many to take from each before and after."""
        scene, mentions = self.scene, self.scene.mentions
        tokens, head = scene.tokens, mentions.head
        nouns = np.flatnonzero(mentions.kind != PRONOUN)
        subject = tokens.dep_in(labels.SUBJECT)[head]
        pools = []
        for group, fits in enumerate(self.fits):
            salient = subject | ((mentions.kind == NAME) & (group <= lexicon.FEM))
            prominent = fits & salient & (scene.entity_gender[:, group] > 0.35)
            pools.append(
                [
                    (nouns, _NEAREST, 0),
                    (np.flatnonzero(fits), _FITTING, 0),
                    (np.flatnonzero(mentions.group == group), _PRONOUNS, 0),
                    (np.flatnonzero(prominent), _PROMINENT, 0),
                    (np.flatnonzero(fits & (subject | tokens.dep_in("poss")[head])), 0, _FOLLOWING),
                ]
            )
        return pools

    @cached_property
    def _weather(self) -> np.ndarray:
        """By mention: the "it" of "it is raining", which is too rare in labelled text to learn."""
        tokens, mentions = self.scene.tokens, self.scene.mentions
        verb = tokens.clause[mentions.head]
        rains = tokens.lemma_in(lexicon.WEATHER_VERBS)[verb] & (tokens.child("dobj prt")[verb] < 0)
        return rains & (mentions.group == lexicon.NEUT) & tokens.dep_in("nsubj")[mentions.head]

    def __call__(self, pronouns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's place in `pronouns`, ascending, and its candidate, in text order."""
        mentions = self.scene.mentions
        groups = mentions.group[pronouns]
        found = [np.zeros(0, dtype=np.int64)]
        for group in np.unique(groups).tolist():
            places = np.flatnonzero(groups == group)
            for pool, before, after in self._pools[group]:
                at = pool.searchsorted(pronouns[places])
                which, row = expand_ranges(
                    np.maximum(at - before, 0), np.minimum(at + after, len(pool))
                )
                found.append(places[which] * len(mentions) + pool[row])
        place, candidate = np.divmod(np.unique(np.concatenate(found)), max(len(mentions), 1))
        pronoun = pronouns[place]
        keep = np.where(
            candidate < pronoun,
            (mentions.doc[candidate] == mentions.doc[pronoun])
            & (mentions.head[pronoun] - mentions.head[candidate] < _FARTHEST),
            mentions.sentence[candidate] == mentions.sentence[pronoun],
        )
        keep &= self.scene.allows(pronoun, candidate) & ~self._weather[pronoun]
        return place[keep], candidate[keep]
