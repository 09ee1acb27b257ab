"""From links and chains to the entries stored on each Doc."""

from collections import defaultdict
from typing import Any

import numpy as np

from ..chains.stage import EntityChain
from ..models.encoder.shapes import SAME
from ..pronouns.discourse import Discourse
from ..pronouns.links import Link, PronounLinks
from ..pronouns.pair_statistics import PairStatistics
from ..syntax.mentions import COORDINATION
from ..syntax.paths import EXACT
from ..tables.coreference import sigmoid
from .storage import Entry

PARTS = ("pronoun", "mentions")


class PronounEntries:
    """`by_doc` has each Doc's entries by character offset."""

    def __init__(
        self, discourse: Discourse, links: PronounLinks, chains: list[EntityChain], top_n: int
    ) -> None:
        self.discourse = discourse
        tokens, mentions = discourse.tokens, discourse.mentions
        self._starts = tokens.char_start[mentions.start].tolist()
        self._ends = tokens.char_end[mentions.end - 1].tolist()
        self._docs, self._offsets = mentions.doc.tolist(), tokens.doc_offsets.tolist()
        self._kinds = mentions.kind.tolist()
        self._source = tokens.text
        self.by_doc: list[dict[int, Entry]] = [defaultdict(dict) for _ in tokens.docs]
        self._add_pronouns(links.links, top_n, links.with_prior)
        self._add_chains(chains)

    def _entry(self, mention: int) -> Entry:
        doc = self._docs[mention]
        return self.by_doc[doc][self._starts[mention] - self._offsets[doc]]

    def _text(self, mention: int) -> str:
        return self._source[self._starts[mention] : self._ends[mention]]

    def _pointer(self, origin: int, mention: int) -> list[Any] | None:
        return (
            None
            if mention < 0
            else [self._starts[mention] - self._starts[origin], self._text(mention)]
        )

    def _add_pronouns(self, links: list[Link], top_n: int, with_prior: bool) -> None:
        pairs = [(link.pronoun, c.antecedent) for link in links for c in link.candidates[:top_n]]
        pronouns, linked = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
        evidence = iter(self._evidence(pronouns, linked, with_prior))
        for link in links:
            pronoun, members = link.pronoun, link.members
            if link.referent >= 0 and self._kinds[link.referent] == COORDINATION:
                members = self.discourse.mentions.members(link.referent)
            candidates = []
            for referent, antecedent, probability in link.candidates[:top_n]:
                found = next(evidence)
                if referent not in (antecedent, -1):
                    found["via"] = self._text(antecedent)
                span = self._pointer(pronoun, antecedent if referent < 0 else referent)
                candidates.append({"span": span, "probability": probability, "evidence": found})
            self._entry(pronoun)["pronoun"] = {
                "text": self._text(pronoun),
                "kind": link.kind,
                "confidence": min(link.confidence, 1.0),
                "antecedent": self._pointer(pronoun, link.antecedent),
                "referent": self._pointer(pronoun, link.referent),
                "members": [self._pointer(pronoun, member) for member in members],
                "candidates": candidates,
            }

    def _evidence(
        self, pronoun: np.ndarray, candidate: np.ndarray, with_prior: bool
    ) -> list[Entry]:
        mentions = self.discourse.mentions
        found: list[Entry] = [
            {"sentences": sentences, "tokens": tokens}
            for sentences, tokens in zip(
                np.abs(mentions.sentence[pronoun] - mentions.sentence[candidate]).tolist(),
                np.abs(mentions.head[pronoun] - mentions.head[candidate]).tolist(),
                strict=True,
            )
        ]
        rows = np.flatnonzero(mentions.third_person[pronoun])
        statistics = PairStatistics(self.discourse, pronoun[rows], candidate[rows])
        numbers = [
            statistics.gender,
            statistics.noun_in_pronoun_slot,
            statistics.pronoun_in_noun_slot,
        ]
        for row, gender, mi, reverse in zip(
            rows.tolist(), *np.round(numbers, 3).tolist(), strict=True
        ):
            found[row].update(gender=gender, mi=mi, reverse_mi=reverse)
        paths, counts = statistics.paths, statistics.path_counts
        by_path = zip(
            rows[paths.found].tolist(),
            paths.patterns(),
            counts.same[:, EXACT].astype(int).tolist(),
            counts.different[:, EXACT].astype(int).tolist(),
            counts.estimates(statistics.language_model if with_prior else None)[:, EXACT]
            .round(3)
            .tolist(),
            strict=True,
        )
        for row, path, same, different, coreference in by_path:
            found[row].update(path=path, same=same, different=different, coreference=coreference)
        if self.discourse.encoder:
            pairs = self.discourse.encoding.pairs_of(mentions.head[pronoun[rows]])
            at = pairs.rows(np.arange(len(rows)), candidate[rows])
            sameness = sigmoid(pairs.scores[at[at >= 0], SAME].astype(float)).round(3).tolist()
            for row, probability in zip(rows[at >= 0].tolist(), sameness, strict=True):
                found[row]["encoder"] = probability
        return found

    def _add_chains(self, chains: list[EntityChain]) -> None:
        for chain in chains:
            for mention, rank in zip(chain.mentions, chain.ranks, strict=True):
                self._entry(mention).setdefault("mentions", []).append(
                    {
                        "text": self._text(mention),
                        "first": self._pointer(mention, chain.mentions[0]),
                        "rank": rank,
                        "gender": chain.gender,
                        "label": chain.label,
                    }
                )
