"""From beliefs to answers: a link for each third-person pronoun."""

from typing import NamedTuple

import numpy as np

from .beliefs import BeliefState
from .link_scores import PLEONASTIC
from .links import WORTH_ANSWERING, Choice, Link


class Thresholds(NamedTuple):
    """A model stores its own. The defaults are those of format version 1, which stored none."""

    worth_answering: float = WORTH_ANSWERING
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
