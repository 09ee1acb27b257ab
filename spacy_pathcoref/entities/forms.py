"""The distinct ways in which each Doc writes its names."""

import re
from collections import defaultdict
from functools import cache
from importlib.resources import files
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from ..syntax import labels, lexicon
from ..syntax.hashing import combine, hash_words
from ..syntax.mentions import NAME, Mentions, entity_starts
from ..syntax.plain_text import straighten
from ..syntax.tokens import running_count
from ..tables.lookup import TableLookup

MOST_WORDS = 5  # that are compared: the first few and the last
_WORD = re.compile(r"\w+(?:['’]\w\w+)?|&")
_UNCOUNTED = {"of", "and", "for", "the", "&", "on"}
# A word is ordinary if the tables saw it so often, and so many times as often as in a first name.
_ORDINARY_COUNT, _ORDINARY_RATIO = 50, 300


class Spelling(NamedTuple):
    """In lower case and without stops."""

    title: str
    words: tuple[str, ...]

    @staticmethod
    def of(name: str) -> "Spelling":
        words = _WORD.findall(
            straighten(normalize("NFC", name.lower())).replace(".", "").replace("_", "")
        ) or [name]
        if words[0] == "the" and len(words) > 1:
            del words[0]
        title = ""
        while len(words) > 1 and words[0] in lexicon.TITLES and words[1] not in ("of", "and", "&"):
            word = words.pop(0)
            title = title if title in lexicon.GENDERED_TITLES else word
        return Spelling(title, tuple(words))

    @property
    def is_couple(self) -> bool:
        return self.words[0] in lexicon.TITLES and self.words[1:2] in (("and",), ("&",))

    @property
    def initials(self) -> str:
        letters = [word[0] for word in self.words if word not in _UNCOUNTED]
        return "".join(letters) if len(letters) > 1 else ""


@cache
def given_names() -> dict[str, tuple[str, ...]]:
    """By nickname: the names that it may stand for."""
    table = defaultdict(list)
    text = files("spacy_pathcoref.syntax").joinpath("nicknames.txt").read_text("utf-8")
    for full, *short in (line.split() for line in text.splitlines() if line[0] != "#"):
        for nickname in short:
            table[nickname].append(full)
    return {nickname: tuple(names) for nickname, names in table.items()}


class Forms:
    """`names` are the mentions that are names, and `of_name` has each one's form.

    Forms are numbered in the order of the text. "The red Toyota" is not the form "the Toyota".
    """

    def __init__(self, mentions: Mentions, tables: TableLookup) -> None:
        self.mentions, tokens = mentions, mentions.tokens
        self.names = names = np.flatnonzero(mentions.kind == NAME)
        start, end = _bounds(mentions, names, tables)
        self.n_around = np.maximum(mentions.end[names] - mentions.start[names] - (end - start), 0)
        source, couples = tokens.text, _couples(mentions, names)
        ranges = zip(
            tokens.char_start[start].tolist(), tokens.char_end[end - 1].tolist(), strict=True
        )
        self.texts = [" ".join(source[first:last].split()).strip("_") for first, last in ranges]
        for place in couples:
            surname = self.texts[place + 1].partition(" ")[2]
            self.texts[place] = f"{self.texts[place]} {surname}".rstrip()
        spelt = {text: Spelling.of(text) for text in set(self.texts)}
        adjectives = running_count(tokens.word_hash * tokens.dep_in("amod"), np.uint64)
        modifiers = adjectives[start] - adjectives[np.minimum(mentions.start[names], start)]
        modifiers *= mentions.determiner[names] >= 0
        numbers: dict[tuple[int, Spelling, int], int] = {}
        keys = zip(
            mentions.doc[names].tolist(),
            map(spelt.__getitem__, self.texts),
            modifiers.tolist(),
            strict=True,
        )
        self.of_name = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
        self.spellings = [spelling for _, spelling, _ in numbers]

        _, first, self.count = np.unique(self.of_name, return_index=True, return_counts=True)
        self.first, self.modifiers = names[first], modifiers[first]
        self.doc = mentions.doc[self.first]
        self.n_words = np.array([len(each.words) for each in self.spellings], np.int64)
        self.title = hash_words(each.title for each in self.spellings)
        self.titled = np.array([bool(each.title) for each in self.spellings], bool)
        self.initials = hash_words(each.initials for each in self.spellings)
        compared = [(*s.words[:-1][: MOST_WORDS - 1], s.words[-1]) for s in self.spellings]
        self.words = np.zeros((len(self), MOST_WORDS), np.uint64)  # 0 after the last
        filled = np.arange(MOST_WORDS) < self.n_words[:, None]
        self.words[filled] = hash_words(word for words in compared for word in words)
        self.last_word = self.words[np.arange(len(self)), filled.sum(axis=1) - 1]
        # Used once, where a capital is no sign of a name ("Whereupon Victor"), or without one.
        lead = start[first]
        opens = tokens.starts_sentence[lead] | tokens.tag_in("`` : .")[tokens.previous[lead]]
        self.suspect = (self.count == 1) & (self.n_words > 1) & opens & ~tokens.familiar[lead]
        self.suspect &= ~self.titled & (tables.association.node_count(self.words[:, 0]) > 10)
        strays = running_count(~tokens.capitalised & ~tokens.word_in(lexicon.INSIDE_NAMES))
        self.suspect |= (self.count == 1) & (strays[end[first]] > strays[lead])
        edges = np.concatenate([lead, end[first] - 1])
        ordinary = _is_ordinary(mentions, edges, tables) & ~tokens.familiar[edges]
        at_start, at_end = ordinary.reshape(2, -1)
        self.opens_with_role = at_start & ~self.titled & (self.n_words > 1)  # "Corporal Hale"
        self.has_ordinary_word = self.opens_with_role | (at_end & (self.n_words > 1))
        # A name may only link to a form that stands higher, so a short one never joins two.
        self.height = (2 * self.n_words + self.titled) * (len(self) + 1) - np.arange(len(self))

    def __len__(self) -> int:
        return len(self.spellings)

    def mean(self, by_name: np.ndarray) -> np.ndarray:
        return np.bincount(self.of_name, by_name, len(self)) / self.count

    def keys(self, *parts: np.ndarray) -> np.ndarray:
        """By form, for counting within its Doc."""
        return combine(self.doc, *parts)


