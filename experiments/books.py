"""Whole novels with their characters' aliases and quotations, and how to score a Doc on them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_pathcoref.files.decoding import json_objects, read_lines
from spacy_pathcoref.records.views import Chain, Records

_FEWEST_NARRATING = 100


class Book(NamedTuple):
    id: str
    text: str
    characters: dict[str, str]  # by alias
    narrator: str | None
    speakers: dict[int, str]  # by an offset in the quotation
    pronouns: dict[int, str]  # the he and she of quotations


class BookScores(NamedTuple):
    speakers: float
    pronouns: float
    name_precision: float
    name_recall: float


def _plain(name: str) -> str:
    return " ".join(name.replace("_", "").lower().split())


def dialogism_novels(path: Path) -> Iterator[Book]:
    for _, row in json_objects(read_lines(path), str(path)):
        speakers = {quote["parts"][0][0] + 1: quote["speaker"] for quote in row["quotes"]}
        pronouns = {pronoun["s"]: pronoun["character"] for pronoun in row["pronouns"]}
        yield Book(row["id"], row["text"], row["aliases"], row["narrator"], speakers, pronouns)


def score_book(book: Book, doc: Doc) -> BookScores:
    """An entity stands for the character whose aliases it has most often. Names are scored by
    B-cubed, over every capitalised alias in the text."""
    records = Records(doc)
    quotation_at = {
        at: quote
        for quote in records.quotes
        for at in range(quote.span.start_char, quote.span.end_char)
        if at in book.speakers
    }
    who = _characters(book, records)
    entity_at = {
        m.start_char: entity for entity in records.entities for m in entity.mentions if len(m) == 1
    }

    def share(found: dict[int, Chain | None], wanted: dict[int, str]) -> float:
        return fmean([who.get(found.get(at)) == name for at, name in wanted.items()] or [0])

    names = list(_names(book, records))
    pairs, by_character, by_entity = Counter(names), *map(Counter, zip(*names, strict=True))
    return BookScores(
        share({at: quote.speaker for at, quote in quotation_at.items()}, book.speakers),
        share(dict(entity_at), book.pronouns),
        fmean(pairs[pair] / by_entity[pair[1]] for pair in names),
        fmean(pairs[pair] / by_character[pair[0]] for pair in names),
    )


def _characters(book: Book, records: Records) -> dict[Chain | None, str]:
    votes: dict[Chain, Counter[str]] = defaultdict(Counter)
    narrating: Counter[Chain] = Counter()
    quoted = {token.i for quote in records.quotes for token in quote.span}
    for entity in records.entities:
        for mention in entity.mentions:
            if character := book.characters.get(_plain(mention.text)):
                votes[entity][character] += 1
            narrating[entity] += mention.text == "I" and mention.start not in quoted
    who: dict[Chain | None, str] = {
        entity: counts.most_common(1)[0][0] for entity, counts in votes.items()
    }
    for entity, count in narrating.most_common(1):
        if book.narrator and count > _FEWEST_NARRATING:
            who[entity] = book.narrator
    return who


def _names(book: Book, records: Records) -> Iterator[tuple[str, object]]:
    """Each alias's character and entity. One that is no mention is an entity of its own."""
    longest_first = sorted(
        ((m, e) for e in records.entities for m in e.mentions), key=lambda pair: -len(pair[0].text)
    )
    opening = {m.start_char: e for m, e in longest_first if _plain(m.text) in book.characters}
    closing = {m.end_char: e for m, e in longest_first}
    aliases = sorted(filter(None, book.characters), key=len, reverse=True)
    pattern = "|".join(r"\s+".join(map(re.escape, alias.split())) for alias in aliases)
    for found in re.finditer(rf"\b(?:{pattern})\b", book.text, re.IGNORECASE):
        if found[0][0].isupper():
            entity = opening.get(found.start()) or closing.get(found.end()) or found.start()
            yield book.characters[_plain(found[0])], entity
