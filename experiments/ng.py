"""The experiments of Ng et al. (2005) on our random sample of informative prose."""

import zlib
from collections import Counter
from typing import NamedTuple

import numpy as np

from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import f_score
from spacy_pathcoref.ones import paper
from spacy_pathcoref.ones.occurrences import ANAPHORIC, USES
from spacy_pathcoref.syntax import labels
from spacy_pathcoref.training.ones import OneGold, fit_paper_classifier, fit_paper_resolver

from .workbench import Workbench

_FOLDS = 10
_PAPER_SHARES = (46.9, 25.3, 15.2, 10.6, 0.4, 1.6)
_PAPER_F = (94.3, 96.2, 73.7, 79.6, 0.0, 0.0)
# The paper's Table 4: the step 1 and overall F1 without each feature.
_PAPER_WITHOUT = {
    "nothing": (73.7, 45.7),
    "hwPOSofAnte": (73.7, 30.0),
    "bothInPP": (73.7, 38.4),
    "AnteInRelClause": (73.7, 44.9),
    "AnteIsNearestNP": (73.7, 45.3),
    "AnteIsSubj": (73.7, 45.7),
    "positionInNP": (41.3, 26.6),
    "isOfPlural": (49.7, 32.8),
    "W0POS": (67.2, 40.7),
    "isAnimateVerb": (70.9, 43.7),
    "W-1POS": (71.8, 44.1),
    "isSubj": (72.5, 44.6),
    "isModalVerb": (73.5, 45.4),
}


class Answers(NamedTuple):
    uses: np.ndarray
    antecedents: np.ndarray


def _cross_validate(bench: Workbench, gold: OneGold, fold: np.ndarray, without: str) -> Answers:
    """As in the paper's Figure 1: step 2 learns from true anaphors, and is tested on step 1's."""
    settings = bench.settings(paper_ones={"without": [without]})
    answers = Answers(np.zeros_like(gold.uses), np.zeros_like(gold.uses))
    for number in range(_FOLDS):
        rest, held = np.flatnonzero(fold != number), np.flatnonzero(fold == number)
        training, occurrences = (
            OneGold(gold.occurrences.of(rest), gold.uses[rest], gold.heads[rest]),
            gold.occurrences.of(held),
        )
        uses = paper.PaperClassifier(fit_paper_classifier(training, settings)).predict(occurrences)
        readings = paper.PaperResolver(fit_paper_resolver(training, settings)).decide(
            occurrences, uses
        )
        answers.uses[held] = [reading.use for reading in readings]
        answers.antecedents[held] = [reading.antecedent for reading in readings]
    return answers


def nearest(gold: OneGold, subjects_only: bool = False) -> np.ndarray:
    """The baselines: the nearest noun phrase, or the nearest subject."""
    query_of, candidate = paper.find_candidates(gold.occurrences)
    subject = gold.occurrences.tokens.dep_in(labels.SUBJECT)[
        gold.occurrences.mentions.head[candidate]
    ]
    found = np.full(len(gold.uses), -1)
    np.maximum.at(found, query_of, np.where(subject | (not subjects_only), candidate, -1))
    return found


def _end_to_end(gold: OneGold, uses: np.ndarray, antecedents: np.ndarray) -> tuple[int, int, int]:
    given, wanted = uses == ANAPHORIC, gold.uses == ANAPHORIC
    right = np.where(
        gold.heads < 0, antecedents < 0, gold.gives_sense(np.arange(len(uses)), antecedents)
    )
    return int((given & wanted & right).sum()), int(given.sum()), int(wanted.sum())


def run(bench: Workbench) -> Figures:
    sample = bench.examples(*(f"one-random-{split}" for split in ("train", "dev")))
    examples = [example for example in sample if example.labels.genre == "informative"]
    gold = OneGold.align(examples, [])
    documents = [example.labels.id.partition("#")[0] for example in examples]
    fold = np.array([zlib.crc32(d.encode()) % _FOLDS for d in documents])[
        gold.occurrences.tokens.doc[gold.occurrences.ones]
    ]
    trials = {without: _cross_validate(bench, gold, fold, without) for without in _PAPER_WITHOUT}
    uses, n_tokens = trials["nothing"].uses, len(gold.uses)
    cells = Counter(zip(gold.uses.tolist(), uses.tolist(), strict=True))
    wanted, given = (
        np.bincount(column, minlength=len(USES)).tolist() for column in (gold.uses, uses)
    )

    rows: list[tuple] = [
        (use, wanted[n], percent(wanted[n] / n_tokens), _PAPER_SHARES[n], given[n], cells[n, n])
        + tuple(percent(cells[n, n] / max(size, 1)) for size in (wanted[n], given[n]))
        + (percent(f_score(cells[n, n], given[n], wanted[n])), _PAPER_F[n])
        for n, use in enumerate(USES)
    ]
    n_right = int((uses == gold.uses).sum())
    rows.append(
        ("all", n_tokens, "", "", n_tokens, n_right, "", "", percent(n_right / n_tokens), 88.9)
    )
    header = [
        "Use",
        "Tokens",
        "Share",
        "Paper's share",
        "Identified",
        "Correct",
        "R",
        "P",
        "F1",
        "Paper's F1",
    ]
    yield "ng-tables-1-2", table(header, rows)
    matrix = [
        (use, *("" if row == n else cells[row, n] for n in range(len(USES))))
        for row, use in enumerate(USES)
    ]
    yield "ng-table-3", table(["Label, classified as", *USES], matrix)

    rows = []
    for without, answers in trials.items():
        right, *sizes = _end_to_end(gold, *answers)
        both = int(((answers.uses == ANAPHORIC) & (gold.uses == ANAPHORIC)).sum())
        baselines = (_end_to_end(gold, answers.uses, nearest(gold, flag)) for flag in (False, True))
        first, overall = _PAPER_WITHOUT[without]
        rows.append(
            (
                without,
                percent(f_score(both, *sizes)),
                first,
                percent(right / sizes[1]),
                percent(right / max(sizes[0], 1)),
            )
            + (
                percent(f_score(right, *sizes)),
                overall,
                *(percent(f_score(*counts)) for counts in baselines),
            )
        )
    header = [
        "Left out",
        "Step 1 F1",
        "Paper",
        "R",
        "P",
        "Overall F1",
        "Paper",
        "Nearest NP",
        "Nearest subject",
    ]
    yield "ng-table-4", table(header, rows)
