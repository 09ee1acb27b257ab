"""What a pronoun model reads: a batch's mentions, and what the earlier stages made of them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..encoding.evidence import Heard
from ..encoding.stage import Encoding, encode
from ..entities.genders import look_up_genders
from ..entities.stage import find_entities
from ..entities.traits import Traits
from ..models.encoder.runtime import Encoder
from ..models.remembered import Answer
from ..speech.stage import Speech, find_speech
from ..syntax import lexicon, relations
from ..syntax.mentions import Mentions
from ..syntax.quotes import find_quotes
from ..syntax.tokens import Tokens
from ..tables.lookup import TableLookup
from .reading import Reading, shipped_reading


class Slots(NamedTuple):
    """By mention. A slot is a parent word with a relation, such as the object of "eat"."""

    key: np.ndarray
    filled: np.ndarray  # whether the mention stands in one
    slot_counts: np.ndarray  # how often the tables saw the slot
    word_counts: np.ndarray  # and the mention's word


class Discourse:
    """`pronouns` are the mentions in the third person."""

    def __init__(
        self,
        tokens: Tokens,
        tables: TableLookup,
        reading: Reading | None = None,
        encoder: Encoder | None = None,
    ) -> None:
        self.tokens, self.tables, self.encoder = tokens, tables, encoder
        self.reading = reading = reading or shipped_reading()
        reading.cast.mark_names(tokens)
        self.mentions, self._quotes = Mentions(tokens), find_quotes(tokens)
        self.pronouns = np.flatnonzero(self.mentions.third_person)
        own = look_up_genders(self.mentions, tables.gender, reading.genders)
        self.traits = Traits(self.mentions, tables, own, self._quotes)
        self.entities = find_entities(
            self.traits,
            reading.entity_model,
            reading.cast,
            reading.rulings,
            self.heard,
            reading.threshold,
        )

    @cached_property
    def encoding(self) -> Encoding:
        return encode(self.mentions, self.encoder)

    @cached_property
    def heard(self) -> Heard | None:
        """None unless the encoder was trained on entities and quotations."""
        reads = self.encoder is not None and self.encoder.reads_entities
        return Heard(self.mentions, self.encoding) if reads else None

    @cached_property
    def speech(self) -> Speech:
        cues = self.reading.speech_model.networks.get("cues")
        return find_speech(self.mentions, self.entities, self._quotes, self.tables, cues)

    @cached_property
    def remembered(self) -> dict[int, Answer]:
        """By pronoun: what the user answered in training, unless the settings now forbid it."""
        known, pronouns = self.reading.remembered, self.pronouns
        found = known.recall(self.mentions, self.mentions.head[pronouns]) if known else {}
        return {
            int(pronouns[place]): answer
            for place, answer in found.items()
            if answer.mention < 0 or self.allows(pronouns[place], np.array(answer.mention))
        }

    @cached_property
    def slots(self) -> Slots:
        head, association = self.mentions.head, self.tables.association
        key, filled = (column[head] for column in relations.slots(self.tokens))
        word = self.tokens.node_hash[head]
        return Slots(key, filled, association.slot_count(key), association.node_count(word))

    def allows(self, pronoun: np.ndarray, candidate: np.ndarray) -> np.ndarray:
        """False for a phrase that holds the pronoun, or that the user gave another gender. A
        speaker's label stands only for a "he" or "she", and only if it is a name."""
        mentions = self.mentions
        head, forced = mentions.head[pronoun], self.entities.forced_gender[candidate]
        inside = (mentions.start[candidate] <= head) & (head < mentions.end[candidate])
        is_person = (mentions.group[pronoun] <= lexicon.FEM) & ~mentions.is_role[candidate]
        speaks = mentions.is_label[candidate] & ~is_person
        return ~inside & ~speaks & ((forced < 0) | (forced == mentions.group[pronoun]))
