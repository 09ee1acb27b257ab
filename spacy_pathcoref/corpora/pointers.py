"""The project's own labels, which point into unlabelled texts by id and offset."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..errors import PathcorefError
from .chains import in_order, is_third_person, label_pronouns
from .checks import checked
from .labels import LabelledText, MentionLabel, OneLabel, PronounKind, PronounLabel, QuoteLabel

# Around a "one": at least what was read to label it, widened to whole sentences.
_BEFORE, _AFTER = 560, 140
_SENTENCE_BREAK = re.compile(r"\n\n|(?<=[a-z]{3}[.!?]) (?=[A-Z\"])|(?<=[.!?]\") (?=[A-Z\"])")
_QUOTATION = re.compile(r'["“][^"“”\n]*["”]?')
_KINDS: dict[str, PronounKind] = {
    "pleonastic": "pleonastic",
    "nounless": "nounless",
    "split_plural": "split",
}


def _text_of(row: dict[str, Any], texts: Mapping[str, str]) -> str:
    if row["id"] not in texts:
        raise PathcorefError(f"The raw corpus has no text {row['id']!r}. Check its folder.")
    return texts[row["id"]]


def document_of(text_id: str) -> str:
    """A long document is stored in numbered pieces."""
    return text_id.partition("#")[0]


def held_out_documents(rows: Iterable[dict[str, Any]]) -> set[str]:
    """Those with a label outside the training split, which nothing may learn from."""
    return {document_of(row["id"]) for row in rows if row.get("split") != "train"}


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


def entity_passage(row: dict[str, Any], texts: Mapping[str, str]) -> LabelledText:
    """A text's opening, in which all names and definite descriptions are labelled."""
    text = _text_of(row, texts)[: row["e"]]
    mentions = [
        MentionLabel(start, end, str(chain))
        for chain, cluster in enumerate(row["clusters"])
        for start, end in cluster
    ]
    genre = re.split("[-/]", row["id"])[0]
    return checked(LabelledText(row["id"], text, row["id"], genre, mentions, quotes=_quotes(row)))


def novel(row: dict[str, Any], texts: Mapping[str, str]) -> LabelledText:
    """The row points at one use of each alias. A name holds for the whole text, and a description
    for the stretches whose quotations are labelled."""
    pieces = (_text_of({"id": f"{row['id']}#{n + 1}"}, texts) for n in range(row["pieces"]))
    text = "\n\n".join(pieces)
    chains: dict[str, str | None] = {text[start:end]: None for start, end in row["mixed"]}
    for chain, aliases in enumerate(row["people"]):
        chains |= {text[start:end]: str(chain) for start, end in aliases}
    longest_first = "|".join(map(re.escape, sorted(chains, key=len, reverse=True)))
    mentions = []
    for found in re.finditer(rf"(?<![\w-])(?:{longest_first})(?![\w-])", text):
        is_name = found[0].split()[-1][0].isupper()
        # After another capitalised word it may be the end of somebody else's name.
        lead = re.search(r"[a-z,] [A-Z]\w+\.? $", text[max(found.start() - 24, 0) : found.start()])
        in_stretch = any(start <= found.start() < end for start, end in row["stretches"])
        if (alias_of := chains[found[0]]) is not None and not lead and (is_name or in_stretch):
            mentions.append(MentionLabel(*found.span(), alias_of))
    if row["narrator"] is not None:
        narration = _QUOTATION.sub(lambda quotation: " " * len(quotation[0]), text)
        narrating = (found.span() for found in re.finditer(r"\b(?:I|me|[Mm]y)\b", narration))
        mentions += [MentionLabel(*span, str(row["narrator"]), False) for span in narrating]
    return checked(LabelledText(row["id"], text, row["id"], "novel", mentions, quotes=_quotes(row)))


def _quotes(row: dict[str, Any]) -> list[QuoteLabel]:
    quotes = [QuoteLabel(start, end, spoken=False) for start, end in row.get("not_speech", ())]
    for start, end, *parties in row.get("quotes", ()):
        speaker, addressee = (None if party is None else str(party) for party in parties)
        quotes.append(QuoteLabel(start, end, speaker, addressee))
    return sorted(quotes, key=lambda quote: quote.start)
