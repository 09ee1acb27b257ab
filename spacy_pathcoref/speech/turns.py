"""Who speaks in each turn, and to whom at a first guess. Mentions are numbers, and -1 is none."""

import numpy as np

from ..entities.personhood import human_share
from ..syntax.hashing import hash_words
from ..syntax.labels import ENTITIES
from ..syntax.mentions import NAME
from ..syntax.turns import spelling
from ..tables.gender import read_headword
from ..tables.lookup import TableLookup
from .participants import Participants

_SEEN_AS_NAME, _SEEN_AS_WORD = 5, 50  # times, from which the tables know a label
_THING, _PERSON = 0.4, 0.62  # how human it is


class Turns:
    """By turn, with a last row for what lies in none."""

    def __init__(self, people: Participants, tables: TableLookup) -> None:
        mentions, tokens = people.mentions, people.mentions.tokens
        turns = mentions.turns
        self.sure = np.array([*(turn.sure for turn in turns), False])
        self.speaker = np.array([*(mentions.named_by(turn.speaker) for turn in turns), -1])
        speaks = np.append(_are_speakers(people, tables, self.speaker[:-1]), False)
        self.speaker[~speaks] = -1
        self.of_token = np.full(len(tokens.index), -1)
        for number in np.flatnonzero(speaks).tolist():
            self.of_token[turns[number].start : turns[number].end] = number
        self.hearers = [list(map(mentions.named_by, turn.hearers)) for turn in turns]
        self.n_hearers = np.array([*map(len, self.hearers), 0])
        self.first_hearer = np.array([*(each[0] if each else -1 for each in self.hearers), -1])
        # The first label with the same spelling stands for all of one speaker's.
        self.voices: dict[tuple[int, str], int] = {}  # by Doc and spelling
        self.voice_of: dict[int, int] = {}  # by label
        for name in (name for turn in turns for name in (turn.speaker, *turn.hearers)):
            if (mention := mentions.named_by(name)) >= 0:
                key = int(mentions.doc[mention]), spelling(tokens, name)
                self.voice_of[mention] = self.voices.setdefault(key, mention)
        self.voice = np.array([self.voice_of.get(label, -1) for label in self.speaker.tolist()])
        # An empty turn may start where the next Doc does.
        docs = tokens.doc[[turn.start - (turn.start == turn.end) for turn in turns]].tolist()
        self.before, self.after = self._others(docs, 1), self._others(docs, -1)
        self.neighbour = np.where(self.before >= 0, self.before, self.after)
        self.addressee = self._addressees(people)

    def __len__(self) -> int:
        return len(self.hearers)

    def _others(self, doc: list[int], step: int) -> np.ndarray:
        """The nearest turn of another voice, on one side."""
        other, voice = [-1] * (len(self) + 1), self.voice.tolist()
        order = range(len(self))[::step]
        for last, turn in zip(order, order[1:], strict=False):
            if doc[last] == doc[turn]:
                other[turn] = other[last] if voice[last] == voice[turn] >= 0 else last
        return np.array(other)

    def _addressees(self, people: Participants) -> np.ndarray:
        mentions = people.mentions
        hearer = self.first_hearer
        addressee = np.where(hearer >= 0, hearer, self.speaker[self.neighbour])
        if len(self):
            called = np.flatnonzero(people.called & (mentions.kind == NAME))[::-1]
            addressee[self.of_token[mentions.head[called]]] = called
        addressee[-1] = -1
        return addressee


def _are_speakers(people: Participants, tables: TableLookup, label: np.ndarray) -> np.ndarray:
    """False for a heading, such as "Problem:". One in doubt, such as "April:", goes by the rest."""
    mentions, entities, tokens = people.mentions, people.entities, people.mentions.tokens
    given = np.array([turn.given for turn in mentions.turns], bool) | (label < 0)
    if given.all():
        return given
    distinct, which = np.unique(list(map(mentions.text, label.tolist())), return_inverse=True)
    as_name, seen = tables.gender.estimate([read_headword(text.title(), True) for text in distinct])
    as_word = hash_words(text.lower().split()[-1].removesuffix("s") for text in distinct)
    is_known = (seen > _SEEN_AS_NAME) | (tables.association.node_count(as_word) > _SEEN_AS_WORD)
    recognised = ENTITIES.encode(tokens.entity_id[mentions.head[label]])
    is_known = is_known[which] | ENTITIES.among("DATE GPE LANGUAGE NORP")[recognised]
    human = np.maximum(human_share(as_name)[which], human_share(entities.own.gender[label]))
    person = (human > _PERSON) & ~ENTITIES.among("DATE")[recognised]
    person = ~given & (person | (entities.listed[label] >= 0) | mentions.is_role[label])
    thing = ~given & ~person & is_known & (human < _THING)
    doc = mentions.doc[label]
    has_person, has_thing = (np.bincount(doc, flags)[doc] > 0 for flags in (person, thing))
    return given | person | (~thing & (has_person | ~(is_known | has_thing)))
