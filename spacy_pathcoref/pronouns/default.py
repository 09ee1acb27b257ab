"""The default pronoun model: one network weighs links, and a second weighs entities."""

from collections.abc import Iterator

import numpy as np

from ..bundles import Bundle
from ..models.features import ranked, softmax
from ..models.network import Network
from ..models.vectors import Vectors
from ..syntax import lexicon
from .link_features import PLEONASTIC, LinkFeatures
from .links import Choice, Link
from .mention_features import PLEONASTIC_CONSTRUCTIONS
from .ranking import SMALLEST_LINK, Belief, Blend, EntityRanking, LinkScores
from .scene import Scene

_CHUNK = 256  # pronouns scored at once, which bounds the memory
# An answer raises F1 if its probability is above nearly half of F1, even when "none" is likelier.
_WORTH_ANSWERING = 0.3
# "It" is called pleonastic from this probability, or from the lower one in a typical construction.
_LIKELY_PLEONASTIC, _LIKELY_IN_CONSTRUCTION = 0.55, 0.4


def chunks(pronouns: np.ndarray) -> Iterator[np.ndarray]:
    return (pronouns[start : start + _CHUNK] for start in range(0, len(pronouns), _CHUNK))


def link_scores(
    candidates: np.ndarray, query_of: np.ndarray, pairs: np.ndarray, options: np.ndarray
) -> LinkScores:
    """From raw scores to the links that are worth following."""
    pairs, options = softmax(pairs, query_of, options)
    kept, bounds = ranked(pairs, query_of, len(options), pairs > SMALLEST_LINK)
    return LinkScores(bounds, candidates[kept], pairs[kept], options)


class DefaultModel:
    ARCHITECTURE = "pronouns.networks.v1"

    def __init__(self, bundle: Bundle) -> None:
        self.vectors = Vectors(bundle.arrays)
        self.link_network = Network.read("links", bundle.meta, bundle.arrays)
        self.entity_network = Network.read("entities", bundle.meta, bundle.arrays)
        self.blend = Blend(*bundle.meta["blend"])
        self.rule_precision: dict[str, float] = bundle.meta["speaker_rules"]

    def _link_scores(self, scene: Scene) -> LinkScores:
        features, parts, done = LinkFeatures(scene, self.vectors), [], 0
        in_construction: set[int] = set()
        for pronouns in chunks(scene.pronouns):
            choices, candidates = features(pronouns)
            typical = choices.queries.matrix(PLEONASTIC_CONSTRUCTIONS).any(axis=1)
            in_construction.update(pronouns[typical].tolist())
            parts.append((candidates, choices.query_of + done, *self.link_network.scores(choices)))
            done += len(pronouns)
        scores = link_scores(*map(np.concatenate, zip(*parts, strict=True)))
        return scores._replace(in_construction=in_construction)

    def resolve(self, scene: Scene, threshold: float = 0.0) -> list[Link]:
        links: dict[int, Link] = {}
        if len(scene.pronouns):
            links = decide(
                EntityRanking(scene, self._link_scores(scene), self.entity_network, self.blend),
                threshold,
            )
        deictic = (link for _, link in speaker_links(scene, links, self.rule_precision))
        return [*links.values(), *(link for link in deictic if link.confidence >= threshold)]

    def explain(self, scene: Scene, pronoun: int) -> dict[int, dict[str, float]]:
        """By antecedent: what each family of features added to the score of the link, and then
        to that of its entity."""
        choices, candidates = LinkFeatures(scene, self.vectors)(np.array([pronoun]))
        link_effects = self.link_network.pair_effects(choices, "link: ")
        ranking = EntityRanking(
            scene, self._link_scores(scene), self.entity_network, self.blend, record=True
        )
        place = int(scene.pronouns.searchsorted(pronoun))
        assert ranking.rows is not None
        entity_effects = self.entity_network.pair_effects(
            ranking.choices(place, place + 1), "entity: "
        )
        return {
            belief.antecedent: link_effects[int(candidates.searchsorted(belief.antecedent))]
            | {"sum of the entity's links": belief.probability}
            | effects
            | {
                "final score": self.blend.network * effects["entity: score"]
                + self.blend.links * float(row[0])
            }
            for row, belief, effects in zip(*ranking.rows[place], entity_effects, strict=True)
            if belief.antecedent >= 0
        }


def decide(ranking: EntityRanking, threshold: float) -> dict[int, Link]:
    links: dict[int, Link] = {}
    for pronoun, beliefs in ranking.beliefs.items():
        links[pronoun] = _decide_one(pronoun, beliefs, ranking, links, threshold)
    return links


def _decide_one(
    pronoun: int,
    beliefs: list[Belief],
    ranking: EntityRanking,
    links: dict[int, Link],
    threshold: float,
) -> Link:
    options = {~entity: probability for probability, entity, _, _ in beliefs if entity < 0}
    entities = [belief for belief in beliefs if belief.entity >= 0]
    candidates = [
        Choice(b.referent, b.antecedent, b.probability) for b in entities if b.referent >= 0
    ]
    pleonastic, nothing = options.get(PLEONASTIC, 0.0), sum(options.values())
    best = entities[0].probability if entities else 0.0
    likely = (
        _LIKELY_IN_CONSTRUCTION if pronoun in ranking.links.in_construction else _LIKELY_PLEONASTIC
    )
    if pleonastic >= max(likely, best, threshold):
        return Link(pronoun, "pleonastic", pleonastic, candidates=candidates)
    if not entities or best < max(min(nothing, _WORTH_ANSWERING), threshold):
        return Link(pronoun, "unresolved", nothing, candidates=candidates)
    probability, entity, referent, antecedent = entities[0]
    if antecedent in links and links[antecedent].entity != entity:
        antecedent = referent
    kind = "cataphoric" if antecedent > pronoun else "anaphoric"
    members = ranking.members.get(entity, [])
    return Link(pronoun, kind, probability, antecedent, referent, entity, members, candidates)


def speaker_links(
    scene: Scene, links: dict[int, Link], precision: dict[str, float]
) -> Iterator[tuple[str, Link]]:
    """I and you, each with the rule that found its speaker or addressee."""
    mentions, speech = scene.mentions, scene.speech
    deictic = np.flatnonzero(np.isin(mentions.group, (lexicon.SPEAKER, lexicon.ADDRESSEE)))
    rows = (deictic, mentions.group[deictic], speech.utterance_of[mentions.head[deictic]])
    for pronoun, group, number in zip(*(row.tolist() for row in rows), strict=True):
        if number < 0:
            continue
        said = speech.utterances[number]
        party, rule = (
            (said.speaker, said.speaker_rule)
            if group == lexicon.SPEAKER
            else (said.addressee, said.addressee_rule)
        )
        if party < 0:
            continue
        referent, entity, confidence = party, int(scene.entity[party]), precision[rule]
        if party in links:
            referent, entity = links[party].referent, links[party].entity
            confidence *= links[party].confidence
        if referent >= 0 and mentions.group[referent] < 0:
            choice = Choice(referent, party, confidence)
            yield (
                rule,
                Link(pronoun, "deictic", confidence, party, referent, entity, candidates=[choice]),
            )
