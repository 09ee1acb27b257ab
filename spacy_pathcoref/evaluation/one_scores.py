"""Scores the records of "one" on Docs against their labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Token

from ..corpora.labels import OneLabel
from ..records.views import Records
from .pronoun_scores import Scored, f_score

_RESAMPLES = 2000


class OneOutcome(NamedTuple):
    wanted: str
    use: str
    antecedent_right: bool  # both are anaphoric, with the same head noun or with none


def _same_noun(head: Token | None, label: OneLabel, doc: Doc) -> bool:
    """Any phrase with the marked head noun gives the anaphor the same sense."""
    if head is None or label.antecedent is None:
        return head is None and label.antecedent is None
    marked = doc.char_span(*label.antecedent, alignment_mode="expand")
    return marked is not None and marked[-1].lemma_.lower() == head.lemma_.lower()


def one_outcomes(scored: Scored) -> list[OneOutcome]:
    found = []
    for text, doc in scored:
        records = {one.token.idx: one for one in Records(doc).ones}
        for label in text.ones:
            one = records.get(label.start)
            both = one is not None and one.use == label.use == "anaphoric"
            right = both and one is not None and _same_noun(one.head, label, doc)
            found.append(OneOutcome(label.use, one.use if one else "", right))
    return found


def _columns(found: Sequence[OneOutcome]) -> np.ndarray:
    rows = [
        (o.use == o.wanted, o.use == "anaphoric", o.wanted == "anaphoric", o.antecedent_right)
        for o in found
    ]
    return np.array(rows, dtype=bool)


def _scores(columns: np.ndarray) -> dict[str, float]:
    same, given, wanted, right = columns.T
    sizes = int(given.sum()), int(wanted.sum())
    return {
        "one_use_acc": float(same.mean()),
        "one_anaphoric_f": f_score(int((given & wanted).sum()), *sizes),
        "one_end_to_end_f": f_score(int(right.sum()), *sizes),
    }


def summarise_ones(found: Sequence[OneOutcome]) -> dict[str, float]:
    return _scores(_columns(found)) if found else {}


def intervals(found: Sequence[OneOutcome]) -> dict[str, tuple[float, float]]:
    """95% intervals, by resampling the tokens."""
    columns, random = _columns(found), np.random.default_rng(0)
    trials = [_scores(random.choice(columns, len(columns))) for _ in range(_RESAMPLES)]
    return {
        name: tuple(np.percentile([t[name] for t in trials], [2.5, 97.5])) for name in trials[0]
    }
