"""What a conversation keeps of its turns. Its size is bounded, and so is the time for the next."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ..followups.anaphors import SHORT_TURN
from .sentences import Key, Sentence

_TOPICS = 5  # so many of the latest referents stay, however long ago they were named
_OLDEST = 30  # turns
# In tokens: for the last long turn, for each earlier one's openings, and for all else together.
_LAST_LONG, _OPENINGS, _OTHERS = 320, 45, 230
_LONG_LASTS = 4  # turns


class Remembered(NamedTuple):
    """An anaphor's answer."""

    anaphor: Key
    referent: Key
    confidence: float
    is_same: bool


@dataclass(frozen=True)
class Memory:
    n_turns: int = 0
    sentences: list[Sentence] = field(default_factory=list)
    answers: list[Remembered] = field(default_factory=list)

    def after(self, sentences: list[Sentence], answers: list[Remembered]) -> "Memory":
        """With one more turn."""
        n_turns, answers = self.n_turns + 1, self.answers + answers
        referents = (
            each.referent for each in answers[::-1] if each.referent.turn != each.anaphor.turn
        )
        topics = list(dict.fromkeys(referents))[:_TOPICS]
        kept = _worth_keeping(self.sentences + sentences, topics, n_turns)
        by_turn = {turn: list(own) for turn, own in groupby(kept, lambda each: each.turn)}

        def is_kept(key: Key) -> bool:
            return any(sentence.holds(key) for sentence in by_turn.get(key.turn, ()))

        return Memory(
            n_turns, kept, [a for a in answers if is_kept(a.anaphor) and is_kept(a.referent)]
        )


def _worth_keeping(sentences: list[Sentence], topics: list[Key], n_turns: int) -> list[Sentence]:
    kept = {
        id(found) for key in topics if (found := next((s for s in sentences if s.holds(key)), None))
    }
    recent = [sentence for sentence in sentences if n_turns - sentence.turn <= _OLDEST]
    kept.update(id(sentence) for sentence in recent[:1] if sentence.turn == 0)
    turns = [list(own) for _, own in groupby(recent, lambda sentence: sentence.turn)][::-1]
    long_ones = [turn for turn in turns if turn[0].turn_length > SHORT_TURN]
    if long_ones and n_turns - long_ones[0][0].turn <= _LONG_LASTS:
        kept.update(map(id, _fitting(_by_weight(long_ones.pop(0)), _LAST_LONG)))
    others = [s for turn in turns if turn[0].turn_length <= SHORT_TURN for s in turn]
    others += [s for turn in long_ones for s in _fitting(_by_weight(turn), _OPENINGS)]
    kept.update(map(id, _fitting(others, _OTHERS)))
    return [sentence for sentence in sentences if id(sentence) in kept]


def _by_weight(turn: list[Sentence]) -> list[Sentence]:
    """Its first sentence, those that open the entries of a list, its last, and then the rest."""
    openers = [now for last, now in zip(turn, turn[1:], strict=False) if 0 < now.item != last.item]
    return list({id(each): each for each in (turn[0], *openers, turn[-1], *turn)}.values())


def _fitting(sentences: list[Sentence], room: int) -> list[Sentence]:
    """The first of them, as far as there is room."""
    for number, sentence in enumerate(sentences):
        if (room := room - len(sentence)) < 0:
            return sentences[:number]
    return sentences
