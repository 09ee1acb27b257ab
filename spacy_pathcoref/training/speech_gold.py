"""The right speakers and addressees, and whom each mention near a quotation stands for."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from ..corpora.labels import LabelledText
from ..pronouns.discourse import Discourse
from ..pronouns.links import Link
from ..syntax import lexicon
from ..syntax.mentions import PRONOUN
from .alignment import MentionGold
from .dataset import RIGHT, UNKNOWN, WRONG

_SURE = 0.6  # from this confidence, a resolver's link stands in for a missing label
_TAG_LENGTH = 5


def by_majority(owner: np.ndarray, chain: np.ndarray, n_owners: int) -> np.ndarray:
    """By owner: the chain that it is most often paired with, or -1."""
    votes = Counter(zip(owner.tolist(), chain.tolist(), strict=True))
    commonest = np.full(n_owners, -1)
    for (number, voted), _ in reversed(votes.most_common()):
        commonest[number] = voted
    return commonest


class SpeechGold:
    """By quotation: whether it is `labelled` and `spoken`, and its parties' chains or -1.

    Few corpora label both quotations and pronouns, so `links` fill the gaps in `chain`.
    """

    def __init__(
        self,
        discourse: Discourse,
        gold: MentionGold,
        texts: Sequence[LabelledText],
        links: Iterable[Link],
    ) -> None:
        self.discourse, tokens = discourse, discourse.tokens
        quotations = discourse.speech.people.quotations
        self.speaker, self.addressee = np.full((2, len(quotations)), -1)
        self.labelled, self.spoken = np.zeros((2, len(quotations)), bool)
        self.has_pronouns = np.array([bool(text.pronouns) for text in texts])  # by Doc
        starts = tokens.char_start[quotations.start]
        for doc, text in enumerate(texts):
            for label in text.quotes:
                at = label.start + tokens.doc_offsets[doc]
                number = starts.searchsorted(at - 1)
                if number < len(starts) and starts[number] <= at + 1:
                    self.labelled[number] = not label.spoken or label.speaker is not None
                    self.spoken[number] = label.spoken
                    for parties, chain in (
                        (self.speaker, label.speaker),
                        (self.addressee, label.addressee),
                    ):
                        parties[number] = -1 if chain is None else gold.number(doc, chain)
        entity, marked = discourse.entities.of_mention, gold.chain >= 0
        self.of_entity = by_majority(entity[marked], gold.chain[marked], len(entity))
        self.chain = np.where(gold.chain >= 0, gold.chain, self.of_entity[entity])
        self.unsure = (discourse.mentions.kind == PRONOUN) & (self.chain < 0)
        for link in links:
            if self.unsure[link.pronoun] and link.referent >= 0 and link.confidence > _SURE:
                self.chain[link.pronoun] = self.chain[link.referent]
                self.unsure[link.pronoun] = False
        self.unsure &= discourse.mentions.group <= lexicon.FEM
        self._label_tags(gold.chain)

    def of_mentions(self, quotation: np.ndarray, mention: np.ndarray) -> np.ndarray:
        """Whether each mention stands for its quotation's speaker."""
        right = self.spoken[quotation] & (self.chain[mention] == self.speaker[quotation])
        unknown = self.spoken[quotation] & self.unsure[mention]
        return np.select([right, unknown], [RIGHT, UNKNOWN], WRONG).astype(np.int8)

    def _label_tags(self, labelled: np.ndarray) -> None:
        """Whoever has a verb of speech just after an unfinished quotation is its speaker."""
        people, mentions = self.discourse.speech.people, self.discourse.mentions
        quotations, tokens = people.quotations, mentions.tokens
        tags = np.flatnonzero(people.says & (people.quoted_in < 0) & (labelled < 0))
        ends = np.where(quotations.nested, -1, quotations.end)
        quotation = np.maximum.accumulate(ends).searchsorted(mentions.head[tags]) - 1
        end = np.append(ends, -_TAG_LENGTH)[quotation]
        is_tag = (mentions.start[tags] - end <= 2) & (mentions.head[tags] - end <= _TAG_LENGTH)
        is_tag &= ~tokens.word_in({"."})[end - 1] & (
            tokens.paragraph[end] == tokens.paragraph[mentions.head[tags]]
        )
        is_tag &= np.append(self.speaker, -1)[quotation] >= 0
        self.chain[tags[is_tag]], self.unsure[tags[is_tag]] = self.speaker[quotation[is_tag]], False
