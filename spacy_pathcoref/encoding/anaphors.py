"""The tokens that the encoder scores, and the mentions that each kind of them may choose."""

import numpy as np

from ..syntax import lexicon
from ..syntax.descriptions import find_partners, may_describe
from ..syntax.mentions import COORDINATION, NAME, PRONOUN, Mentions
from ..syntax.quotes import find_quotes, quote_of_tokens

# What a token is to the encoder; 0 is for nothing. A quotation is its opening mark.
THIRD_PERSON, ONE, NAMING, DESCRIBING, QUOTING = range(1, 6)


class Anaphors:
    """`role` is by token. An encoder that was not trained on entities has only the first two."""

    def __init__(self, mentions: Mentions, with_entities: bool) -> None:
        self.mentions, tokens = mentions, mentions.tokens
        self.role = np.zeros(len(tokens.index), np.int8)
        self._quoted = np.zeros(len(mentions), bool)
        if with_entities:
            quotes = find_quotes(tokens)
            self._quoted = quote_of_tokens(tokens, quotes)[mentions.head] >= 0
            self.role[mentions.head[mentions.kind == NAME]] = NAMING
            self.role[mentions.head[may_describe(mentions, find_partners(mentions))]] = DESCRIBING
            self.role[[q.start for q in quotes if not (q.continues or q.nested)]] = QUOTING
        self.role[tokens.word_in(lexicon.ONES)] = ONE
        self.role[mentions.head[mentions.third_person]] = THIRD_PERSON

    def may_choose(self, anaphor: np.ndarray, mention: np.ndarray) -> np.ndarray:
        """For names, descriptions and quotations. A speaker is a name, or stands in narration."""
        mentions, role = self.mentions, self.role[anaphor]
        kind, head = mentions.kind[mention], mentions.head[mention]
        is_name = kind == NAME
        speaks = is_name | (~self._quoted[mention] & (mentions.group[mention] != lexicon.ADDRESSEE))
        describes = is_name | ((kind != PRONOUN) & (head < anaphor))
        allowed = np.select([role == QUOTING, role == DESCRIBING], [speaks, describes], is_name)
        return allowed & (head != anaphor)


def linkable(mentions: Mentions, anaphor: np.ndarray, mention: np.ndarray) -> np.ndarray:
    """Whether each token may link to each mention: an earlier one, or a noun of its sentence."""
    head, pronoun = mentions.head[mention], mentions.kind[mention] == PRONOUN
    later = ~pronoun & (mentions.sentence[mention] == mentions.tokens.sentence[anaphor])
    holds = (mentions.start[mention] <= anaphor) & (anaphor < mentions.end[mention])
    agrees = ~pronoun | (mentions.group[mention] == mentions.tokens.group[anaphor])
    return ((head < anaphor) | later) & ~holds & agrees


def can_give_sense(mentions: Mentions, one: np.ndarray, mention: np.ndarray) -> np.ndarray:
    noun = ~np.isin(mentions.kind[mention], (PRONOUN, COORDINATION))
    noun &= ~mentions.tokens.word_in(lexicon.ONES)[mentions.head[mention]]
    return noun & linkable(mentions, one, mention)
