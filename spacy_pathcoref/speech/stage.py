"""The speech stage."""

import numpy as np

from ..entities.stage import Entities
from ..syntax.mentions import Mentions
from ..syntax.quotes import find_quotes, quote_of_tokens
from .participants import Participants
from .quotations import Attribution
from .turns import find_turns
from .utterances import TAG_LENGTH, Speech


def find_speech(mentions: Mentions, entities: Entities) -> Speech:
    tokens = mentions.tokens
    quotes = find_quotes(tokens)
    quote_of = quote_of_tokens(tokens, quotes)
    participants = Participants(mentions, entities, quote_of)
    quoted, turns = Attribution(participants).utterances(quotes), find_turns(participants)

    turn_of = np.full(len(tokens.index), -1)
    for number, turn in enumerate(turns, len(quoted)):
        turn_of[turn.start : turn.end + 1] = number
    utterances, utterance_of = quoted + turns, np.where(quote_of >= 0, quote_of, turn_of)
    parties = [(said.speaker.mention, said.addressee.mention) for said in utterances]
    speaker_of, addressee_of = np.array([*parties, (-1, -1)])[utterance_of].T
    last_spoken = np.maximum.accumulate(np.where(utterance_of >= 0, tokens.index, -1))
    just_after = (utterance_of < 0) & (tokens.index - last_spoken < 2 * TAG_LENGTH)
    last_speaker = np.where(just_after, speaker_of[last_spoken], -1)
    return Speech(utterances, quote_of, utterance_of, speaker_of, addressee_of, last_speaker)
