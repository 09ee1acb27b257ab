"""The output formats of `pathcoref resolve`: a fragment for each result, and how they join."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..corpora.conll_writing import to_conll2012, to_conllu
from ..files.cells import write_row
from ..files.rows import JsonRow, Record, TableRow
from ..layout.stored import format_of
from ..page import Section, stream_page
from ..rewriting import Chunk, Replacement, apply_replacements

# JSON allows these in a string, but many readers end a line at them.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


@dataclass(frozen=True)
class Result:
    record: Record
    doc: Doc
    replacements: list[Replacement] = field(default_factory=list)
    chunks: list[Chunk] = field(default_factory=list)  # in their place, with --chunks
    turns: list[dict[str, Any]] | None = None  # of a conversation, whose Doc is empty

    @property
    def resolved_text(self) -> str:
        return apply_replacements(self.record.text, 0, self.replacements)


class Frame(NamedTuple):
    """What surrounds a run of fragments, such as a table's header or an array's brackets."""

    opening: str
    between: str = ""
    closing: str = ""


class Fragment(NamedTuple):
    """One document's output. It depends on no other, so any worker can make it."""

    text: str
    frame: Frame | None = None


_ARRAY = Frame("[\n  ", ",\n  ", "\n]\n")


def as_text(result: Result) -> Fragment:
    """The record in its input's own form."""
    row, text = result.record.row, result.resolved_text
    if isinstance(row, TableRow):
        return Fragment(write_row(row, text), Frame(row.table.heading))
    if isinstance(row, JsonRow):
        value = _json(text) if result.turns is None else text
        text = (row.before + value + row.after).translate(_LINE_SEPARATORS)
        return Fragment(text, _ARRAY) if row.in_array else Fragment(text + "\n")
    return Fragment(text if result.record.doc is None else text.removesuffix("\n") + "\n")


def as_json(result: Result) -> Fragment:
    if result.turns is not None:
        return Fragment(_json_line(result.record, {"turns": result.turns}))
    findings = {
        "text": result.record.text,
        "layout": format_of(result.doc),
        "resolved_text": result.resolved_text,
        "replacements": list(map(asdict, result.replacements)),
        **result.doc._.coref.to_json(),
    }
    return Fragment(_json_line(result.record, findings))


def as_conllu(result: Result) -> Fragment:
    return Fragment(to_conllu(result.doc, result.record.id, result.record.place))


def as_conll2012(result: Result) -> Fragment:
    return Fragment(to_conll2012(result.doc, result.record.id))


def as_chunks(result: Result) -> Fragment:
    rows = ({"chunk": number, **asdict(chunk)} for number, chunk in enumerate(result.chunks))
    return Fragment("".join(_json_line(result.record, row) for row in rows))


def _json_line(record: Record, findings: dict[str, Any]) -> str:
    names = _json({"id": record.id, "source": record.place})
    # Apart, so that no name of the user's meets one of ours.
    fields = record.row.others if isinstance(record.row, JsonRow) else _json(record.fields)
    line = f'{names[:-1]}, "fields": {fields}, {_json(findings)[1:]}\n'
    return line.translate(_LINE_SEPARATORS)


FRAGMENT_FORMATS: dict[str, Callable[[Result], Fragment]] = {
    "text": as_text,
    "json": as_json,
    "chunks": as_chunks,
    "conllu": as_conllu,
    "conll2012": as_conll2012,
}
ENDINGS = {"json": ".jsonl", "chunks": ".jsonl", "conllu": ".conllu", "conll2012": ".conll"}


def output_format_of(arguments: Namespace) -> str:
    return "chunks" if arguments.chunks else arguments.format or "text"


def format_results(results: Iterable[Result], output_format: str) -> Iterator[str]:
    if output_format == "html":
        return stream_page(Section(r.doc, r.replacements, r.record.id) for r in results)
    return join_fragments(map(FRAGMENT_FORMATS[output_format], results))


def join_fragments(fragments: Iterable[Fragment]) -> Iterator[str]:
    separator = ""
    for frame, run in groupby(fragments, lambda fragment: fragment.frame):
        for number, fragment in enumerate(run):
            if frame:
                yield (frame.between if number else separator + frame.opening) + fragment.text
                separator = ""
            elif fragment.text:
                yield separator + fragment.text
                separator = "" if fragment.text.endswith(("\n", "\r")) else "\n"
        if frame and frame.closing:
            yield frame.closing


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