def _bounds(
    mentions: Mentions, names: np.ndarray, tables: TableLookup
) -> tuple[np.ndarray, np.ndarray]:
    """Of the name itself, with its titles: "Alan Brook" in "Acme boss Alan Brook of Leeds"."""
    tokens, head = mentions.tokens, mentions.head[names]
    start, end = mentions.name_start[names], mentions.base_end[names]
    title, person = tokens.word_in(lexicon.WRITTEN_TITLES), tokens.entity_in("PERSON")[head]
    inner = np.maximum(entity_starts(tokens)[head], start)
    lead = np.maximum(inner - 1, 0)
    is_role = (end - inner > 1) | _is_ordinary(mentions, lead, tables)
    is_role = (person & is_role) | ((tokens.entity[head] > 0) & ~tokens.capitalised[lead])
    opened = np.where(is_role, inner, start)
    # "Poor Eliza" and "Ask Mr. Hale", where the capital is the sentence's.
    opens = tokens.starts_sentence | tokens.tag_in("`` '' , . :")[tokens.previous]
    for _ in range(2):
        second = np.minimum(opened + 1, head)
        is_stray = (
            _is_ordinary(mentions, opened, tables) | ~tokens.tag_in("NNP NNPS NN NNS")[opened]
        )
        is_apart = tokens.familiar[second] | (person & ~tokens.inside_entity[second])
        is_stray &= (opens[opened] & is_apart & ~tokens.familiar[opened]) | title[second]
        is_stray |= tokens.tag_in(labels.PUNCTUATION)[opened]
        opens[second[is_stray]] = True
        opened = np.where(is_stray & ~title[opened], second, opened)
    for _ in range(2):
        is_own = (opened > start) | (
            (opened > mentions.start[names]) & tokens.capitalised[opened - 1]
        )
        opened -= is_own & title[opened - 1]
    for _ in range(2):
        opened += (
            ~tokens.capitalised[opened] & tokens.tag_in("DT JJ PRP$")[opened] & (opened < head)
        )
    # The University of Leeds is not the University of York.
    last = mentions.end[names] - 1
    is_personal = person | (title[opened] & (opened < head))
    end = np.where(tokens.capitalised[last] & ~is_personal, last + 1, end)
    end = end - (tokens.tag_in("POS . ,")[end - 1] & (end - 1 > head))
    # Henry I is not Henry II, nor Hale, Jr. his father.
    generation = tokens.word_in(lexicon.GENERATIONS) & tokens.capitalised & (tokens.group < 0)
    after = tokens.next[end - 1]
    with_comma = (
        tokens.word_in({","})[after] & tokens.word_in(lexicon.JUNIOR_AND_SENIOR)[tokens.next[after]]
    )
    # "Mr. and Mrs. Finch" as one phrase. `_couples` is for a parse that makes two names of it.
    couple = (
        title[opened]
        & tokens.word_in({"and", "&"})[tokens.previous[opened]]
        & (opened - 2 >= mentions.start[names])
        & title[np.maximum(opened - 2, 0)]
    )
    return opened - 2 * couple, end + generation[after] + 2 * with_comma


def _is_ordinary(mentions: Mentions, words: np.ndarray, tables: TableLookup) -> np.ndarray:
    hashes = mentions.tokens.word_hash[words]
    as_first_name = tables.gender.word_counts(hashes)[1:3, :, : lexicon.NEUT].sum(axis=(0, 2))
    seen = tables.association.node_count(hashes)
    is_given = mentions.tokens.word_in(given_names())[words]
    return (seen > _ORDINARY_COUNT) & (seen > _ORDINARY_RATIO * as_first_name) & ~is_given


def _couples(mentions: Mentions, names: np.ndarray) -> list[int]:
    """The places in `names` of each "Mr." before "and Mrs. Finch"."""
    tokens, head = mentions.tokens, mentions.head[names]
    title = tokens.word_in(lexicon.WRITTEN_TITLES)
    alone = (title[head] & tokens.word_in({"and", "&"})[tokens.next[head]])[:-1]
    spouse = mentions.name_start[names[1:]]
    return np.flatnonzero(alone & (spouse == head[:-1] + 2) & title[spouse]).tolist()
