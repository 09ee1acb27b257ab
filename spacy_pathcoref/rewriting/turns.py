"""Whose turn each character of a Doc's prose is in."""

from bisect import bisect_right

from ..syntax.tokens import Tokens
from ..syntax.turns import find_turns, spelling


class TurnIndex:
    def __init__(self, tokens: Tokens | None) -> None:
        """None for a Doc that is known to have no turns."""
        self._starts, self._ends, self._voices, self._labels = [], [], list[str](), set[int]()
        if tokens is None:
            return
        turns = [turn for turn in find_turns(tokens) if turn.answered]
        self._starts = tokens.char_start[[turn.start for turn in turns]].tolist()
        self._ends = tokens.char_start[[turn.end for turn in turns]].tolist()
        # Each turn without a name may be another party's.
        self._voices = [spelling(tokens, t.speaker) or f"\n{t.start}" for t in turns]
        names = (name for turn in turns for name in (turn.speaker, *turn.hearers) if name)
        self._labels = {int(tokens.char_start[token]) for name in names for token in name}

    def voice(self, offset: int) -> str | None:
        """What all of one speaker's turns share. None outside the turns."""
        place = bisect_right(self._starts, offset) - 1
        return self._voices[place] if place >= 0 and offset < self._ends[place] else None

    def is_label(self, offset: int) -> bool:
        return offset in self._labels

    @property
    def has_two_parties(self) -> bool:
        return len(set(self._voices) - {"system", "developer", "tool"}) == 2
