"""Lays labels over the mentions that the parse gave."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import starmap
from typing import Any, TypeVar

import numpy as np

from ..corpora.labels import LabelledText, MentionLabel, NameChoice, PronounLabel
from ..layout.result import Layout
from ..pronouns.discourse import Discourse
from ..pronouns.link_scores import MISSING, NOUNLESS, OPTIONS, PLEONASTIC, SPLIT
from ..syntax.mentions import COORDINATION, NAME, PRONOUN, Mentions
from .dataset import RIGHT, UNKNOWN, WRONG

_RIGHT_OPTIONS = {
    "pleonastic": [PLEONASTIC],
    "nounless": [NOUNLESS],
    "split": [SPLIT],
    "unlinked": [PLEONASTIC, NOUNLESS, SPLIT],
}
_NO_CHAIN = -1
_Label = TypeVar("_Label", MentionLabel, PronounLabel, NameChoice)


def _in_prose(text: LabelledText, layout: Layout | None) -> LabelledText:
    """Labels count in the source, and `Tokens` in its prose."""
    if layout is None or not layout.marks:
        return text

    def moved(label: _Label, **more: Any) -> _Label:
        assert layout is not None
        start, end = layout.prose_range(label.start, label.end)
        return replace(label, start=start, end=end, **more)

    return replace(
        text,
        mentions=[
            moved(m, heads=tuple(starmap(layout.prose_range, m.heads))) for m in text.mentions
        ],
        pronouns=list(map(moved, text.pronouns)),
        choices=[moved(c, pronoun=layout.prose_range(*c.pronoun)) for c in text.choices],
    )


class MentionGold:
    """A batch's labels by mention. `skipped` gets the pronoun labels that fit no pronoun."""

    def __init__(
        self, mentions: Mentions, texts: Sequence[LabelledText], skipped: list[str] | None = None
    ) -> None:
        self.mentions, n_mentions = mentions, len(mentions)
        self.chain = np.full(n_mentions, _NO_CHAIN)
        self.placed = np.zeros(n_mentions, dtype=bool)  # as `MentionLabel.placed`
        self.labelled = np.zeros(n_mentions, dtype=bool)  # pronouns whose answer is known
        self.options = np.zeros((n_mentions, len(OPTIONS)), dtype=bool)
        self.among_names = np.zeros(n_mentions, dtype=bool)  # GAP: only two names are labelled
        self._chains: dict[tuple[int, str], int] = {}
        self._skipped = [] if skipped is None else skipped
        for doc, text in enumerate(texts):
            self._align(doc, text)

    def number(self, doc: int, chain: str) -> int:
        return self._chains.setdefault((doc, chain), len(self._chains))

    def _align(self, doc: int, text: LabelledText) -> None:
        tokens, mentions = self.mentions.tokens, self.mentions
        first, last = mentions.doc.searchsorted([doc, doc + 1]).tolist()
        offset, text = tokens.doc_offsets[doc], _in_prose(text, tokens.layouts[doc])
        heads = (tokens.char_start[mentions.head[first:last]] - offset).tolist()
        names = [MentionLabel(c.start, c.end, f"name {c.true}") for c in text.choices]
        fits: dict[int, float] = {}
        for label in [*text.mentions, *names]:
            inside = range(
                first + bisect_left(heads, label.start), first + bisect_left(heads, label.end)
            )
            for mention in self._headed_like(label, inside, offset):
                start = tokens.char_start[mentions.start[mention]] - offset
                end = tokens.char_end[mentions.end[mention] - 1] - offset
                fit = (min(end, label.end) - max(start, label.start)) / (
                    max(end, label.end) - min(start, label.start)
                )
                if fit > fits.get(mention, 0):
                    fits[mention], self.chain[mention] = fit, self.number(doc, label.chain)
                    self.placed[mention] = label.placed
        # A coordination and its first member have one head, but only one of them is meant.
        for group in (first + np.flatnonzero(mentions.kind[first:last] == COORDINATION)).tolist():
            if self.chain[group] == self.chain[group + 1] != _NO_CHAIN:
                self.chain[group + (fits[group] >= fits[group + 1])] = _NO_CHAIN

        pronoun_at = {heads[m - first]: m for m in range(first, last) if mentions.third_person[m]}
        for start, chain, kind in [(p.start, p.chain, p.kind) for p in text.pronouns] + [
            (c.pronoun[0], "name True", "name") for c in text.choices
        ]:
            if start not in pronoun_at:
                self._skipped.append(f"{text.place}: no pronoun token at character {start}")
                continue
            pronoun = pronoun_at[start]
            self.labelled[pronoun], self.among_names[pronoun] = True, kind == "name"
            self.chain[pronoun] = _NO_CHAIN if chain is None else self.number(doc, chain)
            self.options[pronoun, _RIGHT_OPTIONS.get(kind, [])] = True

    def _headed_like(self, label: MentionLabel, inside: range, offset: int) -> list[int]:
        tokens, mentions = self.mentions.tokens, self.mentions
        heads = {mention: mentions.head[mention] for mention in inside}
        starts = {mention: tokens.char_start[head] - offset for mention, head in heads.items()}
        marked = [m for m in inside if any(start <= starts[m] < end for start, end in label.heads)]
        if marked or (not label.noun and len(inside) > 1):
            return marked

        def is_top(head: int) -> bool:
            above = tokens.governor[head] if tokens.preposition[head] >= 0 else tokens.head[head]
            return above < 0 or not label.start <= tokens.char_start[above] - offset < label.end

        nouns = [m for m in inside if len(inside) == 1 or mentions.kind[m] != PRONOUN]
        tops = [m for m in nouns if is_top(heads[m])] or nouns[:1]
        return [m for m in tops if heads[m] == heads[tops[0]]]


