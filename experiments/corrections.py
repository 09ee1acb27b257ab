"""What a reviewer's answers teach each model of a foreign genre, and cost it elsewhere."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spacy_pathcoref.bootstrap.parsing import fast_pipeline
from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.components.sources import load_model
from spacy_pathcoref.corpora.labels import LabelledText, MentionLabel, PronounLabel
from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import ChainFinder, outcomes, pronoun_scores
from spacy_pathcoref.records.certainty import certainty
from spacy_pathcoref.records.views import Records
from spacy_pathcoref.syntax.pipelines import DEFAULT_PIPELINE
from spacy_pathcoref.training.examples import Parsed, parse
from spacy_pathcoref.training.fine_tuning import fine_tune
from spacy_pathcoref.training.trainers import train_component

from .scripture import labelled_splits
from .workbench import Workbench, headline

_SIZES = (50, 200, 800)
# Of the random orders, by model. Fine-tuning takes minutes.
_SEEDS = {"default": (0, 1, 2), "accurate": (0,)}
_ELSEWHERE = ("gum-dev", "gap-dev")
_COMPONENT = "pronoun_resolver"


class _Question(NamedTuple):
    """A pronoun on the page, and what a reviewer who knows its label would answer."""

    text: int
    certainty: float
    label: PronounLabel
    is_change: bool


def _questions(bench: Workbench, model: Bundle, pool: Sequence[Parsed]) -> list[_Question]:
    """The reviewer confirms a right phrase, or else picks the nearest one, before by preference."""
    found = []
    for number, (text, doc) in enumerate(bench.run(pool, model)):
        records = {pronoun.token.idx: pronoun for pronoun in Records(doc).pronouns}
        chain_of = ChainFinder(text, doc)
        for label in (label for label in text.pronouns if label.start in records):
            referent = records[label.start].referent
            is_right = chain_of(referent) == label.chain if label.chain else referent is None
            if label.chain and referent and is_right:
                label = replace(label, picked=(referent.start_char, referent.end_char))
            elif label.chain:
                at = label.start
                nouns = (m for m in text.mentions if m.noun and m.chain == label.chain)
                near = min(nouns, key=lambda noun: (noun.end > at, abs(noun.start - at)))
                label = replace(label, picked=(near.start, near.end))
            found.append(_Question(number, certainty(records[label.start]), label, not is_right))
    return found


def _reviewed(pool: Sequence[Parsed], answered: Sequence[_Question]) -> list[Parsed]:
    """As the page writes them: of each entity, only the phrases that were picked."""
    examples = []
    for number, (text, doc, *_) in enumerate(pool):
        labels = sorted((q.label for q in answered if q.text == number), key=lambda p: p.start)
        linked = [(label, label.picked, label.chain) for label in labels]
        mentions = {
            mention: None
            for label, picked, chain in linked
            if picked and chain
            for mention in (
                MentionLabel(*picked, chain),
                MentionLabel(label.start, label.end, chain, noun=False),
            )
        }
        sparse = LabelledText(text.id, text.text, mentions=list(mentions), pronouns=labels)
        examples += [Parsed(replace(sparse, reviewed=True), doc)] if labels else []
    return examples


def _measured(
    bench: Workbench, model: Bundle, held_out: Sequence[Parsed], reviewed: Sequence[Parsed] = ()
) -> list[float]:
    own = outcomes(bench.run(reviewed, model))
    held = [o.referent_right if o.has_noun else not o.answered for o in own]
    sets = (held_out, *map(bench.examples, _ELSEWHERE))
    scores = (headline(pronoun_scores(bench.run(examples, model))) for examples in sets)
    return [float(np.mean(held)) if held else np.nan, *scores]


def _trained(bench: Workbench, base: Bundle, reviewed: Sequence[Parsed]) -> Bundle:
    """As `pathcoref train --base` does."""
    tables, settings = bench.tables, bench.settings()
    if "encoder" not in base.meta:
        return train_component(_COMPONENT, "default", reviewed, tables, settings, base)[0]
    checkpoints = bench.work / "corrections"
    return fine_tune({_COMPONENT: base}, reviewed, tables, settings, checkpoints)[0][_COMPONENT]


def _rows(
    bench: Workbench, name: str, pool: Sequence[Parsed], held_out: Sequence[Parsed]
) -> Iterator[list[str]]:
    base = load_model(name, _COMPONENT)
    questions = _questions(bench, base, pool)

    def after(answered: Sequence[_Question]) -> list[float]:
        reviewed = _reviewed(pool, answered)
        changed = float(np.mean([question.is_change for question in answered]))
        return [changed, *_measured(bench, _trained(bench, base, reviewed), held_out, reviewed)]

    orders = {
        "Least certain first": [np.argsort([q.certainty for q in questions], kind="stable")],
        "Random": [np.random.default_rng(s).permutation(len(questions)) for s in _SEEDS[name]],
    }
    yield ["None", "0", "", "", *map(percent, _measured(bench, base, held_out)[1:])]
    for order_name, runs in orders.items():
        for size in _SIZES:
            results = np.array([after([questions[n] for n in order[:size]]) for order in runs])
            row = [order_name, str(size), *map(percent, results.mean(axis=0))]
            if len(runs) > 1:
                row[4] += f" ({percent(results[:, 2].min())} to {percent(results[:, 2].max())})"
            print(name, " | ".join(row), flush=True)  # the table is long in coming
            yield row


def run(bench: Workbench) -> Figures:
    splits, nlp = labelled_splits(bench.work / "debian"), fast_pipeline(DEFAULT_PIPELINE)
    pool, held_out = (parse(splits[s], nlp, bench.work / "parsed") for s in ("train", "report"))
    rows = [[f"`{name}`", *row] for name in _SEEDS for row in _rows(bench, name, pool, held_out)]
    header = ["Model", "Reviewed", "Answers", "Changes, %", "Hold, %", "Held-out F1", *_ELSEWHERE]
    yield "corrections", table(header, rows, 2)
