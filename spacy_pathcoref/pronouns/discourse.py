"""What a pronoun model reads: a batch's mentions, and what the earlier stages made of them."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..encoding.stage import Encoding, encode
from ..entities.stage import find_entities
from ..models.encoder.runtime import Encoder
from ..speech.stage import find_speech
from ..speech.utterances import Speech
from ..syntax import relations
from ..syntax.mentions import Mentions
from ..syntax.tokens import Tokens
from ..tables.lookup import TableLookup


class Slots(NamedTuple):
    """By mention. A slot is a parent word with a relation, such as the object of "eat"."""

    key: np.ndarray
    filled: np.ndarray  # whether the mention stands in one
    slot_counts: np.ndarray  # how often the tables saw the slot
    word_counts: np.ndarray  # and the mention's word


class Discourse:
    """`pronouns` are the mentions in the third person. `dictionary` is the user's `genders`."""

    def __init__(
        self,
        tokens: Tokens,
        tables: TableLookup,
        dictionary: Mapping[str, int] | None = None,
        encoder: Encoder | None = None,
    ) -> None:
        self.tokens, self.tables, self.encoder = tokens, tables, encoder
        self.mentions = Mentions(tokens)
        self.pronouns = np.flatnonzero(self.mentions.third_person)
        self.entities = find_entities(self.mentions, tables.gender, dictionary)

    @cached_property
    def encoding(self) -> Encoding:
        return encode(self.mentions, self.encoder)

    @cached_property
    def speech(self) -> Speech:
        return find_speech(self.mentions, self.entities)

    @cached_property
    def slots(self) -> Slots:
        head, association = self.mentions.head, self.tables.association
        key, filled = (column[head] for column in relations.slots(self.tokens))
        word = self.tokens.node_hash[head]
        return Slots(key, filled, association.slot_count(key), association.node_count(word))

    def allows(self, pronoun: np.ndarray, candidate: np.ndarray) -> np.ndarray:
        """False for a phrase that holds the pronoun, or that the user gave another gender."""
        mentions = self.mentions
        head, forced = mentions.head[pronoun], self.entities.forced_gender[candidate]
        inside = (mentions.start[candidate] <= head) & (head < mentions.end[candidate])
        return ~inside & ((forced < 0) | (forced == mentions.group[pronoun]))
