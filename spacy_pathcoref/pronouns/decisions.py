"""From beliefs to answers: a link for each pronoun, and for I and you."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..syntax import lexicon
from .beliefs import BeliefState
from .discourse import Discourse
from .link_scores import PLEONASTIC
from .links import Choice, Link


class Thresholds(NamedTuple):
    """A model stores its own. The defaults are those of format version 1, which stored none."""

    # An answer raises F1 if its probability is above nearly half of F1, even if "none" is likelier.
    worth_answering: float = 0.3
    pleonastic: float = 0.55
    pleonastic_in_construction: float = 0.4


def decide(state: BeliefState, thresholds: Thresholds, least: float) -> dict[int, Link]:
    """`least` is the user's threshold."""
    links: dict[int, Link] = {}
    likely_pleonastic = np.where(
        state.links.in_construction, thresholds.pleonastic_in_construction, thresholds.pleonastic
    ).tolist()
    for (pronoun, beliefs), likely in zip(state.by_pronoun.items(), likely_pleonastic, strict=True):
        candidates = [
            Choice(belief.referent, belief.antecedent, belief.probability)
            for belief in beliefs.entities
            if belief.referent >= 0
        ]
        pleonastic, nothing = beliefs.options.get(PLEONASTIC, 0.0), sum(beliefs.options.values())
        best = beliefs.entities[0] if beliefs.entities else None
        if pleonastic >= max(likely, best.probability if best else 0.0, least):
            link = Link(pronoun, "pleonastic", pleonastic)
        elif not best or best.probability < max(min(nothing, thresholds.worth_answering), least):
            link = Link(pronoun, "unresolved", nothing)
        else:
            # The pronoun that it links to may itself have been decided otherwise.
            strays = best.antecedent in links and links[best.antecedent].entity != best.entity
            antecedent = best.referent if strays else best.antecedent
            kind = "cataphoric" if antecedent > pronoun else "anaphoric"
            link = Link(pronoun, kind, best.probability, antecedent, best.referent, best.entity)
            link.members = state.members.get(best.entity, [])
        link.candidates = candidates
        links[pronoun] = link
    return links


def turn_links(discourse: Discourse, precision: Mapping[str, float]) -> Iterator[tuple[str, Link]]:
    """I and you in `Name:` turns, each with the rule that found its speaker or addressee."""
    mentions, speech = discourse.mentions, discourse.speech
    deictic = np.flatnonzero(np.isin(mentions.group, (lexicon.SPEAKER, lexicon.ADDRESSEE)))
    turn = speech.utterance_of[mentions.head[deictic]] - len(speech.people.quotations)
    rows = (deictic, mentions.group[deictic], turn)
    for pronoun, group, number in zip(*(row[turn >= 0].tolist() for row in rows), strict=True):
        said = speech.turns[number]
        party, rule = said.speaker if group == lexicon.SPEAKER else said.addressee
        if party >= 0 and mentions.group[party] < 0:
            entity = int(discourse.entities.of_mention[party])
            yield rule, deictic_link(pronoun, party, party, entity, precision[rule])


def deictic_link(
    pronoun: int, antecedent: int, referent: int, entity: int, confidence: float
) -> Link:
    link = Link(pronoun, "deictic", confidence, antecedent, referent, entity)
    link.candidates = [Choice(referent, antecedent, confidence)]
    return link
