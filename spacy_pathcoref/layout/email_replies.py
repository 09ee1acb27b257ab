"""Who wrote each stretch of an e-mail's body, and to whom: the sender, or one who is quoted."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .email_body import QUOTED_FIELD
from .result import NOBODY, Layout, Range, Turn

_WORD = r"(?!(?:AM|PM|UTC|GMT|On)\b)[^\W\d_][\w.'’-]{0,30}"
_NAME = rf'(?:(?<="){_WORD}, )?{_WORD}(?: {_WORD}){{0,3}}'
_WROTE = re.compile(
    rf"(?:^|(?<=[,\d] )|(?<=[AP]M )|(?<=[ap]m ))\"?(?P<name>{_NAME})?\"?\s*"
    r"(?:[<(\[]?\s*\S{1,80}@\S{1,80}\s*[>)\]]?\s+)?(?:wrote|writes):\s*\Z"
)
# These bring in another's words too, but we cannot tell whose.
_UNNAMED = re.compile(r"(?i)\b(?:wrote|writes|said|says|schrieb|écrit|escribió)\b[^:.]{0,80}:\s*\Z")
_FOREIGN_SENDER = re.compile(r"(?:Von|De|Da|Van|Från|Fra|Od) ?: .*\w@\w")
_FIELD = re.compile(rf"(?m)^{QUOTED_FIELD}\*? *(?P<value>[^\n]*)")
_ADDRESS = re.compile(r"\s*[\"']?(?P<name>[^<\[;\"]*?)[\"']?\s*(?:[<\[][^>\]]*[>\]],?|;|\Z);?")
_LONGEST_ATTRIBUTION = 200  # characters


class _Voice(NamedTuple):
    speaker: Range = NOBODY
    hearers: tuple[Range, ...] = ()


def find_replies(
    layout: Layout, depths: Sequence[int], body: int, writer: Range, readers: tuple[Range, ...]
) -> list[Turn]:
    """`depths` are by block, and tell how many times each is quoted. `body` is an offset."""
    voices = {0: _Voice(writer, readers)}
    turns: list[Turn] = []
    after_header = False
    following = [*depths[1:], 0]
    for block, depth, next_depth in zip(layout.blocks, depths, following, strict=False):
        start, end = layout.prose_range(block.start, block.end)
        if block.start < body:
            continue
        own = voices.get(depth, _Voice())
        if _FIELD.match(layout.prose[start:end]):
            voices = {level: voice for level, voice in voices.items() if level < depth}
            voices[depth], after_header = _after_fields(layout, start, end, own), True
            continue
        if _FOREIGN_SENDER.match(layout.prose, start, end):
            voices[depth], after_header = _Voice(), True
            continue
        tail = max(start, end - _LONGEST_ATTRIBUTION)
        if wrote := _WROTE.search(layout.prose[tail:end]):
            name = _name(layout, tail, wrote)
            voices = {level: voice for level, voice in voices.items() if level <= depth}
            # Some clients quote without marks, and then the rest is the earlier message.
            voices[max(depth, next_depth)], after_header = _Voice(name, (own.speaker,)), True
        elif _UNNAMED.search(layout.prose, tail, end):
            turns.append(Turn(block.start, block.end, *own))
            voices[max(depth, next_depth)], after_header = _Voice(), True
        elif turns and not after_header and turns[-1][2:] == own:
            turns[-1] = turns[-1]._replace(end=block.end)
        else:
            turns.append(Turn(block.start, block.end, *own))
            after_header = False
    return turns


def _after_fields(layout: Layout, start: int, end: int, voice: _Voice) -> _Voice:
    """As in a message that is quoted or forwarded with its headers."""
    for field in _FIELD.finditer(layout.prose[start:end]):
        names = tuple(_names(layout, start + field.start("value"), field["value"]))
        if field["name"] == "From":
            voice = _Voice(names[0] if names else NOBODY)
        elif field["name"] == "To":
            voice = voice._replace(hearers=names)
    return voice


def _names(layout: Layout, start: int, value: str) -> Iterator[Range]:
    addresses = _ADDRESS.finditer(value[:_LONGEST_ATTRIBUTION])
    return (_name(layout, start, address) for address in addresses if address[0].strip())


def _name(layout: Layout, start: int, match: re.Match[str]) -> Range:
    if not match["name"] or "@" in match["name"]:
        return NOBODY
    return layout.source_range(start + match.start("name"), start + match.end("name"))
