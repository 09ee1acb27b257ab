"""From a pronoun model's links to the entries stored on each Doc."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np

from ..pronouns.knowledge import Knowledge
from ..pronouns.links import Link
from ..pronouns.scene import Scene
from ..syntax import lexicon
from ..syntax.mentions import COORDINATION, NAME, PRONOUN
from ..syntax.paths import EXACT
from .storage import Entry

PARTS = ("pronoun", "mentions")
_NAME_RANK = 1000


class PronounEntries:
    """`by_doc` has each Doc's entries by character offset."""

    def __init__(self, scene: Scene, links: list[Link], top_n: int, with_prior: bool) -> None:
        self.scene = scene
        tokens, mentions = scene.tokens, scene.mentions
        self._starts = tokens.char_start[mentions.start].tolist()
        self._ends = tokens.char_end[mentions.end - 1].tolist()
        self._docs, self._offsets = mentions.doc.tolist(), tokens.doc_offsets.tolist()
        self._kinds = mentions.kind.tolist()
        self._source = tokens.text
        self.by_doc: list[dict[int, Entry]] = [defaultdict(dict) for _ in tokens.docs]
        self._add_pronouns(links, top_n, with_prior)
        self._add_chains(links)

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
                members = self.scene.mentions.members(link.referent)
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
        mentions = self.scene.mentions
        found: list[Entry] = [
            {"sentences": sentences, "tokens": tokens}
            for sentences, tokens in zip(
                np.abs(mentions.sentence[pronoun] - mentions.sentence[candidate]).tolist(),
                np.abs(mentions.head[pronoun] - mentions.head[candidate]).tolist(),
                strict=True,
            )
        ]
        rows = np.flatnonzero(mentions.group[pronoun] <= lexicon.PLUR)
        knowledge = Knowledge(self.scene, pronoun[rows], candidate[rows])
        numbers = [knowledge.gender, knowledge.noun_in_pronoun_slot, knowledge.pronoun_in_noun_slot]
        for row, gender, mi, reverse in zip(
            rows.tolist(), *np.round(numbers, 3).tolist(), strict=True
        ):
            found[row].update(gender=gender, mi=mi, reverse_mi=reverse)
        paths, counts = knowledge.paths, knowledge.path_counts
        by_path = zip(
            rows[paths.found].tolist(),
            paths.patterns(),
            counts.same[:, EXACT].astype(int).tolist(),
            counts.different[:, EXACT].astype(int).tolist(),
            counts.estimates(knowledge.language_model if with_prior else None)[:, EXACT]
            .round(3)
            .tolist(),
            strict=True,
        )
        for row, path, same, different, coreference in by_path:
            found[row].update(path=path, same=same, different=different, coreference=coreference)
        return found

    def _add_chains(self, links: list[Link]) -> None:
        """An entity is a chain if it has a pronoun, or a name and another mention."""
        scene, mentions = self.scene, self.scene.mentions
        entity = np.where(mentions.kind == PRONOUN, -1, scene.entity)
        for link in links:
            if link.entity >= 0:
                entity[[link.pronoun, link.entity]] = link.entity
        linked = np.zeros(len(entity) + 1, dtype=bool)
        linked[[link.entity for link in links]] = True
        sizes = np.bincount(entity + 1, minlength=len(entity) + 1)[entity + 1]
        chosen = np.flatnonzero(
            (entity >= 0) & (linked[entity] | (scene.history.named & (sizes > 1)))
        )
        chosen = chosen[np.lexsort((mentions.end[chosen], mentions.start[chosen]))]
        chains = defaultdict(list)
        columns = (entity[chosen], chosen, self._ranks()[chosen], mentions.group[chosen])
        for key, *row in zip(*(column.tolist() for column in columns), strict=True):
            chains[key].append(row)
        by_table = np.where(
            mentions.plural & (mentions.kind != NAME),
            lexicon.PLUR,
            scene.entity_gender.argmax(axis=1),
        ).tolist()
        label_ids = (scene.tokens.entity_id[mentions.head] * (mentions.kind == NAME)).tolist()
        for rows in chains.values():
            first = rows[0][0]
            gender = _commonest([g for _, _, g in rows if 0 <= g <= lexicon.PLUR], by_table[first])
            label_id = _commonest([label_ids[m] for m, _, _ in rows if label_ids[m]], 0)
            label = scene.tokens.docs[self._docs[first]].vocab.strings[label_id] or None
            for mention, rank, _ in rows:
                self._entry(mention).setdefault("mentions", []).append(
                    {
                        "text": self._text(mention),
                        "first": self._pointer(mention, first),
                        "rank": rank,
                        "gender": lexicon.GENDERS[gender],
                        "label": label,
                    }
                )

    def _ranks(self) -> np.ndarray:
        """A chain's `main` has the highest: the fullest name with the least around it."""
        mentions = self.scene.mentions
        length = mentions.end - mentions.start
        ranks = np.where(mentions.kind == PRONOUN, 0, np.minimum(length, 6))
        beyond_name = (length - (mentions.base_end - mentions.name_start)).tolist()
        # In "Say, Fane" without its comma, the first word is no part of the name.
        entity = self.scene.tokens.entity
        doubtful = ((entity[mentions.name_start] == 0) & (entity[mentions.head] > 0)).tolist()
        for mention, phrase in self.scene.phrases.items():
            n_words = min(phrase.whole.count(" ") + 1, 4) if phrase.first else 1
            n_words -= doubtful[mention] and not phrase.title
            lone_title = bool(phrase.title) and n_words == 1
            extra = 2 * beyond_name[mention] + (bool(phrase.title) and n_words > 1)
            ranks[mention] = _NAME_RANK + 100 * n_words + 50 * lone_title - min(extra, 40)
        return ranks


def _commonest(values: list[int], default: int) -> int:
    if len(set(values)) < 2:
        return values[0] if values else default
    return Counter(values).most_common(1)[0][0]
