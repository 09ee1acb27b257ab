"""The keys of a labelled JSON line. docs/corpora.md describes them."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel

from ..layout.formats import check_format
from .labels import Offsets, PronounKind

VERSION = 2  # a line without `pathcoref` is of version 1


def _known_layout(name: str) -> str:
    check_format(name)
    return name


LayoutName = Annotated[str, AfterValidator(_known_layout)]


class HeaderKeys(BaseModel):
    """Under a key of our name, because all others were free for users in version 1."""

    version: int
    layout: LayoutName | None = None
    reviewed: bool = False


class MentionKeys(BaseModel):
    s: int
    e: int
    c: str | int
    noun: bool | None = None
    core: list[Offsets] = []
    placed: bool = False


class PronounKeys(BaseModel):
    s: int
    e: int
    c: str | int | None = None
    kind: PronounKind | None = None
    label: str | None = None  # the ANC's
    picked: Offsets | None = None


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
    pathcoref: HeaderKeys = HeaderKeys(version=1)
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
