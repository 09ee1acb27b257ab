"""A resolved Doc as both CoNLL formats see it: sentences of words, with brackets around some."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token


class Bracket(NamedTuple):
    entity: int
    words: list[Token]


def is_word(token: Token) -> bool:
    """Markup between words is tagged like white space."""
    return bool(token.text.replace("\ufeff", "").strip()) and token.tag_ != "_SP"


def word_sentences(doc: Doc) -> list[list[Token]]:
    sentences = ([token for token in sentence if is_word(token)] for sentence in doc.sents)
    return list(filter(None, sentences))


def find_brackets(
    entities: Mapping[int, Iterable[Span]], sentences: list[list[Token]]
) -> list[Bracket]:
    """Neither format lets a mention leave its sentence, or be in two entities."""
    sentence_of = {word.i: number for number, words in enumerate(sentences) for word in words}
    found: dict[tuple[int, int], Bracket] = {}
    for entity, mentions in entities.items():
        for mention in mentions:
            runs = groupby(filter(is_word, mention), lambda word: sentence_of[word.i])
            parts = [list(words) for _, words in runs]
            if words := next((part for part in parts if mention.root in part), None):
                found.setdefault((words[0].i, words[-1].i), Bracket(entity, words))
    return sorted(found.values(), key=lambda each: (each.words[0].i, -each.words[-1].i))


def brackets_by_word(
    brackets: list[Bracket], opening: Callable[[Bracket], str], closing: Callable[[Bracket], str]
) -> Mapping[int, list[str]]:
    """By token: those that open, outermost first, and then those that close."""
    marks = defaultdict(list)
    for bracket in brackets:
        marks[bracket.words[0].i].append(f"({opening(bracket)}" + ")" * (len(bracket.words) == 1))
    for bracket in reversed(brackets):
        if len(bracket.words) > 1:
            marks[bracket.words[-1].i].append(f"{closing(bracket)})")
    return marks
