"""Bergsma & Lin's published gender table, which is not shipped, and what is made from it."""

import gzip
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax

from ..bundles import Bundle
from ..errors import PathcorefError
from ..syntax.hashing import combine, hash_words
from ..tables import gender, spelling
from ..tables.counts import CountTable

_SPELLING_ROWS = 1 << 19
_MIN_COUNT = 20
_REGULARISATION = 0.25


def read_published(folder: Path) -> Iterator[tuple[str, list[int]]]:
    """Each phrase with its four counts. `word !` pools first words, and `! word` last words."""
    parts = sorted(folder.glob("gender*.gz"))
    if not parts:
        raise PathcorefError(f"{folder} holds no gender*.gz. Give the published table's folder.")
    for part in parts:
        with gzip.open(part, "rt", encoding="latin-1") as lines:
            for line in lines:
                phrase, _, counts = line.partition("\t")
                yield phrase, list(map(int, counts.split()))


def _word_and_role(phrase: str) -> tuple[str, int]:
    if phrase.endswith(" !"):
        return phrase[:-2], spelling.FIRST
    return (phrase[2:], spelling.LAST) if phrase.startswith("! ") else (phrase, spelling.WORD)


def fit_spelling(folder: Path) -> np.ndarray:
    """Multinomial logistic regression from a word's n-grams to its share of each gender."""
    entries = [
        (word.rstrip("."), role, counts)
        for phrase, counts in read_published(folder)
        if sum(counts) >= _MIN_COUNT
        for word, role in [_word_and_role(phrase)]
        if " " not in word and word.isascii()
    ]
    words, roles, counts = zip(*entries, strict=True)
    rows = spelling.spelling_rows(list(words), np.array(roles), _SPELLING_ROWS)
    design = sparse.csr_matrix(
        (np.ones(rows.size), rows.ravel(), np.arange(len(rows) + 1) * rows.shape[1]),
        shape=(len(rows), _SPELLING_ROWS),
    )
    totals = np.sum(counts, axis=1, keepdims=True)
    importance = np.minimum(totals / _MIN_COUNT, 400) ** 0.5  # common words matter more
    target = importance * np.array(counts) / totals

    # Rare and common n-grams converge alike once each weight is scaled by its curvature.
    scale = np.repeat((design.T @ importance / 5 + _REGULARISATION) ** -0.5, 4)

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        flat = scaled * scale
        log_shares = log_softmax(design @ flat.reshape(-1, 4), axis=1)
        gradient = design.T @ (importance * np.exp(log_shares) - target)
        value = -(target * log_shares).sum() + _REGULARISATION * flat @ flat / 2
        return value, (gradient.ravel() + _REGULARISATION * flat) * scale

    start = np.zeros(4 * _SPELLING_ROWS)
    fit = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60, "maxcor": 5})
    return np.rint(fit.x * scale / spelling.STEP).clip(-127, 127).astype(np.int8).reshape(-1, 4)


def with_published(tables: Bundle, folder: Path) -> Bundle:
    """The tables with the published counts added to their final gender."""
    phrases, counts = zip(*read_published(folder), strict=True)
    words, roles = zip(*map(_word_and_role, phrases), strict=True)
    hashes, rows = hash_words(word.replace(".", "") for word in words), np.array(counts)
    kinds = np.array([gender.NAME, gender.FIRST, gender.LAST])[list(roles)]
    # The table has no capitals, so a lone word counts both as a name and as a noun.
    lone = (kinds == gender.NAME) & np.array([" " not in word for word in words])
    merged = CountTable.merge(
        [
            CountTable.among(tables.arrays, "gender"),
            CountTable.tally(combine(kinds, hashes), rows),
            CountTable.tally(combine(gender.NOUN, hashes[lone]), rows[lone]),
        ]
    )
    arrays = CountTable(merged.keys, merged.counts.astype(np.uint32)).arrays("gender")
    totals = {
        **tables.meta["totals"],
        "gender": tables.meta["totals"]["gender"] + int(rows.sum() + rows[lone].sum()),
    }
    sources = [*tables.meta["sources"], {"gender": "Bergsma & Lin 2006, CC BY 3.0"}]
    meta = {**tables.meta, "totals": totals, "sources": sources}
    return Bundle("tables", meta, {**tables.arrays, **arrays})