class Gold(MentionGold):
    """With the right answers for pronouns."""

    def __init__(
        self, discourse: Discourse, texts: Sequence[LabelledText], skipped: list[str] | None = None
    ) -> None:
        super().__init__(discourse.mentions, texts, skipped)
        self.discourse = discourse
        self._spread_over_entities()

    def _spread_over_entities(self) -> None:
        """Corpora that mark one antecedent leave the same name elsewhere unmarked."""
        entity, mentions = self.discourse.entities.of_mention, self.discourse.mentions
        marked = np.flatnonzero((self.chain != _NO_CHAIN) & (mentions.kind != PRONOUN))
        votes = Counter(zip(entity[marked].tolist(), self.chain[marked].tolist(), strict=True))
        by_entity = np.full(len(entity), _NO_CHAIN)
        for (owner, chain), _ in reversed(votes.most_common()):
            by_entity[owner] = chain
        self.implied = np.where(self.chain == _NO_CHAIN, by_entity[entity], _NO_CHAIN)

    def of_pairs(self, pronoun: np.ndarray, mention: np.ndarray) -> np.ndarray:
        """Whether each mention stands for what its pronoun does."""
        kind = self.discourse.mentions.kind[mention]
        wanted, own = self.chain[pronoun], self.chain[mention]
        linked = wanted != _NO_CHAIN
        implied = linked & (self.implied[mention] == wanted)
        right = (linked & (own == wanted)) | (
            implied & ((kind == NAME) | self.among_names[pronoun])
        )
        right |= self._only(SPLIT)[pronoun] & self._only(SPLIT)[mention]
        unknown = implied | ((kind == PRONOUN) & ~self.labelled[mention] & (own == _NO_CHAIN))
        # Two pronouns without a noun may well be the same person.
        unknown |= self.options[pronoun, NOUNLESS] & self.options[mention, NOUNLESS]
        return np.select([right, unknown], [RIGHT, UNKNOWN], WRONG).astype(np.int8)

    def _only(self, option: int) -> np.ndarray:
        return self.options[:, option] & (self.options.sum(axis=1) == 1)

    def of_options(self, pronouns: np.ndarray, has_right_pair: np.ndarray) -> np.ndarray:
        right = self.options[pronouns]
        right[:, MISSING] = ~right.any(axis=1) & ~has_right_pair
        return right.astype(np.int8)
