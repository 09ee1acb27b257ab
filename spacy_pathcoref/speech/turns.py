"""The turns of a transcript, which `Name:` labels open."""

import numpy as np

from ..syntax import lexicon
from ..syntax.hashing import combine
from ..syntax.mentions import turn_labels
from .participants import Participants
from .utterances import NOBODY, Party, Utterance


def find_turns(participants: Participants) -> list[Utterance]:
    mentions, tokens = participants.mentions, participants.mentions.tokens
    starts, heads = turn_labels(tokens)
    speakers, doc = mentions.at[heads], tokens.doc[heads]
    # "Note:" and "Date:" open lines too. A speaker is a person, or has several turns.
    _, label, n_turns = np.unique(
        combine(doc, tokens.word_hash[heads]), return_inverse=True, return_counts=True
    )
    speaks = participants.person[speakers] | (n_turns[label] > 1)
    speaks &= ~tokens.word_in(lexicon.HEADINGS)[heads]
    next_label = np.append(starts[1:], len(tokens.index))[: len(heads)]
    ends = np.minimum(next_label, tokens.doc.searchsorted(doc, side="right"))
    # A label that stands alone in its Doc holds only for its paragraph.
    alone = np.bincount(doc[speaks], minlength=len(tokens.docs))[doc] < 2
    paragraph_ends = tokens.paragraph.searchsorted(tokens.paragraph[heads], side="right")
    ends = np.where(alone, np.minimum(ends, paragraph_ends), ends)

    rows = zip(*(column[speaks].tolist() for column in (heads, ends, speakers)), strict=True)
    turns = [Utterance(head + 2, end - 1, Party(speaker, "turn")) for head, end, speaker in rows]
    for place, turn in enumerate(turns):
        others = (
            neighbour.speaker
            for neighbour in turns[max(place - 1, 0) : place] + turns[place + 1 : place + 2]
            if mentions.doc[neighbour.speaker.mention] == mentions.doc[turn.speaker.mention]
            and not participants.same(neighbour.speaker, turn.speaker)
        )
        turn.addressee = participants.addressee(turn, next(others, NOBODY))
    return turns
