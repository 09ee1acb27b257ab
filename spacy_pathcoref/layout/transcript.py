"""The labels that may open a transcript's turns. Whether one is a speaker's is decided later."""

import re
from collections import Counter
from typing import NamedTuple

STOPS = ".?!\"'-)]…—”’"

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:[^\S\r\n]?[AaPp]\.?[Mm]\b\.?)?"
_DATE = r"\d{1,4}[/.-]\d{1,2}[/.-]\d{1,4},?[ T]"
_TIME = rf"[\[(]?(?:{_DATE})?{_CLOCK}(?: ?(?:-|–|-->) ?{_CLOCK})?[\])]?"
_WORD = r"[^\W\d_][\w.'’-]{0,30}+"
# Only a particle may be in lower case after a capital: "Ana de Souza", but not "Here it is".
_PARTICLES = r"(?:(?:de|da|la|van|von|der|den|al|el|bin) ){0,2}"
_CAPITALS = rf"(?![a-z]){_WORD}(?: {_PARTICLES}(?![a-z]){_WORD}){{0,3}}"
_NAME = rf"(?:{_CAPITALS}|(?=[a-z]){_WORD}(?: {_WORD})?)(?: #?\d{{1,3}}\b(?!:\d\d))?"
_LISTED_NAME = rf"(?:{_CAPITALS}, {_CAPITALS}|{_NAME})"  # beside a time, also "Lee, Ann"
_ASIDE = r"(?: \((?!\d+:)[^()\r\n]{1,30}\))?"
_GAP, _LINE_END = r"[ \t|–-]*+", r"(?=[ \t]*+(?:[\r\n]|\Z))"
_SIGN, _TO = r"(?:~ |@|\*\*)?", r"(?:[ \t]+[Tt]o[ \t][^:\r\n]{1,60})?"
_COLON = r"(?:\*\*)? ?:(?:\*\*)?(?=\s)"
# The first that fits a line counts. The last has no name that we can read, but still ends a turn.
_FORMS = (
    rf"(?P<time>{_TIME})\s++From[ \t]+(?P<name>{_NAME}){_TO}{_COLON}",
    rf"(?P<time>{_TIME}){_GAP}(?:\r?\n)?{_SIGN}(?P<name>{_LISTED_NAME}){_ASIDE}{_COLON}",
    rf"(?P<time>{_TIME}){_GAP}<[@+]?(?P<name>{_WORD})>",
    rf"(?=\[)(?P<time>{_TIME}) (?P<name>{_CAPITALS}){_LINE_END}",
    rf"(?:\*\*)?(?P<name>{_LISTED_NAME}){_ASIDE}[ \t,–-]*+(?P<time>{_TIME}){_COLON}",
    rf"\[?(?P<name>{_LISTED_NAME})\]?{_ASIDE}(?P<time>[ \t,–-]*+{_TIME}){_LINE_END}",
    r"(?:\d{1,3}[ \t]+)?(?P<name>[QA])(?P<stop>\.(?=\s)|(?=  |\t))",
    rf"(?:\d{{1,3}}[ \t]{{2,}})?{_SIGN}(?P<name>{_NAME}){_ASIDE}{_COLON}",
    rf"(?P<time>{_TIME})[ \t](?:[^:\r\n]{{1,40}}:(?= ))?|(?:[^\s:]++ ?){{1,5}}:(?= )",
)
_LABELS = [re.compile(rf"(?:{form})\s*+") for form in _FORMS]
_LINE = re.compile(r"(?<![^\r\n])[ \t\ufeff]*+(?=[^\r\n:]{0,80}+:|[\d \t]{0,8}+[QA][.\s])")
_MAY_BE_NO_TIME = re.compile(r" \d+:\d\d")  # "John 3:16", "Breakfast 8:00"


class Label(NamedTuple):
    line: int  # where it opens, with any time before it
    start: int  # of its name, which is empty if it cannot be read
    end: int
    words: int  # where what is said begins
    timed: bool


def find_labels(text: str) -> list[Label]:
    """In order. A hard wrap can put "Name:" at a line's start too, so each needs some support."""
    found = _matches(text)
    counts = Counter((match.groupdict().get("name") or "").lower() for match in found)
    kept: list[Label] = []
    for match in found:
        parts, line = match.groupdict(), match.start()
        if "name" not in parts:
            kept += [Label(line, line, line, match.end(), bool(parts["time"]))] * bool(kept)
            continue
        is_repeated, time = counts[parts["name"].lower()] > 1, parts.get("time")
        if "stop" in parts and not (counts["q"] and counts["a"]):  # "A." numbers a list
            continue
        if time and _MAY_BE_NO_TIME.fullmatch(time) and not is_repeated:
            continue
        follows_turn = bool(kept) and text.count("\n", kept[-1].words, line) <= 1
        if time or follows_turn or is_repeated or _follows_stop(text, line):
            kept.append(Label(line, *match.span("name"), match.end(), bool(time)))
    return kept


def _matches(text: str) -> list[re.Match[str]]:
    found: list[re.Match[str]] = []
    for line in _LINE.finditer(text):
        if not found or line.end() >= found[-1].end():
            tries = (pattern.match(text, line.end()) for pattern in _LABELS)
            found += [match] if (match := next(filter(None, tries), None)) else []
    return found


def _follows_stop(text: str, line: int) -> bool:
    before = text[max(line - 40, 0) : line]
    last = before.rstrip().rstrip("\ufeff")
    return not last or last[-1] in STOPS or len(before[len(last) :].splitlines()) > 1
