"""Labelled text, as every reader gives it. Offsets count characters, and ends are exclusive."""

from dataclasses import dataclass, field
from typing import Literal

Offsets = tuple[int, int]

# "nounless" is a clause or nothing named; "unlinked" is a corpus's way to say that no noun names
# the referent without telling pleonastic, nounless and split apart.
PronounKind = Literal["anaphoric", "cataphoric", "pleonastic", "nounless", "split", "unlinked"]


@dataclass(frozen=True)
class MentionLabel:
    start: int
    end: int
    chain: str
    noun: bool = True  # False for a pronoun or a clause
    heads: tuple[Offsets, ...] = ()  # accepted head words; if empty, the parse decides
    placed: bool = False  # a reviewer put it in this chain, and did not only pick it


@dataclass(frozen=True)
class PronounLabel:
    """A third-person pronoun. One that has no label is unknown, not nounless."""

    start: int
    end: int
    kind: PronounKind
    chain: str | None = None  # set if and only if it is anaphoric or cataphoric
    picked: Offsets | None = None  # the phrase of that chain that a reviewer chose


@dataclass(frozen=True)
class NameChoice:
    """GAP's form of label: whether the pronoun stands for this name, and nothing more."""

    pronoun: Offsets
    start: int
    end: int
    true: bool


@dataclass(frozen=True)
class OneLabel:
    start: int
    end: int
    use: str
    antecedent: Offsets | None = None  # ends with its head noun; None if implicit or no anaphor


@dataclass(frozen=True)
class QuoteLabel:
    """With its marks. The parties are chains, or None where the text does not tell."""

    start: int
    end: int
    speaker: str | None = None
    addressee: str | None = None
    spoken: bool = True  # False for a title or scare quotes


@dataclass
class LabelledText:
    id: str
    text: str
    place: str = ""  # "file:line", for messages
    genre: str = ""
    mentions: list[MentionLabel] = field(default_factory=list)
    pronouns: list[PronounLabel] = field(default_factory=list)
    choices: list[NameChoice] = field(default_factory=list)
    ones: list[OneLabel] = field(default_factory=list)
    quotes: list[QuoteLabel] = field(default_factory=list)
    layout: str | None = None  # a format of `resolve_texts`; None is parsed as by `nlp(text)`
    reviewed: bool = False  # the labels judge a model's output, and may leave any mention out
