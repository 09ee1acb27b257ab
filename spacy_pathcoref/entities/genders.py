"""Each mention's own gender: from the user's dictionary, else from the tables."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..syntax import lexicon
from ..syntax.mentions import COORDINATION, NAME, PRONOUN, Mentions
from ..syntax.plain_text import straighten
from ..tables.gender import Gender, Headword, read_headword

CERTAIN = np.eye(len(lexicon.GENDERS)) * 0.996 + 0.001


@dataclass(frozen=True)
class MentionGenders:
    """By mention."""

    gender: np.ndarray  # probabilities over `lexicon.GENDERS`
    counts: np.ndarray  # how often the tables saw it
    dictated: np.ndarray  # the dictionary's class, or -1
    names: dict[int, Headword]  # of the mentions that are names


def opposite_sex(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """From rows of probabilities over `lexicon.GENDERS`: that the two are a man and a woman."""
    male, female = lexicon.MASC, lexicon.FEM
    return one[:, male] * other[:, female] + one[:, female] * other[:, male]


def dictionary_key(phrase: str) -> str:
    return " ".join(straighten(phrase.lower()).split()).removeprefix("the ")


def look_up_genders(
    mentions: Mentions, table: Gender, dictionary: Mapping[str, int] | None = None
) -> MentionGenders:
    """`dictionary` maps a `dictionary_key` to a class."""
    tokens = mentions.tokens
    named = np.flatnonzero(mentions.kind == NAME)
    nouns = np.flatnonzero(~np.isin(mentions.kind, (NAME, PRONOUN, COORDINATION)))
    # Each distinct word and name is looked up once.
    _, first, noun_rows = np.unique(tokens.word_hash[mentions.head[nouns]], True, True)
    headwords = [
        read_headword(tokens.words[head], False) for head in mentions.head[nouns[first]].tolist()
    ]
    rows: dict[str, int] = {}
    name_rows = [
        rows.setdefault(text, len(headwords) + len(rows)) for text in mentions.key_phrases(named)
    ]
    headwords += [read_headword(text, True) for text in rows]
    estimate, seen = table.estimate(headwords)

    gender = CERTAIN[np.where(mentions.third_person, mentions.group, lexicon.PLUR)]
    counts = np.zeros(len(mentions))
    for chosen, row in ((nouns, noun_rows), (named, np.array(name_rows, dtype=np.int64))):
        gender[chosen], counts[chosen] = estimate[row], seen[row]
    names = {name: headwords[row] for name, row in zip(named.tolist(), name_rows, strict=True)}
    dictated = _dictated(mentions, names, dictionary) if dictionary else np.full(len(mentions), -1)
    gender[dictated >= 0] = CERTAIN[dictated[dictated >= 0]]
    return MentionGenders(gender, counts, dictated, names)


def _dictated(
    mentions: Mentions, names: dict[int, Headword], dictionary: Mapping[str, int]
) -> np.ndarray:
    dictated = np.full(len(mentions), -1)
    for mention, text in enumerate(mentions.key_phrases(mentions.index)):
        forms = [mentions.text(mention)]
        if mentions.kind[mention] not in (PRONOUN, COORDINATION):
            forms.append(text)
        if name := names.get(mention):
            short = name.first or ("" if name.title in lexicon.GENDERED_TITLES else name.last)
            forms += [name.whole, short]
        keys = map(dictionary_key, forms)
        dictated[mention] = next((dictionary[key] for key in keys if key in dictionary), -1)
    return np.where(mentions.kind == PRONOUN, -1, dictated)
