"""From links and chains to the entries stored on each Doc."""

from collections import defaultdict
from typing import Any

import numpy as np

from ..chains.stage import Chains
from ..chains.voices import Voices
from ..models.encoder.shapes import SAME
from ..pronouns.discourse import Discourse
from ..pronouns.links import Link
from ..pronouns.pair_statistics import PairStatistics
from ..syntax.mentions import COORDINATION
from ..syntax.paths import EXACT
from ..tables.coreference import sigmoid
from .storage import Entry

PARTS = ("pronoun", "mentions", "quote")


class PronounEntries:
    """`by_doc` has each Doc's entries by character offset."""

    def __init__(self, discourse: Discourse) -> None:
        self.discourse = discourse
        tokens, mentions = discourse.tokens, discourse.mentions
        self._starts = tokens.char_start[mentions.start].tolist()
        self._ends = tokens.char_end[mentions.end - 1].tolist()
        self._docs, self._offsets = mentions.doc.tolist(), tokens.doc_offsets.tolist()
        self._kinds = mentions.kind.tolist()
        self._source = tokens.text
        self.by_doc: list[dict[int, Entry]] = [defaultdict(dict) for _ in tokens.docs]
        self._first: dict[int, int] = {}  # by mention: the first of its chain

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

    def add_pronouns(self, links: list[Link], top_n: int, with_prior: bool) -> None:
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
                if pronoun in self.discourse.remembered:
                    found["remembered"] = True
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

    def add_chains(self, found: Chains) -> None:
        for chain in found.chains:
            first = chain.mentions[0]
            first_start, first_text = self._starts[first], self._text(first)
            shared: Entry = {"gender": chain.gender, "label": chain.label, "name": chain.name}
            if chain.alone:
                shared["alone"] = True
            for mention in chain.mentions:
                self._first[mention] = first
                stored = {
                    "text": self._text(mention),
                    "first": [first_start - self._starts[mention], first_text],
                    "rank": found.ranks[mention],
                    "confidence": found.confidences[mention],
                    **shared,
                }
                if mention in found.aliases:
                    stored["alias"] = found.aliases[mention]
                self._entry(mention).setdefault("mentions", []).append(stored)

    def add_quotations(self, voices: Voices | None) -> None:
        """After the chains. There are no `voices` in a batch without mentions."""
        tokens, quotations = self.discourse.tokens, self.discourse.speech.people.quotations
        starts, ends = (
            zip(tokens.char_start[at].tolist(), tokens.char_end[at].tolist(), strict=True)
            for at in (quotations.start, quotations.end)
        )
        rows = zip(quotations.doc.tolist(), starts, ends, strict=True)
        for number, (doc, (start, start_end), (end, end_end)) in enumerate(rows):
            stored: Entry = {
                "text": self._source[start:start_end],
                "end": [end - start, self._source[end:end_end]],
                "confidence": 0.0,
            }
            for role, parties in zip(
                ("speaker", "addressee"), voices.attribution if voices else (), strict=False
            ):
                if (first := self._first.get(int(parties.entity[number]))) is not None:
                    stored[role] = [self._starts[first] - start, self._text(first)]
                    if role == "speaker":
                        stored["confidence"] = round(float(parties.confidence[number]), 4)
            self.by_doc[doc][start - self._offsets[doc]]["quote"] = stored
