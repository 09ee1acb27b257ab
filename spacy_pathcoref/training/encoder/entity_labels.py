"""The encoder's right answers for names, descriptions and quotations.

They use a pronoun's scores: a link goes to the antecedent or the speaker, "nounless" is a new
entity, "pleonastic" is no speech, and "missing" is outside the window.
"""

from collections.abc import Sequence

import numpy as np

from ...encoding.anaphors import DESCRIBING, NAMING, QUOTING, Anaphors
from ...encoding.windows import Placed
from ...models.encoder.shapes import LINK, PRONOUN_OPTIONS, SAME
from ...pronouns.default import DefaultModel
from ...pronouns.link_scores import MISSING, NOUNLESS, PLEONASTIC
from ...syntax.mentions import PRONOUN
from ..alignment import Gold
from ..dataset import RIGHT, UNKNOWN, WRONG
from ..examples import Coverage, Parsed
from ..noun_gold import NounGold
from ..speech_gold import SpeechGold

_NEAR_QUOTATION = 40  # tokens


class EntityLabels:
    def __init__(self, gold: Gold, batch: Sequence[Parsed], resolver: DefaultModel) -> None:
        discourse, texts = gold.discourse, [example.labels for example in batch]
        self._mentions = mentions = discourse.mentions
        self._roles, self._nouns = Anaphors(mentions, True), NounGold(gold, batch)
        links = resolver.predict(discourse).links if any(text.quotes for text in texts) else []
        self._speech = SpeechGold(discourse, gold, texts, links)
        self._quote_starts = discourse.speech.people.quotations.start
        quoting = self._quote_starts[self._speech.labelled]
        quoting = quoting[self._roles.role[quoting] == QUOTING]
        nouns = np.flatnonzero(
            (self._nouns.weighs > 0)
            & self._nouns.settled
            & (mentions.at[mentions.head] == mentions.index)
        )
        nouns = nouns[np.isin(self._roles.role[mentions.head[nouns]], (NAMING, DESCRIBING))]
        # A whole novel's names are labelled, but only its labelled dialogue is worth reading.
        sparse = np.array([example.coverage == Coverage.ALIASES for example in batch])
        heads = mentions.head[nouns]
        first, last = quoting.searchsorted([heads - _NEAR_QUOTATION, heads + _NEAR_QUOTATION])
        self._anaphors = np.union1d(heads[~sparse[mentions.doc[nouns]] | (first < last)], quoting)
        # By chain, with a last row for none: its first noun.
        self._first_noun = np.full(gold.chain.max(initial=0) + 2, len(mentions))
        marked = np.flatnonzero((gold.chain >= 0) & (mentions.kind != PRONOUN))[::-1]
        self._first_noun[gold.chain[marked]] = marked

    def anaphors(self, doc: int) -> np.ndarray:
        return self._anaphors[self._mentions.tokens.doc[self._anaphors] == doc]

    def fill(self, placed: Placed, pairs: np.ndarray, anaphors: np.ndarray) -> None:
        for row in np.flatnonzero(self._roles.role[placed.anaphors] >= NAMING).tolist():
            token, role = placed.anaphors[row], self._roles.role[placed.anaphors[row]]
            right, option = (self._speakers if role == QUOTING else self._antecedents)(
                token, placed.mentions
            )
            right[~self._roles.may_choose(np.array([token]), placed.mentions)] = UNKNOWN
            if role != QUOTING:
                pairs[row, :, SAME] = right
            if role != NAMING:
                pairs[row, :, LINK] = right
                options = anaphors[row, PRONOUN_OPTIONS]
                options[:] = WRONG
                options[option] = not (right == RIGHT).any()

    def _antecedents(self, token: int, mentions: np.ndarray) -> tuple[np.ndarray, int]:
        """The mentions' labels, and the option that is right if none of them is."""
        query = self._mentions.at[token]
        known = self._first_noun[self._nouns.chain[query]] < query
        labels = self._nouns.of_pairs(np.full(len(mentions), query), mentions)
        return labels, MISSING if known else NOUNLESS

    def _speakers(self, token: int, mentions: np.ndarray) -> tuple[np.ndarray, int]:
        number = self._quote_starts.searchsorted(token)
        labels = self._speech.of_mentions(np.full(len(mentions), number), mentions)
        return labels, MISSING if self._speech.spoken[number] else PLEONASTIC
