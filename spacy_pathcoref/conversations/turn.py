"""One resolved turn of a conversation."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from ..followups.anaphors import PERSONAL, SENSE
from ..followups.stage import Decision
from ..records.views import Pronoun, Records
from ..rewriting import MIN_CONFIDENCE, Options, Replacement, apply_replacements, find_replacements
from ..rewriting.pointing import PhraseLink
from .reading import Seen

TURN_OPTIONS = Options(minimal=True)


class Turn:
    """`index` counts the conversation's turns from 0. All offsets count from a turn's start."""

    def __init__(
        self, text: str, speaker: str, index: int, seen: Seen | None, decisions: list[Decision]
    ) -> None:
        self.text, self.speaker, self.index = text, speaker, index
        self._window = seen and seen.window
        self._phrases: list[PhraseLink] = []
        for anaphor, _, answers in decisions:
            if seen and len(answers) == 1 and anaphor.kind not in (PERSONAL, SENSE):
                tokens, mentions, answer = seen.scene.tokens, seen.scene.mentions, answers[0]
                first, last = mentions.start[answer.referent], mentions.end[answer.referent] - 1
                starts = tokens.char_start[[anaphor.start, first]].tolist()
                ends = tokens.char_end[[anaphor.end - 1, last]].tolist()
                self._phrases.append(
                    PhraseLink(starts[0], ends[0], (starts[1], ends[1]), answer.confidence)
                )

    def replacements(
        self,
        *,
        minimal: bool = True,
        names: bool = False,
        min_confidence: float = MIN_CONFIDENCE,
        quotes: bool = True,
        speakers: bool = False,
    ) -> list[Replacement]:
        """The edits that `resolved_text` makes, in order."""
        options = Options(minimal, names, min_confidence, quotes, speakers)
        if (window := self._window) is None:
            return []
        start = window.start
        edits = find_replacements(
            window.doc, start, start + len(self.text), options, in_turn=True, phrases=self._phrases
        )
        return [
            replace(e, start_char=e.start_char - start, end_char=e.end_char - start) for e in edits
        ]

    def resolved_text(
        self,
        *,
        minimal: bool = True,
        names: bool = False,
        min_confidence: float = MIN_CONFIDENCE,
        quotes: bool = True,
        speakers: bool = False,
    ) -> str:
        """The text, so that it stands alone. The options are those of `Coref.resolved_text`."""
        edits = self.replacements(
            minimal=minimal,
            names=names,
            min_confidence=min_confidence,
            quotes=quotes,
            speakers=speakers,
        )
        return apply_replacements(self.text, 0, edits)

    def to_json(self, **options: Any) -> dict[str, Any]:
        """Plain data. The options are those of `resolved_text`."""
        edits = self.replacements(**options)
        return {
            "turn": self.index,
            "speaker": self.speaker,
            "text": self.text,
            "resolved_text": apply_replacements(self.text, 0, edits),
            "replacements": list(map(asdict, edits)),
            "anaphors": sorted(self._anaphors(), key=lambda anaphor: anaphor["start_char"]),
        }

    def _anaphors(self) -> Iterator[dict[str, Any]]:
        if (window := self._window) is None:
            return
        records, layout = Records(window.doc), window.layout
        picked: set[int] = set()
        for start, end, referent, confidence in self._phrases:
            own = layout.source_range(start, end)
            picked.update(range(*own))
            yield self._anaphor(own, "phrase", layout.source_range(*referent), confidence)
        for record in (*records.pronouns, *(one for one in records.ones if one.use == "anaphoric")):
            start = record.token.idx
            if start < window.start or start in picked:
                continue
            own, members = (start, start + len(record.token)), []
            if isinstance(record, Pronoun):
                kind, span, members = "pronoun", record.referent, record.members
            else:
                kind, span = "one", record.antecedent
            bounds = span and (span.start_char, span.end_char)
            yield self._anaphor(own, kind, bounds or None, record.confidence) | {
                "members": [window.describe(each.start_char, each.end_char) for each in members]
            }

    def _anaphor(
        self, own: tuple[int, int], kind: str, referent: tuple[int, int] | None, confidence: float
    ) -> dict[str, Any]:
        assert self._window is not None
        start, end = (edge - self._window.start for edge in own)
        return {
            "start_char": start,
            "end_char": end,
            "text": self.text[start:end],
            "kind": kind,
            "referent": referent and self._window.describe(*referent),
            "members": [],
            "confidence": confidence,
        }

    def __repr__(self) -> str:
        return f"Turn({self.index}, {self.speaker!r}, {self.text!r:.60})"
