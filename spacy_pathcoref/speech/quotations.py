"""A batch's quotations as arrays. One that runs over several paragraphs is one."""

import numpy as np

from ..syntax import lexicon
from ..syntax.quotes import Quote, quote_of_tokens
from ..syntax.tokens import Tokens, running_count

REACH = 12  # how many turns away another still tells of a speaker
_TAG_LENGTH = 3  # tokens up to its verb
_LONGEST_ASIDE = 60  # tokens of narration within one turn


class Quotations:
    """By quotation: its first and last token, and its `turn` in the dialogue.

    A turn is a paragraph's quotations, up to a second "she said". Turns of different Docs, and
    nested quotations, get numbers that are out of each other's reach.
    """

    def __init__(self, tokens: Tokens, quotes: list[Quote]) -> None:
        self.tokens, nested = tokens, []
        starts: list[int] = []
        ends: list[int] = []
        numbers, outer = [], -1
        for quote in quotes:
            if quote.continues and not quote.nested and outer >= 0:
                ends[outer] = quote.end
                numbers.append(outer)
                continue
            numbers.append(len(starts))
            outer = outer if quote.nested else len(starts)
            starts.append(quote.start)
            ends.append(quote.end)
            nested.append(quote.nested)
        self.start, self.end = np.array(starts, np.int64), np.array(ends, np.int64)
        self.nested = np.array(nested, bool)
        self.of_token = np.array([*numbers, -1])[quote_of_tokens(tokens, quotes)]  # the innermost
        self.around = np.where(self.nested, self.of_token[self.start - 1], -1)
        self.doc, self.index = tokens.doc[self.start], np.arange(len(starts))
        self.narrated = running_count(self.of_token < 0)  # tokens, before each token

        spoken = np.flatnonzero(~self.nested)
        start, last_end = self.start[spoken], np.append(-1, self.end[spoken[:-1]])[: len(spoken)]
        gap = start - last_end - 1
        opens = (tokens.paragraph[start] != tokens.paragraph[last_end]) | (gap == 0)
        opens |= _has_second_tag(tokens, start, self.end[spoken], opens)
        steps = np.where(
            tokens.doc[start] != tokens.doc[last_end], 2 * REACH, opens | (gap > _LONGEST_ASIDE)
        )
        self.turn = np.zeros(len(starts), np.int64)
        self.turn[spoken] = np.cumsum(steps)
        self.turn[self.nested] = steps.sum() + 2 * REACH * np.arange(1, self.nested.sum() + 1)

    def __len__(self) -> int:
        return len(self.start)

    def count(self, flags: np.ndarray) -> np.ndarray:
        """By quotation: how many of its tokens have the flag."""
        counts = running_count(flags)
        return counts[self.end + 1] - counts[self.start]


def _has_second_tag(
    tokens: Tokens, start: np.ndarray, end: np.ndarray, opens: np.ndarray
) -> np.ndarray:
    """Whether each quotation has a verb of speech after it, as an earlier one of its run has."""
    verbs = running_count(tokens.lemma_in(lexicon.SPEECH_VERBS))
    after = np.minimum(end + 1 + _TAG_LENGTH, np.append(start[1:], len(tokens.index)))
    tagged = (verbs[after] > verbs[np.minimum(end + 1, after)]) & ~tokens.word_in({"."})[end - 1]
    counts = running_count(tagged)[:-1]
    earlier = counts - np.maximum.accumulate(counts * opens)
    return tagged & (earlier > 0) & tokens.word_in({"."})[start - 1]
