"""Corrects a model's links by what its second step made of them."""

from collections import defaultdict
from collections.abc import Iterable

from ..pronouns.discourse import Discourse
from ..pronouns.link_scores import LinkScores
from ..pronouns.links import Link

_NO_NOUN = -1  # one outcome for all the options


def corrected_links(discourse: Discourse, scores: LinkScores, final: Iterable[Link]) -> LinkScores:
    """Each entity's final probability is shared out among its links, in their proportions."""
    entity_of, preferred = discourse.entities.of_mention.tolist(), discourse.entities.preferred
    answers = {link.pronoun: link.candidates for link in final}
    pairs, options = scores.probabilities.copy(), scores.options.copy()
    earlier: dict[int, dict[int, float]] = {}  # by pronoun and entity
    for place, pronoun in enumerate(discourse.pronouns.tolist()):
        own = slice(*scores.bounds[place : place + 2])
        leads_to = [
            earlier.get(candidate) or {entity_of[preferred[candidate]]: 1.0}
            for candidate in scores.candidates[own].tolist()
        ]
        before = defaultdict(float, {_NO_NOUN: options[place].sum() + 1e-12})
        for probability, shares in zip(pairs[own].tolist(), leads_to, strict=True):
            for entity, share in shares.items():
                before[entity] += probability * share
        after = {entity_of[choice.referent]: choice.probability for choice in answers[pronoun]}
        after[_NO_NOUN] = max(1 - sum(after.values()), 1e-12)
        factor = {
            entity: after.get(entity, 0.0) / (mass + 1e-30) for entity, mass in before.items()
        }
        pairs[own] *= [sum(factor[e] * share for e, share in each.items()) for each in leads_to]
        options[place] *= factor[_NO_NOUN]
        earlier[pronoun] = after
    return scores._replace(probabilities=pairs, options=options)
