"""Gender and number of nouns and names (Bergsma & Lin 2006, section 4.1), with back-offs."""

import re
from typing import NamedTuple

import numpy as np

from ..syntax import lexicon
from ..syntax.hashing import combine, hash_words
from ..syntax.plain_text import straighten
from . import spelling
from .counts import CountTable

# What a key counts: a common noun, a whole name, and the names with a first or last word.
NOUN, NAME, FIRST, LAST = range(4)

_PRIOR_COUNT = 10.0  # how many counts a back-off is worth
# Counts beyond this say nothing new, and the published table's are far larger than ours.
_MOST_EVIDENCE = 200.0
_LAST_WORD_WEIGHT = 0.6
_TITLED = {
    **dict.fromkeys(lexicon.NEUTRAL_TITLES, (1.0, 1.0, 0.05, 0.05)),
    **dict.fromkeys(lexicon.MALE_TITLES, (1.0, 0.02, 0.05, 0.02)),
    **dict.fromkeys(lexicon.FEMALE_TITLES, (0.005, 1.0, 0.02, 0.01)),
}
_UNTITLED = (1.0, 1.0, 1.0, 1.0)
_BRACKETS = re.compile(r"\([^()]*\)")
_ASIDE = re.compile(r"(?:[(;]|,\s(?!.*\band\b)).*", re.DOTALL)


class Headword(NamedTuple):
    """A noun or name as the table knows it, in lower case.

    `first` is empty unless it is a name of several words besides its titles.
    """

    whole: str
    first: str
    last: str
    title: str
    is_name: bool


def name_words(name: str) -> tuple[str, list[str]]:
    """A name's most telling title, and its words after the last title."""
    words = [word.strip(".,\"'") or word for word in straighten(name.lower()).split()] or [""]
    while len(words) > 1 and words[-1] in lexicon.NAME_SUFFIXES:
        words.pop()
    title, start = "", 0
    for place, word in enumerate(words[:-1]):
        if word in lexicon.TITLES and (place == start or word in lexicon.NEUTRAL_TITLES):
            start = place + 1
            title = word if title not in lexicon.GENDERED_TITLES else title
    return title, words[start:]


def read_headword(text: str, is_name: bool) -> Headword:
    if not is_name:
        word = text.lower()
        return Headword(word, "", word, "", False)
    title, words = name_words(text)
    whole = " ".join(words)
    if len(words) == 1:
        return Headword(f"{title} {whole}".lstrip(), "", whole, title, True)
    # "Bank of Leeds" is a bank.
    last = words[words.index("of", 1) - 1] if "of" in words[1:] else words[-1]
    return Headword(whole, words[0], last, title, True)


def head_of(text: str) -> tuple[str, bool, bool]:
    """An unparsed phrase's name or head word, whether it is a name, and whether it joins two."""
    words = (_ASIDE.sub("", _BRACKETS.sub(" ", text)) or text).split() or [""]
    ends = (i for i, word in enumerate(words) if i and word in lexicon.PHRASE_BREAKS)
    words = words[: next(ends, None)]
    if len(words) > 1 and words[0].lower() in lexicon.PHRASE_OPENERS:
        words = words[1:]
    # "Anna and Bo" and "cats and dogs" are plural by their form; "a black and white cat" is not.
    joined = "and" in words[1:-1] and (words[-2] == "and" or words[0].istitle())
    if not words[-1][:1].isupper():
        return words[-1], False, joined
    start = next(i for i, word in enumerate(words) if word[:1].isupper())
    return " ".join(words[start:]), True, joined


def phrase_keys(phrases: list[Headword]) -> np.ndarray:
    """The keys that a phrase is counted under: whole, first word, last word; 0 for none."""
    is_name = np.array([phrase.is_name for phrase in phrases], dtype=bool)
    several = np.array([bool(phrase.first) for phrase in phrases], dtype=bool)
    whole = combine(np.where(is_name, NAME, NOUN), hash_words(p.whole for p in phrases))
    first = combine(FIRST, hash_words(p.first for p in phrases))
    last = combine(LAST, hash_words(p.last for p in phrases))
    return np.stack([whole, first * several, last * several], axis=1)


def add_one(counts: np.ndarray) -> np.ndarray:
    return (counts + 1) / (counts.sum(axis=1, keepdims=True) + 4)


def _update(prior: np.ndarray, counts: np.ndarray) -> np.ndarray:
    total = counts.sum(axis=1, keepdims=True)
    bounded = counts * (_MOST_EVIDENCE / np.maximum(total, _MOST_EVIDENCE))
    return _normalised(bounded + _PRIOR_COUNT * prior)


def _normalised(rows: np.ndarray) -> np.ndarray:
    return rows / rows.sum(axis=1, keepdims=True)


class Gender:
    def __init__(self, table: CountTable, spelling_weights: np.ndarray | None) -> None:
        self.table, self.weights = table, spelling_weights

    def _as_first_names(self, words: list[str]) -> np.ndarray:
        return spelling.spelling_gender(self.weights, words, np.full(len(words), spelling.FIRST))

    def counts(self, phrases: list[Headword]) -> np.ndarray:
        return self.table[phrase_keys(phrases)[:, 0]]

    def word_counts(self, hashes: np.ndarray) -> np.ndarray:
        """Shape (4, words, 4): as a noun, as a whole name, and as a name's first or last word."""
        return self.table[combine(np.arange(4)[:, None], hashes)]

    def estimate(self, phrases: list[Headword]) -> tuple[np.ndarray, np.ndarray]:
        """Probabilities, shape (phrases, 4), and the number of counts behind each."""
        is_name = np.array([phrase.is_name for phrase in phrases], dtype=bool)[:, None]
        several = np.array([bool(phrase.first) for phrase in phrases], dtype=bool)
        # Alone, a word is the whole phrase; after a title or first name it says less.
        alone = ~several & np.array([not phrase.title for phrase in phrases], dtype=bool)
        lasts = [phrase.last for phrase in phrases]
        noun, name, first, last = self.word_counts(hash_words(lasts))
        as_name = name + np.where(alone[:, None], 0.5 * first + 0.25 * last, last)
        counts = np.where(is_name, as_name + 0.1 * noun, noun + 0.02 * as_name)
        roles = np.where(alone, spelling.WORD, spelling.LAST)
        prior = spelling.spelling_gender(self.weights, lasts, roles)
        # A name by itself is often a first name.
        lone = np.flatnonzero(alone & is_name[:, 0])
        prior[lone] = (prior[lone] + self._as_first_names([lasts[row] for row in lone])) / 2
        estimate = _update(prior, counts)
        evidence = counts.sum(axis=1)

        longer = np.flatnonzero(~alone)
        names = [phrases[row] for row in longer]
        firsts = [phrase.first for phrase in names]
        first_counts = self.table[combine(FIRST, hash_words(firsts))]
        prior = self._as_first_names(firsts)
        by_first = np.where(several[longer, None], _update(prior, first_counts), 1.0)
        # A surname tells a person from a firm, but not a woman from a man.
        by_last = estimate[longer]
        by_last[:, :2] = by_last[:, :2].sum(axis=1, keepdims=True) * (0.6, 0.4)
        by_title = np.array([_TITLED.get(p.title, _UNTITLED) for p in names]).reshape(-1, 4)
        whole = self.counts(names)
        prior = _normalised(by_first * by_last**_LAST_WORD_WEIGHT * by_title)
        estimate[longer] = _normalised(_update(prior, whole) * by_title)
        evidence[longer] = whole.sum(axis=1) + first_counts.sum(axis=1)
        return estimate, np.minimum(evidence, _MOST_EVIDENCE)
