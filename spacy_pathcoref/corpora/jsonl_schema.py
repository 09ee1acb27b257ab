"""The keys of a labelled JSON line. docs/corpora.md describes them."""

from pydantic import BaseModel

from .labels import Offsets, PronounKind


class Mention(BaseModel):
    s: int
    e: int
    c: str | int
    noun: bool | None = None
    core: list[Offsets] = []


class Pronoun(BaseModel):
    s: int
    e: int
    c: str | int | None = None
    kind: PronounKind | None = None
    label: str | None = None  # the ANC's


class Name(BaseModel):
    s: int
    e: int
    true: bool
    pronoun: Offsets | None = None  # if it is not the line's


class One(BaseModel):
    s: int
    e: int
    use: str
    antecedent: Offsets | None = None


class Line(BaseModel):
    text: str
    id: str | int | None = None
    genre: str = ""
    ones: list[One] = []
    # The full form
    mentions: list[Mention] = []
    pronouns: list[Pronoun] = []
    pronoun: Offsets | None = None
    names: list[Name] = []
    # The simple form
    clusters: list[list[Offsets]] = []
    pleonastic: list[Offsets] = []
    nounless: list[Offsets] = []
