"""The answers that a user gave, which a model repeats wherever the same words recur.

Weights that are pushed until a few labels hold get worse everywhere else, so they stay gentle.
"""

from typing import NamedTuple

import numpy as np

from ..bundles import Bundle
from ..syntax.contexts import phrase_keys, word_keys
from ..syntax.mentions import Mentions
from ..syntax.tokens import Tokens

_PREFIX = "remembered."
# In tokens. Farther off, a sentence that recurs would take the phrase of its first occurrence.
_MOST_SHIFT = 4


class Answer(NamedTuple):
    choice: int  # a pronoun's option, or the use of a "one"
    mention: int = -1


class Remembered(NamedTuple):
    """By answer, sorted by `anaphor`. There are only hashes, and none of the user's text."""

    anaphor: np.ndarray
    choice: np.ndarray
    phrase: np.ndarray  # 0 for none
    distance: np.ndarray  # to the phrase, in tokens

    @staticmethod
    def of(model: Bundle) -> "Remembered":
        types = (np.uint64, np.int8, np.uint64, np.int32)
        empty = dict(zip(Remembered._fields, (np.zeros(0, each) for each in types), strict=True))
        return Remembered(**{n: model.arrays.get(_PREFIX + n, none) for n, none in empty.items()})

    @staticmethod
    def given(mentions: Mentions, answers: dict[int, Answer]) -> "Remembered":
        """`answers` are by the anaphors' tokens."""
        at = np.fromiter(answers, np.int64)
        choice, mention = np.array(list(answers.values()), np.int64).reshape(-1, 2).T
        phrase = np.append(phrase_keys(mentions), np.uint64(0))[mention]
        distance = np.append(mentions.head, 0)[mention] - at
        keys = word_keys(mentions.tokens, at)
        return Remembered(keys, choice.astype(np.int8), phrase, distance.astype(np.int32))

    def updated(self, newer: "Remembered") -> "Remembered":
        kept = ~np.isin(self.anaphor, newer.anaphor)
        columns = [np.append(old[kept], new) for old, new in zip(self, newer, strict=True)]
        order = np.argsort(columns[0], kind="stable")
        return Remembered(*(column[order] for column in columns))

    def bundled(self) -> Bundle:
        return Bundle("model", {}, {_PREFIX + n: column for n, column in self._asdict().items()})

    def knows_any(self, tokens: Tokens, anaphors: np.ndarray) -> bool:
        return bool(len(self.anaphor) and np.isin(word_keys(tokens, anaphors), self.anaphor).any())

    def recall(self, mentions: Mentions, anaphors: np.ndarray) -> dict[int, Answer]:
        """By place among these tokens. An answer whose phrase is not in its place is left out."""
        if not len(self.anaphor):
            return {}
        tokens = mentions.tokens
        keys = word_keys(tokens, anaphors)
        first, end = (self.anaphor.searchsorted(keys, side) for side in ("left", "right"))
        if not (known := np.flatnonzero(first < end).tolist()):
            return {}
        phrases = phrase_keys(mentions)
        order = np.argsort(phrases)
        phrases, found = phrases[order], {}
        for place in known:
            at, fitting = anaphors[place], []
            for row in range(first[place], end[place]):
                choice, key = int(self.choice[row]), self.phrase[row]
                fitting += [] if key else [(0, Answer(choice))]
                alike = order[phrases.searchsorted(key) : phrases.searchsorted(key, "right")]
                for mention in alike[mentions.doc[alike] == tokens.doc[at]].tolist():
                    gap = abs(mentions.head[mention] - at - self.distance[row])
                    fitting += [(gap, Answer(choice, mention))] if gap <= _MOST_SHIFT else []
            if fitting:
                found[place] = min(fitting)[1]
        return found
