"""The layout of an e-mail: who writes to whom, the subject, and the body in its encoding."""

import re
from collections.abc import Iterator
from email.message import Message
from email.parser import HeaderParser
from email.policy import default
from itertools import pairwise
from typing import NamedTuple

from .builder import Fragment, LayoutBuilder
from .email_body import add_plain_body
from .email_replies import find_replies
from .html import add_html
from .names import in_spoken_order
from .result import NOBODY, Layout, Part, Range
from .transfer import BASE64, QUOTED_PRINTABLE, decode

_FIELD = re.compile(r"([!-9;-~]+):[ \t]*([^\r\n]*(?:(?:\r\n?|\n)[ \t][^\r\n]*)*)(?:\r\n?|\n|\Z)")
_OPENING = re.compile(r"\ufeff?\s*(?:From [^\r\n]*\d{4}[^\r\n]*(?:\r\n?|\n))?")  # as in an mbox
_USUAL_FIELDS = {"from", "to", "subject", "content-type"}
_ADDRESS = re.compile(r'(?:"[^"]*"|<[^<>]*>|\([^()]*\)|[^,;])+')
_REPLY_MARKS = re.compile(r"(?i)(?:(?:re|fwd?|aw):\s*)*")
_AFTER_NAME = re.compile(r"<| via | [(\[|]")
_WORD = re.compile(r"\S+")
_DEEPEST = 10  # parts within parts
_LONGEST_FIELD = 4000  # the standard library takes quadratic time over some


class _Entity(NamedTuple):
    """A message, or one of its parts."""

    fields: dict[str, Range]  # the values, by their names in lower case
    headers: Message  # those that describe the content
    start: int  # of the body
    end: int


def read_email(source: str) -> Layout:
    opening = _OPENING.match(source)
    message = _entity(source, opening.end() if opening else 0, len(source))
    if _USUAL_FIELDS.isdisjoint(message.fields):  # a body that was pasted alone
        message = _Entity({}, Message(), 0, len(source))
    builder = LayoutBuilder(source)
    people: dict[str, list[Range]] = {"from": [], "to": []}
    for name, value in sorted(message.fields.items(), key=lambda field: field[1]):
        if name in people:
            people[name] = list(_add_names(builder, source, *value))
        elif name == "subject":
            _add_subject(builder, source, *value)
    for part in _bodies(source, message):
        _add_body(builder, source, part)
    layout = builder.finish()
    writer = people["from"][0] if people["from"] else NOBODY
    layout.turns = find_replies(layout, builder.depths, message.start, writer, tuple(people["to"]))
    return layout


def _entity(source: str, start: int, end: int) -> _Entity:
    fields: dict[str, Range] = {}
    while field := _FIELD.match(source, start, end):
        fields.setdefault(field[1].lower(), field.span(2))
        start = field.end()
    described = "".join(
        f"{name}: {_unfolded(source, *value)}\n"
        for name, value in fields.items()
        if name.startswith("content-")
    )
    return _Entity(fields, HeaderParser().parsestr(described), start, end)


def _unfolded(source: str, start: int, end: int) -> str:
    return " ".join(source[start : min(end, start + _LONGEST_FIELD)].split())


def _bodies(source: str, entity: _Entity, depth: int = 0) -> list[_Entity]:
    """The parts that a reader sees as text. Of alternatives, that is the plain one."""
    headers = entity.headers
    if headers.get_content_disposition() == "attachment" or depth > _DEEPEST:
        return []
    if headers.get_content_maintype() != "multipart":
        return [entity] * (headers.get_content_type() in ("text/plain", "text/html"))
    boundary = re.escape(headers.get_boundary(""))
    line = re.compile(rf"(?<![^\r\n])--{boundary}(--)?[ \t]*(?:\r\n?|\n|\Z)")
    cuts = list(line.finditer(source, entity.start, entity.end))
    ends = [*(cut.start() for cut in cuts[1:]), entity.end]
    parts = [
        _bodies(source, _entity(source, cut.end(), end), depth + 1)
        for cut, end in zip(cuts, ends, strict=False)
        if not cut[1]
    ]
    if headers.get_content_subtype() == "alternative":
        return next(filter(None, parts), [])
    return [] if headers.get_content_subtype() == "signed" else sum(parts, [])


def _add_body(builder: LayoutBuilder, source: str, entity: _Entity) -> None:
    body = source[entity.start : entity.end]
    start, end = entity.end - len(body.lstrip("\r\n")), entity.start + len(body.rstrip("\r\n"))
    transfer = entity.headers.get("content-transfer-encoding", "").strip().lower()
    charset = "ascii" if transfer == "7bit" else entity.headers.get_content_charset("utf-8")
    part = Part(start, end, transfer, charset)
    is_encoded = transfer in (BASE64, QUOTED_PRINTABLE)
    fragment = decode(source, part) if is_encoded else Fragment(source[start:end], [0], [start])
    if fragment is None or start >= end:
        return
    builder.parts.append(part)
    if entity.headers.get_content_subtype() == "html":
        add_html(builder, fragment)
    else:
        add_plain_body(builder, fragment, str(entity.headers.get_param("delsp")).lower() == "yes")
    builder.n_open_quotations = 0


def _add_names(builder: LayoutBuilder, source: str, start: int, end: int) -> Iterator[Range]:
    """A range for each address of a field. It is NOBODY if the address has no name."""
    pending = start  # an unquoted "Berg, Karl <...>" is one address
    for written in _ADDRESS.finditer(source, start, end):
        if "@" not in written[0] and " " not in written[0].strip() and written.end() < end:
            continue
        shown = source[pending : written.end()]
        shown = _AFTER_NAME.split(shown)[0]
        name = shown.strip(" \t\r\n,;\"'")
        first, pending = pending + shown.find(name), written.end()
        if not name or "@" in name or not any(map(str.isalpha, name)):
            yield NOBODY
            continue
        builder.open_block("item", "text")
        _add_decoded(builder, source, first, first + len(name), in_spoken_order(_decoded(name)))
        yield first, first + len(name)


def _add_subject(builder: LayoutBuilder, source: str, start: int, end: int) -> None:
    marks = _REPLY_MARKS.match(source, start, end)
    start = marks.end() if marks else start
    builder.open_block("heading", "text")
    _add_decoded(builder, source, start, end, _decoded(_unfolded(source, start, end)))


def _decoded(value: str) -> str:
    """Without the encoded words of RFC 2047."""
    return str(default.header_factory("subject", value)) if "=?" in value else value


def _add_decoded(builder: LayoutBuilder, source: str, start: int, end: int, reading: str) -> None:
    """Each word that is read gets a written one, or an even share of the characters."""
    whole, words = Fragment(source, [0], [0]), reading.split()
    places = [word.span() for word in _WORD.finditer(source, start, end)]
    if len(places) != len(words):
        visible = [offset for place in places for offset in range(*place)]
        cuts = [len(visible) * number // len(words) for number in range(len(words))]
        shares = (visible[first:last] for first, last in pairwise([*cuts, len(visible)]))
        places = [(share[0], share[-1] + 1) for share in shares if share]
    for word, (first, last) in zip(words, places, strict=False):
        builder.add_reading(whole, first, last, "label", word)
        builder.add_space()
