"""The mentions that the default model weighs for a pronoun: few, however long the text."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..entities.personhood import POSSIBLY_HUMAN, human_share
from ..models.features import nearest_in
from ..syntax import lexicon
from ..syntax.mentions import NAME, PRONOUN
from .discourse import Discourse

_NEAREST = 5  # nouns of any gender, because gender is evidence and no veto
_FITTING = 13
_PRONOUNS = 4
_PROMINENT = 5
_FOLLOWING = 4
_FARTHEST = 3000  # tokens
_POSSIBLY_PLURAL, _POSSIBLY_NEUTER, _AGREES_IF_PROMINENT = 0.2, 0.08, 0.35


class _Pool(NamedTuple):
    """Mentions, and how many of them to take on each side of a pronoun."""

    mentions: np.ndarray
    before: int = 0
    after: int = 0


class CandidateFinder:
    def __init__(self, discourse: Discourse) -> None:
        self.discourse = discourse

    @cached_property
    def fits(self) -> np.ndarray:
        """Shape (4, mentions): the nouns that a pronoun of each class might stand for."""
        discourse, mentions = self.discourse, self.discourse.mentions
        tokens, head = discourse.tokens, mentions.head
        gender = np.maximum(discourse.entities.own.gender, discourse.entities.gender)
        name = mentions.kind == NAME
        single = ~mentions.plural | name
        person = single & (
            (human_share(gender) > POSSIBLY_HUMAN) | tokens.entity_in("PERSON")[head]
        )
        agent = discourse.traits.subject
        they = (
            mentions.plural
            | (gender[:, lexicon.PLUR] > _POSSIBLY_PLURAL)
            | (~name & person)
            | (agent & ~person)
        )
        fits = np.stack(
            [person, person, single & (gender[:, lexicon.NEUT] > _POSSIBLY_NEUTER), they]
        )
        return fits & (mentions.kind != PRONOUN) & ~tokens.entity_in("DATE TIME")[head]

    @cached_property
    def _pools(self) -> list[list[_Pool]]:
        """By the pronoun's gender."""
        discourse, mentions = self.discourse, self.discourse.mentions
        tokens, head = discourse.tokens, mentions.head
        nouns = np.flatnonzero(mentions.kind != PRONOUN)
        subject = discourse.traits.subject
        pools = []
        for group, fits in enumerate(self.fits):
            salient = subject | ((mentions.kind == NAME) & (group <= lexicon.FEM))
            prominent = (
                fits & salient & (discourse.entities.gender[:, group] > _AGREES_IF_PROMINENT)
            )
            may_follow = fits & (subject | tokens.dep_in("poss")[head])
            pools.append(
                [
                    _Pool(nouns, before=_NEAREST),
                    _Pool(np.flatnonzero(fits), before=_FITTING),
                    _Pool(np.flatnonzero(mentions.group == group), before=_PRONOUNS),
                    _Pool(np.flatnonzero(prominent), before=_PROMINENT),
                    _Pool(np.flatnonzero(may_follow), after=_FOLLOWING),
                ]
            )
        return pools

    @cached_property
    def _weather(self) -> np.ndarray:
        """By mention: the "it" of "it is raining", which is too rare in labelled text to learn."""
        tokens, mentions = self.discourse.tokens, self.discourse.mentions
        verb = tokens.clause[mentions.head]
        rains = tokens.lemma_in(lexicon.WEATHER_VERBS)[verb] & (tokens.child("dobj prt")[verb] < 0)
        return rains & (mentions.group == lexicon.NEUT) & tokens.dep_in("nsubj")[mentions.head]

    def more(self, pronouns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pairs that another source adds to those of the pools."""
        return pronouns[:0], pronouns[:0]

    def __call__(self, pronouns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's place in `pronouns`, ascending, and its candidate, in text order."""
        mentions = self.discourse.mentions
        groups = mentions.group[pronouns]
        place, candidate = self.more(pronouns)
        found = [place * len(mentions) + candidate]
        for group in np.unique(groups).tolist():
            places = np.flatnonzero(groups == group)
            for pool, before, after in self._pools[group]:
                which, near = nearest_in(pool, pool.searchsorted(pronouns[places]), before, after)
                found.append(places[which] * len(mentions) + near)
        place, candidate = np.divmod(np.unique(np.concatenate(found)), max(len(mentions), 1))
        pronoun = pronouns[place]
        keep = np.where(
            candidate < pronoun,
            (mentions.doc[candidate] == mentions.doc[pronoun])
            & (mentions.head[pronoun] - mentions.head[candidate] < _FARTHEST),
            mentions.sentence[candidate] == mentions.sentence[pronoun],
        )
        keep &= self.discourse.allows(pronoun, candidate) & ~self._weather[pronoun]
        return place[keep], candidate[keep]
