"""The turns of a transcript, which `Name:` labels open."""

import numpy as np

from ..syntax import lexicon
from ..syntax.hashing import combine
from ..syntax.mentions import NAME, turn_labels
from .participants import Participants
from .utterances import NOBODY, Party, Utterance

_LONGEST_TURN = 3000  # tokens


def find_turns(people: Participants) -> list[Utterance]:
    mentions, tokens = people.mentions, people.mentions.tokens
    starts, heads = turn_labels(tokens)
    if not len(heads):
        return []
    speakers, doc = mentions.at[heads], tokens.doc[heads]
    _, label, n_turns = np.unique(
        combine(doc, tokens.word_hash[heads]), return_inverse=True, return_counts=True
    )
    # "Note:" and a title page's "London:" open lines too. A speaker is a person or has several
    # turns, and a label that nobody answers holds only for its paragraph.
    person = people.person[speakers]
    speaks = (person | (n_turns[label] > 1)) & ~tokens.word_in(lexicon.HEADINGS)[heads]
    in_reach = (np.diff(doc) == 0) & (np.diff(heads) < _LONGEST_TURN) & (np.diff(label) != 0)
    answered = np.append(in_reach, False) | np.append(False, in_reach)
    answered = (np.bincount(label, answered) > 0)[label]
    speaks &= person | answered
    answered &= np.bincount(doc[speaks], minlength=len(tokens.docs))[doc] > 1
    ends = np.minimum(
        np.append(starts[1:], len(tokens.index)), tokens.doc.searchsorted(doc, side="right")
    )
    last = np.where(answered, np.minimum(heads + _LONGEST_TURN, ends - 1), heads)
    ends = np.minimum(ends, tokens.paragraph.searchsorted(tokens.paragraph[last], side="right"))

    rows = zip(*(column[speaks].tolist() for column in (heads, ends, speakers)), strict=True)
    turns = [Utterance(head + 2, end - 1, Party(speaker, "turn")) for head, end, speaker in rows]
    vocatives = np.flatnonzero(people.called & (mentions.kind == NAME))
    called_at, entity = mentions.head[vocatives], people.entities.of_mention
    for place, turn in enumerate(turns):
        first, stop = called_at.searchsorted([turn.start, turn.end + 1])
        neighbours = turns[max(place - 1, 0) : place] + turns[place + 1 : place + 2]
        choices = [Party(int(name), "vocative") for name in vocatives[first:stop][:1]]
        choices += [Party(other.speaker.mention, "other_party") for other in neighbours]
        own = turn.speaker.mention
        others = (
            party
            for party in choices
            if mentions.doc[party.mention] == mentions.doc[own]
            and entity[party.mention] != entity[own]
        )
        turn.addressee = next(others, NOBODY)
    return turns
