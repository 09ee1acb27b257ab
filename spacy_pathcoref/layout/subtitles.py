"""The layout of SRT and WebVTT: the cues' words as running text, in the turns of their voices."""

import re

from ..errors import PathcorefError
from .builder import BLOCK_BREAK, Fragment, LayoutBuilder
from .html import add_escaped
from .result import NOBODY, Layout, Range, Syntax, Turn

_TIME = r"(?:\d+:)?\d+:\d+(?:[.,:]\d+)?"
_TIMING = rf"[ \t\ufeff]*{_TIME}[ \t]*-->[ \t]*{_TIME}[^\r\n]*"
_BREAK = r"(?:\r\n?+|\n)"
# A cue ends at a blank line or, where that was left out, at the next one's number or timing.
_CUE = re.compile(
    rf"(?<![^\r\n]){_TIMING}((?:{_BREAK}(?!(?:\d+[ \t]*{_BREAK})?{_TIMING})[ \t]*\S[^\r\n]*)*)"
)
_WEBVTT = re.compile(r"\ufeff?\s*WEBVTT")
_OPENS_LINE = r"(?:(?<=[\r\n>}])|(?<=[\r\n>}]-)|(?<=[\r\n>}]- ))"
_NAME = r"[^\W\d_a-z][\w.'’-]*(?: (?![a-z])[\w.'’-]+){0,3}"
_NO_WORDS = re.compile(
    r"<v(?:\.[^\s<>]*)?[ \t]+(?P<voice>[^<>\r\n]*[^<>\s])[ \t]*(?P<closes>>)"
    rf"|{_OPENS_LINE}(?P<label>{_NAME})(?P<colon>:)(?=\s)"
    r"|(?<=[\r\n>}])[ \t]*(?P<dash>[-–—](?![-\d])|>>|&gt;&gt;)"
    r"|</?[A-Za-z\d][^<>\r\n]*>|\{[^{}\r\n]*\}|\[[^][]*\]|\([^()a-z]*\)|[♪♫]"
    # Dots that only show that a sentence goes on in the next cue.
    r"|(?<=[\r\n>}])(?:\.\.\.|…)"
)
_RUNS_ON = re.compile(r"(?:\.\.\.|…)(?=(?:</\w+>)*\s*\Z)")
_GOES_ON = re.compile(r"(?:\s|<[^<>]*>|\{[^{}]*\})*+(?:[a-z]|\.\.\.|…)")


def check_subtitles(source: str, place: str) -> None:
    if source.strip("\ufeff \t\r\n") and not _WEBVTT.match(source) and not _CUE.search(source):
        raise PathcorefError(
            f"{place}: has no timing such as 00:00:01,000 --> 00:00:03,000, so it is neither SRT "
            "nor WebVTT. Read it as text, or convert it to one of those."
        )


def read_subtitles(source: str) -> Layout:
    check_subtitles(source, "The text")
    reader, cues = _Reader(source), list(_CUE.finditer(source))
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        start, end = cue.span(1)
        resumed = following and re.sub(r"<[^<>]*>|\s", "", following[1]).startswith(("...", "…"))
        dots = _RUNS_ON.search(source, start, end) if resumed else None
        reader.add_cue(start, dots.start() if dots else end)
    return reader.builder.finish(reader.turns)


class _Reader:
    def __init__(self, source: str) -> None:
        self.builder, self._whole = LayoutBuilder(source), Fragment(source, [0], [0])
        self._source, self.turns = source, list[Turn]()
        self._syntax: Syntax = "html" if _WEBVTT.match(source) else "text"
        self._speaker: Range | None = NOBODY  # of a turn that is about to begin
        self._last_words, self._voice = ".", ""
        self.builder.open_block("paragraph", self._syntax)

    def add_cue(self, start: int, end: int) -> None:
        """A voice holds for its cue, and for the rest of its sentence."""
        self.builder.add_space()
        goes_on = _GOES_ON.match(self._source, start, end) or self._last_words.rstrip()[-1] == ","
        is_claimed = not self._voice or bool(goes_on)
        for match in _NO_WORDS.finditer(self._source, start, end):
            is_claimed = self._add_words(start, match.start(), is_claimed)
            if match["voice"] or match["label"]:
                self._add_name(
                    match, *(("voice", "closes") if match["voice"] else ("label", "colon"))
                )
                is_claimed = True
            elif match["dash"]:
                self._open_turn("")
            start = match.end()
        self._add_words(start, end, is_claimed)

    def _open_turn(self, voice: str, speaker: Range = NOBODY) -> None:
        self._voice, self._speaker = voice, speaker
        self.builder.open_block("paragraph", self._syntax)

    def _add_name(self, match: re.Match[str], name: str, colon: str) -> None:
        if match[name] != self._voice:
            self._open_turn(match[name], match.span(name))
            add_escaped(self.builder, self._whole, *match.span(name), "label")
            self.builder.add_reading(self._whole, *match.span(colon), "label", f":{BLOCK_BREAK}")

    def _add_words(self, start: int, end: int, is_claimed: bool) -> bool:
        """Whether the cue has its speaker by now."""
        words = self._source[start:end]
        if words.strip():
            if not is_claimed:
                self._open_turn("")
            if self._speaker is not None:
                self.turns.append(Turn(end - len(words.lstrip()), end, self._speaker))
            self.turns[-1] = self.turns[-1]._replace(end=end)
            self._speaker, self._last_words, is_claimed = None, words, True
        add = add_escaped if self._syntax == "html" else LayoutBuilder.add_text
        add(self.builder, self._whole, start, end)
        return is_claimed
