"""What the encoder says of links and of entities, as features beside the link network's scores."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..encoding.anaphors import linkable
from ..encoding.stage import Pairs
from ..models.encoder.shapes import LINK, PRONOUN_OPTIONS, SAME
from ..models.features import Choices, Features, softmax
from ..tables.coreference import sigmoid
from .beliefs import BeliefState, Contenders
from .candidates import CandidateFinder
from .discourse import Discourse
from .entity_features import COLUMNS, Column, EntityFeatures
from .link_features import LinkChoices
from .link_scores import MISSING

_WORTH_ADDING = 0.01  # from this probability, the encoder's choice is a candidate in any case
_FLOOR = 1e-4
_SURE_LOGIT = 8
# Those of the link network's own features that tell which of the two to trust.
_KEPT_OF_PAIRS = (
    "distance.follows",
    "distance.tokens",
    "distance.same_sentence",
    "gender.contradicted",
    "gender.number_agrees",
    "salience.named_since",
)


class EncoderLinks(NamedTuple):
    pairs: Pairs
    probabilities: np.ndarray  # by pair
    options: np.ndarray  # by pronoun and option

    @staticmethod
    def of(discourse: Discourse, pronouns: np.ndarray) -> "EncoderLinks":
        heads = discourse.mentions.head[pronouns]
        pairs = discourse.encoding.pairs_of(heads)
        pairs = pairs.where(linkable(discourse.mentions, heads[pairs.query_of], pairs.mentions))
        pairs = pairs.where(discourse.allows(pronouns[pairs.query_of], pairs.mentions))
        options = discourse.encoding.of_anaphors(heads)[:, PRONOUN_OPTIONS]
        return EncoderLinks(pairs, *softmax(pairs.scores[:, LINK], pairs.query_of, options))


class WiderCandidateFinder(CandidateFinder):
    def more(self, pronouns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        links = EncoderLinks.of(self.discourse, pronouns)
        likely = links.pairs.where(links.probabilities > _WORTH_ADDING)
        return likely.query_of, likely.mentions


def _log(probabilities: np.ndarray) -> np.ndarray:
    return np.log(probabilities + _FLOOR)


def blend_choices(found: LinkChoices, pair_scores: np.ndarray, options: np.ndarray) -> Choices:
    """For the network that blends the two. The scores are the link network's."""
    given, n_pronouns = found.choices, len(found.pronouns)
    query_of, encoder = given.query_of, EncoderLinks.of(found.discourse, found.pronouns)
    by_syntax, options = softmax(pair_scores, query_of, options)
    rows = encoder.pairs.rows(query_of, found.candidates)
    seen = rows >= 0
    # What the encoder misses in its window goes to the candidates outside, by their shares.
    outside = np.bincount(query_of, by_syntax * ~seen, n_pronouns) + options[:, MISSING] + _FLOOR
    unseen = by_syntax * (encoder.options[:, MISSING] / outside)[query_of]
    by_encoder = np.where(seen, np.append(encoder.probabilities, 0)[rows], unseen)
    same = np.append(encoder.pairs.scores[:, SAME], 0)[rows].clip(-_SURE_LOGIT, _SURE_LOGIT)
    pairs = {
        "encoder.link": _log(by_encoder),
        "encoder.share": by_encoder,
        "encoder.same": same,
        "link network.link": _log(by_syntax),
        "link network.share": by_syntax,
        "distance.in_window": seen,
    }
    pairs |= {name: given.pairs.numbers[name] for name in _KEPT_OF_PAIRS}
    queries = {
        "encoder.options": _log(encoder.options),
        "encoder.option_shares": encoder.options,
        "link network.options": _log(options),
        "link network.option_shares": options,
    }
    return Choices(
        Features(n_pronouns, queries, {"role.form": given.queries.symbols["role.form"]}),
        Features(given.items.size, {}, {"noun.kind": given.items.symbols["noun.kind"]}),
        Features(len(query_of), pairs),
        query_of,
        given.item_of,
    )


_SAMENESS = {
    "encoder.same_as_noun": Column(0.01),
    "encoder.has_noun": Column(1.0),
    "encoder.same_as_pronouns": Column(0.01),
    "encoder.other_than_pronouns": Column(0.1),
    "encoder.same_as_any_noun": Column(0.05),
}
_OFFSETS = np.array([column.offset for column in _SAMENESS.values()], np.float32)


class SamenessFeatures(EntityFeatures):
    """Adds whether the encoder takes the pronoun for each contender's mentions in its window.

    This checks a whole chain against the text, where a link checks only its last step.
    """

    columns = COLUMNS | _SAMENESS

    def __init__(self, state: BeliefState) -> None:
        super().__init__(state)
        self._entity = state.discourse.entities.of_mention.tolist()

    def rows(self, place: int, pronoun: int, contenders: Contenders) -> np.ndarray:
        pairs = self._state.discourse.encoding.pairs_of(np.array([self._heads[pronoun]]))
        sameness = sigmoid(pairs.scores[:, SAME]).tolist()
        of_nouns: dict[int, float] = {}
        agreeing, disagreeing = defaultdict[int, float](float), defaultdict[int, float](float)
        for mention, same in zip(pairs.mentions.tolist(), sameness, strict=True):
            if self._groups[mention] < 0:
                entity = self._entity[mention]
                of_nouns[entity] = max(of_nouns.get(entity, 0.0), same)
            else:
                for entity, share in self._state.shares(mention).items():
                    agreeing[entity] += share * same
                    disagreeing[entity] += share * (1 - same)
        best = max(of_nouns.values(), default=0.0)
        rows = [
            (
                of_nouns.get(entity, 0.0),
                entity in of_nouns,
                agreeing[entity] / (agreeing[entity] + disagreeing[entity] + 0.1),
                disagreeing[entity],
                best,
            )
            for entity in (support.entity for support in contenders.supports())
        ]
        added = np.log(np.array(rows, np.float32) + _OFFSETS)
        return np.hstack([super().rows(place, pronoun, contenders), added])
