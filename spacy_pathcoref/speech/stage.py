"""What can be told of speech before the pronouns are resolved."""

from dataclasses import dataclass

import numpy as np

from ..entities.stage import Entities
from ..models.network import Network
from ..syntax import lexicon
from ..syntax.mentions import NAME, Mentions
from ..syntax.quotes import Quote
from ..tables.lookup import TableLookup
from .cues import Cues, find_cues
from .participants import Participants
from .quotations import Quotations
from .turns import Turns

_JUST_AFTER = 16  # tokens


@dataclass(frozen=True)
class Speech:
    """The arrays are by token, and about the innermost quotation or turn. They hold mentions,
    which may be pronouns ("she said"), or -1."""

    people: Participants
    cues: Cues
    turns: Turns
    quote_of: np.ndarray
    utterance_of: np.ndarray  # the turns are numbered after the quotations
    speaker_of: np.ndarray
    addressee_of: np.ndarray
    last_speaker: np.ndarray  # in narration just after an utterance: who spoke it

    def narrating(self) -> np.ndarray:
        """The mentions that are a narrator's I, me and my."""
        mentions = self.people.mentions
        own = (mentions.group == lexicon.SPEAKER) & (self.utterance_of[mentions.head] < 0)
        return np.flatnonzero(own)


def find_speech(
    mentions: Mentions,
    entities: Entities,
    quotes: list[Quote],
    tables: TableLookup,
    network: Network | None,
) -> Speech:
    tokens = mentions.tokens
    quotations = Quotations(tokens, quotes)
    people = Participants(mentions, entities, quotations)
    cues, turns = find_cues(people, network), Turns(people, tables)

    turn_of = np.where(turns.of_token >= 0, turns.of_token + len(quotations), -1)
    quote_of = quotations.of_token
    utterance_of = np.where(quote_of >= 0, quote_of, turn_of)
    called = np.full(len(quotations), -1)
    if len(quotations):
        is_called = people.called & (mentions.kind == NAME) & (people.quoted_in >= 0)
        names = np.flatnonzero(is_called)[::-1]  # so that a quotation's first one is kept
        called[people.quoted_in[names]] = names
    speaker_of, addressee_of = (
        np.concatenate(parties)[utterance_of]
        for parties in ((cues.best(), turns.speaker), (called, turns.addressee))
    )
    last_spoken = np.maximum.accumulate(np.where(utterance_of >= 0, tokens.index, -1))
    just_after = (utterance_of < 0) & (tokens.index - last_spoken < _JUST_AFTER)
    last_speaker = np.where(just_after, speaker_of[last_spoken], -1)
    return Speech(
        people, cues, turns, quote_of, utterance_of, speaker_of, addressee_of, last_speaker
    )
