"""Our own labelled JSON Lines: a full form that holds every label, and a simple one to type."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ..errors import PathcorefError
from ..files.decoding import read_blocks
from ..files.json_rows import read_json_objects
from ..files.paths import corpus_files, uncompressed
from .chains import first_nouns, in_order, is_pronoun, label_pronouns
from .checks import OFFSETS_FIX, checked, refuse
from .jsonl_schema import VERSION, Line, MentionKeys, NameKeys, PronounKeys
from .labels import (
    LabelledText,
    MentionLabel,
    NameChoice,
    OneLabel,
    PronounKind,
    PronounLabel,
    QuoteLabel,
)
from .resolved import ResolvedLine, add_results

ENDINGS = (".jsonl", ".ndjson")

_log = logging.getLogger(__name__)
_Keys = TypeVar("_Keys", bound=BaseModel)
_OTHER_OUTPUT = {
    "turns": ("a resolved conversation", "Resolve its text as one document."),
    "chunk": ("a chunk", "Resolve again with --format json, and without --chunks."),
}
_LABEL_KEYS = ("clusters", "pleonastic", "nounless", "ones", "mentions", "pronouns", "names")
_ANC_KINDS: dict[str | None, PronounKind] = {"pleonastic": "pleonastic", "implicit": "nounless"}


def read_jsonl(path: Path) -> Iterator[LabelledText]:
    for file in corpus_files(path, ENDINGS):
        n_confirmed = 0
        for number, place, row in read_json_objects(read_blocks(file), str(file)):
            labelled = from_row(row, f"{uncompressed(file).stem}-{number}", place)
            n_confirmed += _is_resolved(row) * (len(labelled.pronouns) + len(labelled.ones))
            yield labelled
        if n_confirmed:
            _log.warning(
                "%s: is the output of `pathcoref resolve`, so all its %d answers count as "
                "confirmed, and so do its entities.",
                file,
                n_confirmed,
            )


def from_row(row: dict[str, Any], default_id: str, place: str) -> LabelledText:
    line = _validate(ResolvedLine, row, place) if _is_resolved(row) else _labelled_line(row, place)
    labelled = LabelledText(default_id if line.id is None else str(line.id), line.text, place)
    if isinstance(line, ResolvedLine):
        add_results(labelled, line)
    else:
        labelled.genre = line.genre
        labelled.layout, labelled.reviewed = line.pathcoref.layout, line.pathcoref.reviewed
        _add_full_form(labelled, line)
        _add_simple_form(labelled, line)
    return checked(labelled)


def _is_resolved(row: dict[str, Any]) -> bool:
    """A script may have dropped the keys that it did not need."""
    lists = (row.get(key) for key in ("pronouns", "ones"))
    items = [item for each in lists if isinstance(each, list) for item in each[:1]]
    if items:
        return all(isinstance(item, dict) and "start_char" in item for item in items)
    return {"resolved_text", "pronouns", "chains"} <= row.keys()


def to_row(labelled: LabelledText) -> dict[str, Any]:
    """The full form."""
    row: dict[str, Any] = {"id": labelled.id, "genre": labelled.genre, "text": labelled.text}
    if labelled.layout or labelled.reviewed:
        header = {"version": VERSION, "layout": labelled.layout, "reviewed": labelled.reviewed}
        row["pathcoref"] = header
    row["mentions"] = [
        {"s": m.start, "e": m.end, "c": m.chain, "noun": m.noun, "core": m.heads}
        | ({"placed": True} if m.placed else {})
        for m in labelled.mentions
    ]
    row["pronouns"] = [
        {"s": p.start, "e": p.end, "c": p.chain, "kind": p.kind}
        | ({"picked": p.picked} if p.picked else {})
        for p in labelled.pronouns
    ]
    if labelled.choices:
        row["pronoun"] = labelled.choices[0].pronoun
        row["names"] = [
            {"s": c.start, "e": c.end, "true": c.true}
            | ({} if c.pronoun == row["pronoun"] else {"pronoun": c.pronoun})
            for c in labelled.choices
        ]
    if labelled.ones:
        row["ones"] = [
            {"s": o.start, "e": o.end, "use": o.use, "antecedent": o.antecedent}
            for o in labelled.ones
        ]
    if labelled.quotes:
        row["quote_labels"] = [
            {"s": q.start, "e": q.end, "speaker": q.speaker, "addressee": q.addressee}
            | ({} if q.spoken else {"spoken": False})
            for q in labelled.quotes
        ]
    return row


def _labelled_line(row: dict[str, Any], place: str) -> Line:
    version = header.get("version") if isinstance(header := row.get("pathcoref"), dict) else None
    if isinstance(version, int) and version > VERSION:
        raise PathcorefError(
            f"{place}: a newer release wrote these labels: their version is {version}, and this "
            f"one reads up to {VERSION}. Upgrade spacy-pathcoref."
        )
    # Other keys are the user's own, unless they look like a slip that would lose labels.
    for key in row:
        if key not in Line.model_fields and (meant := get_close_matches(key, _LABEL_KEYS, 1, 0.85)):
            raise PathcorefError(f"{place}: unknown key {key!r}. Write {meant[0]!r}, or rename it.")
    if row.keys().isdisjoint(_LABEL_KEYS):
        for key, (what, fix) in _OTHER_OUTPUT.items():
            if {key, "source"} <= row.keys():
                raise PathcorefError(f"{place}: is {what}, which gives no labels. {fix}")
        raise PathcorefError(f"{place}: the line has no labels. Add {', '.join(_LABEL_KEYS)}.")
    return _validate(Line, row, place)


def _validate(keys: type[_Keys], row: dict[str, Any], place: str) -> _Keys:
    try:
        return keys.model_validate(row)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise PathcorefError(
            f"{place}: {where}: {first['msg'].rstrip('.')}. Write it as docs/corpora.md shows."
        ) from error


def _add_full_form(labelled: LabelledText, line: Line) -> None:
    labelled.mentions = [_mention(mention, line.text) for mention in line.mentions]
    # Without heads: a parser's slip in `core` must not turn a listed anaphor into a cataphor.
    firsts = first_nouns(replace(mention, heads=()) for mention in labelled.mentions)
    labelled.pronouns = [_pronoun(pronoun, firsts) for pronoun in line.pronouns]
    labelled.choices = [_choice(name, line, labelled) for name in line.names]
    labelled.ones = [OneLabel(one.s, one.e, one.use, one.antecedent) for one in line.ones]
    labelled.quotes = [QuoteLabel(*dict(quote).values()) for quote in line.quote_labels]
    if "pronouns" not in line.model_fields_set:
        labelled.pronouns = label_pronouns(line.text, labelled.mentions)


def _mention(mention: MentionKeys, text: str) -> MentionLabel:
    noun = not is_pronoun(text[mention.s : mention.e]) if mention.noun is None else mention.noun
    heads = tuple(dict.fromkeys(mention.core))
    return MentionLabel(mention.s, mention.e, str(mention.c), noun, heads, mention.placed)


def _pronoun(pronoun: PronounKeys, firsts: dict[str, int]) -> PronounLabel:
    chain = None if pronoun.c is None else str(pronoun.c)
    kind: PronounKind
    if chain is None:
        kind = _ANC_KINDS.get(pronoun.label, "unlinked")
    else:
        kind = "cataphoric" if firsts.get(chain, 0) > pronoun.s else "anaphoric"
    return PronounLabel(pronoun.s, pronoun.e, pronoun.kind or kind, chain, pronoun.picked)


def _choice(name: NameKeys, line: Line, labelled: LabelledText) -> NameChoice:
    pronoun = name.pronoun or line.pronoun
    if pronoun is None:
        refuse(labelled, (name.s, name.e), "has no pronoun", 'Add "pronoun": [start, end].')
    return NameChoice(pronoun, name.s, name.e, name.true)


def _add_simple_form(labelled: LabelledText, line: Line) -> None:
    text = line.text
    mentions = [
        MentionLabel(start, end, f"cluster-{number}", not is_pronoun(text[start:end]))
        for number, cluster in enumerate(line.clusters, 1)
        for start, end in cluster
    ]
    for mention in mentions:
        if _cuts_word(text, mention.start) or _cuts_word(text, mention.end):
            refuse(labelled, (mention.start, mention.end), "cuts a word", OFFSETS_FIX)
    stated = [PronounLabel(start, end, "pleonastic") for start, end in line.pleonastic]
    stated += [PronounLabel(start, end, "nounless") for start, end in line.nounless]
    # Pronouns may form a cluster of their own and be called nounless too.
    linked = [
        pronoun
        for pronoun in label_pronouns(text, mentions)
        if pronoun.chain or (pronoun.start, pronoun.end) not in line.nounless
    ]
    labelled.mentions += mentions
    labelled.pronouns += in_order(stated + linked)


def _cuts_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalpha()
