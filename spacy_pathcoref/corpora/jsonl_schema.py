"""The keys of a labelled JSON line. docs/corpora.md describes them."""

from pydantic import BaseModel

from .labels import Offsets, PronounKind


class MentionKeys(BaseModel):
    s: int
    e: int
    c: str | int
    noun: bool | None = None
    core: list[Offsets] = []


class PronounKeys(BaseModel):
    s: int
    e: int
    c: str | int | None = None
    kind: PronounKind | None = None
    label: str | None = None  # the ANC's


class NameKeys(BaseModel):
    s: int
    e: int
    true: bool
    pronoun: Offsets | None = None  # if it is not the line's


class OneKeys(BaseModel):
    s: int
    e: int
    use: str
    antecedent: Offsets | None = None


class QuoteKeys(BaseModel):
    s: int
    e: int
    speaker: str | None = None
    addressee: str | None = None
    spoken: bool = True


class Line(BaseModel):
    text: str
    id: str | int | None = None
    genre: str = ""
    ones: list[OneKeys] = []
    # The full form
    mentions: list[MentionKeys] = []
    pronouns: list[PronounKeys] = []
    pronoun: Offsets | None = None
    names: list[NameKeys] = []
    quote_labels: list[QuoteKeys] = []
    # The simple form
    clusters: list[list[Offsets]] = []
    pleonastic: list[Offsets] = []
    nounless: list[Offsets] = []
