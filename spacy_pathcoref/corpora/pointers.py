"""The project's own labels, which point into unlabelled texts by id and offset."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ..errors import PathcorefError
from .chains import in_order, is_third_person, label_pronouns
from .checks import checked
from .labels import LabelledText, MentionLabel, OneLabel, PronounKind, PronounLabel

# Around a "one": at least what was read to label it, widened to whole sentences.
_BEFORE, _AFTER = 560, 140
_SENTENCE_BREAK = re.compile(r"\n\n|(?<=[a-z]{3}[.!?]) (?=[A-Z\"])|(?<=[.!?]\") (?=[A-Z\"])")
_KINDS: dict[str, PronounKind] = {
    "pleonastic": "pleonastic",
    "nounless": "nounless",
    "split_plural": "split",
}


def _text_of(row: dict[str, Any], texts: Mapping[str, str]) -> str:
    if row["id"] not in texts:
        raise PathcorefError(f"The raw corpus has no text {row['id']!r}. Check its folder.")
    return texts[row["id"]]


def one_in_context(row: dict[str, Any], texts: Mapping[str, str]) -> LabelledText:
    text = _text_of(row, texts)
    breaks = list(_SENTENCE_BREAK.finditer(text))
    start = max((b.end() for b in breaks if b.end() <= row["s"] - _BEFORE), default=0)
    end = min((b.start() for b in breaks if b.start() >= row["e"] + _AFTER), default=len(text))
    marked = row["antecedent"]
    antecedent = (marked[0] - start, marked[1] - start) if marked else None
    label = OneLabel(row["s"] - start, row["e"] - start, row["use"], antecedent)
    genre = "books" if row["id"].startswith("books/") else "informative"
    return checked(LabelledText(row["id"], text[start:end], row["id"], genre, ones=[label]))


def pronoun_passages(
    rows: list[dict[str, Any]], texts: Mapping[str, str]
) -> Iterator[LabelledText]:
    """Offsets count from the passage's start."""
    for row in rows:
        text = _text_of(row, texts)[row["s"] : row["e"]]
        mentions = [
            MentionLabel(start, end, str(chain), not is_third_person(text[start:end]))
            for chain, cluster in enumerate(row["clusters"])
            for start, end in cluster
        ]
        unlinked = [PronounLabel(s, e, kind) for key, kind in _KINDS.items() for s, e in row[key]]
        pronouns = in_order(label_pronouns(text, mentions) + unlinked)
        genre = re.split("[-/]", row["id"])[0]
        yield checked(LabelledText(row["id"], text, row["id"], genre, mentions, pronouns))
