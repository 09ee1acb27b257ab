"""Cuts a batch's text into the windows that the encoder reads."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..models.encoder.shapes import Reach, Window
from ..syntax.mentions import COORDINATION, NAME, PRONOUN, Mentions
from ..syntax.plain_text import straighten
from ..syntax.tokens import running_count

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_LONGEST_WORD = 40  # characters; the rest of an address or a row of dashes is not read
_MENTION_STEPS = np.array([-12, -5, -2, -1, 0, 1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50])
_SENTENCE_STEPS = np.array([-1, 0, 1, 2, 3, 4, 6, 10])


class Placed(NamedTuple):
    """A window, with the tokens of its anaphors and the numbers of its mentions."""

    window: Window
    anaphors: np.ndarray
    mentions: np.ndarray


class Subwords:
    """Of one Doc of the batch, so that nothing depends on the others."""

    def __init__(self, mentions: Mentions, doc: int, tokenizer: "Tokenizer") -> None:
        self.mentions = mentions
        tokens = mentions.tokens
        self._first, last = tokens.doc.searchsorted([doc, doc + 1]).tolist()
        own = slice(self._first, last)
        starts, ends = tokens.char_start[own], tokens.char_end[own]
        gaps = np.where(tokens.newlines_before[own] > 1, "\n", " ")
        gaps[starts == np.append(starts[:1], ends[:-1])] = ""
        gaps[0] = " "
        ends = np.minimum(ends, starts + _LONGEST_WORD)
        words = [
            gap + tokens.text[start:end]
            for gap, start, end in zip(gaps.tolist(), starts.tolist(), ends.tolist(), strict=True)
        ]
        encoded = tokenizer.encode(straighten("".join(words)))
        self._opening, *_, self._closing = ids = encoded.ids
        self.ids = np.array(ids[1:-1], dtype=np.int64)
        subword_ends = np.array(encoded.offsets[1:-1]).reshape(-1, 2)[:, 1]
        bounds = running_count(np.array(list(map(len, words))))
        # By token of the Doc. One subword may cover two tokens, as in "cannot".
        self._start = subword_ends.searchsorted(bounds[:-1] + (gaps != ""), side="right")
        self._end = subword_ends.searchsorted(bounds[1:]) + 1
        self._sentences = np.append(self._start[tokens.starts_sentence[own]], len(self.ids))

        self._own = np.arange(*mentions.doc.searchsorted([doc, doc + 1]))
        kind, head = mentions.kind[self._own], mentions.head[self._own]
        last_word = np.select(
            [kind == COORDINATION, kind == NAME],
            [mentions.end[self._own] - 1, mentions.base_end[self._own] - 1],
            head,
        )
        self._heads = self._start[head - self._first]
        self._spans = np.stack(
            [
                self._start[mentions.name_start[self._own] - self._first],
                self._end[last_word - self._first],
            ],
            axis=1,
        )

    def windows(self, anaphors: np.ndarray, reach: Reach) -> Iterator[Placed]:
        """Each of these tokens is in one window. Text far from all of them is in none."""
        at = self._start[anaphors - self._first]
        done = 0
        while done < len(at):
            start = self._opening_near(int(at[done]) - reach.before, reach.before // 4)
            limit = start + reach.length
            room = limit - reach.after * (limit < len(self.ids))
            last = done
            while (
                last + 1 < len(at)
                and at[last + 1] < room
                and at[last + 1] - at[last] <= reach.before + reach.after
            ):
                last += 1
            end = self._opening_near(int(at[last]) + 1 + reach.after, reach.after // 2)
            yield self._window(anaphors[done : last + 1], start, min(end, limit))
            done = last + 1

    def _opening_near(self, position: int, slack: int) -> int:
        """The start of a sentence if there is one so near, else the position itself."""
        position = min(max(position, 0), len(self.ids))
        after = self._sentences.searchsorted(position)
        around = self._sentences[max(after - 1, 0) : after + 1]
        nearest = int(around[np.abs(around - position).argmin()])
        return nearest if abs(nearest - position) <= slack else position

    def _window(self, anaphors: np.ndarray, start: int, end: int) -> Placed:
        mentions, tokens = self.mentions, self.mentions.tokens
        inside = slice(*self._heads.searchsorted([start, end]))
        chosen = self._own[inside]
        steps = mentions.head.searchsorted(anaphors)[:, None] - chosen
        sentences = tokens.sentence[anaphors, None] - mentions.sentence[chosen]
        same_group = mentions.group[chosen] == tokens.group[anaphors, None]
        kinds = 2 * mentions.kind[chosen] + np.where(
            mentions.kind[chosen] == PRONOUN, same_group, mentions.plural[chosen]
        )
        codes = [
            _MENTION_STEPS.searchsorted(steps, side="right"),
            20 + _SENTENCE_STEPS.searchsorted(sentences, side="right"),
            30 + kinds,
        ]
        window = Window(
            np.concatenate([[self._opening], self.ids[start:end], [self._closing]]),
            self._start[anaphors - self._first] - start + 1,
            self._spans[inside].clip(start, end) - start + 1,
            np.stack(codes, axis=-1).astype(np.int8),
        )
        return Placed(window, anaphors, chosen)
