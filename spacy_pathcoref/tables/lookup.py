"""The tables as one object, for users and for the features."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Token

from .. import locations
from ..bundles import Bundle
from ..syntax import lexicon
from ..syntax.hashing import hash_words
from ..syntax.labels import ENTITIES
from ..syntax.paths import EXACT, Paths
from ..syntax.relations import slot_key
from ..syntax.tokens import Tokens
from .association import Association
from .coreference import PathCounts, prior_keys
from .counts import CountTable
from .gender import Gender, add_one, head_of, read_headword

PRIORS = "prior."
NO_WORD = hash_words([""])


@dataclass(frozen=True)
class PathEntry:
    """`same` and `different` count the exact path; `coreference` is C(p) after backing off."""

    pattern: str
    same: int
    different: int
    coreference: float


class TableLookup:
    """Look-ups a batch at a time, for the features."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        arrays, meta = bundle.arrays, bundle.meta
        self._paths = [CountTable.among(arrays, name) for name in ("pronoun_paths", "noun_paths")]
        self._frames = CountTable.among(arrays, PRIORS + "frames")
        linked = meta["settings"]["mi"]["path_enhanced"]
        self.association = Association(arrays, meta["totals"], linked)

    @cached_property
    def gender(self) -> Gender:
        arrays = self.bundle.arrays
        return Gender(CountTable.among(arrays, "gender"), arrays.get(PRIORS + "spelling"))

    def path_counts(self, paths: Paths) -> PathCounts:
        return PathCounts.read(self._paths, paths.keys)

    def language_model(self, paths: Paths) -> np.ndarray:
        """The prior's log odds for each path, or NaN."""
        log_odds = np.full(len(paths.found), np.nan)
        if len(self._frames.keys):
            chosen, frames = paths.frames
            log_odds[chosen] = self._frames[prior_keys(frames, NO_WORD)].sum(axis=(1, 2))
        return log_odds


class Tables:
    """Path coreference, gender and mutual information, as `load_tables` returns them."""

    def __init__(self, bundle: Bundle) -> None:
        self._lookup = TableLookup(bundle)

    @property
    def meta(self) -> dict[str, Any]:
        """The settings, sources and totals of the bootstrap that made them."""
        return self._lookup.bundle.meta

    def gender(self, phrase: str, *, back_off: bool = True) -> dict[str, float]:
        """The probability of masc, fem, neut and plur. Capitals mark a name.

        Without `back_off`, it is the counts of the name or head noun with add-one smoothing.
        """
        gender = self._lookup.gender
        head, is_name, joined = head_of(phrase)
        readings = [read_headword(head, is_name)]
        if phrase.islower():  # a name typed without its capitals
            readings.append(read_headword(phrase, True))
        counts = gender.counts(readings)
        best = int(counts.sum(axis=1).argmax())
        group = lexicon.GROUP_OF.get(phrase.strip().lower(), lexicon.SPEAKER)
        if not back_off:
            row = add_one(counts)[best]
        elif joined or group < lexicon.SPEAKER:
            row = add_one(np.eye(4)[[lexicon.PLUR if joined else group]] * 36)[0]
        else:
            row = gender.estimate(readings)[0][best]
        return dict(zip(lexicon.GENDERS, row.tolist(), strict=True))

    def path(self, noun: Token, pronoun: Token) -> PathEntry | None:
        """None unless a path of at most eight nodes joins the two tokens."""
        sentence = noun.sent
        if noun.doc is not pronoun.doc or not sentence.start <= pronoun.i < sentence.end:
            return None
        tokens = Tokens([sentence.as_doc()])
        ends = tokens.at(0, np.array([noun.idx, pronoun.idx]) - sentence.start_char)
        paths = Paths(tokens, ends[:1], ends[1:])
        if not len(paths.found):
            return None
        counts = self._lookup.path_counts(paths)
        estimate = counts.estimates(self._lookup.language_model(paths))
        same, different = int(counts.same[0, EXACT]), int(counts.different[0, EXACT])
        return PathEntry(paths.patterns()[0], same, different, float(estimate[0, EXACT]))

    def mi(self, parent: str, relation: str, word: str) -> float:
        """Pointwise mutual information, in nats, of a word in a relation to its parent.

        The words are lemmas, pronouns or entity types such as PERSON. The relation is a dependency
        label or a preposition. It is 0 where the corpus knows too little of either side.
        """
        parent_hash, word_hash = hash_words(map(_node, (parent, word)))[:, None]
        slot = slot_key(parent_hash, hash_words([relation]))
        return float(self._lookup.association.mi(slot, word_hash)[0])


def _node(word: str) -> str:
    if word in ENTITIES.names:
        return word
    group = lexicon.GROUP_OF.get(word.lower())
    return word.lower() if group is None else lexicon.GROUP_NAMES[group]


def load_bundle(folder: str | Path | None = None) -> Bundle:
    return Bundle.from_disk("tables", locations.TABLES if folder is None else Path(folder))


def load_tables(folder: str | Path | None = None) -> Tables:
    """The shipped tables, or those that `pathcoref bootstrap` wrote to a folder."""
    return Tables(load_bundle(folder))
