"""How far the default pronoun model's dev figures move between runs, before teaching."""

from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.components.sources import load_model
from spacy_pathcoref.evaluation.figures import Figures, table
from spacy_pathcoref.training import default_pronouns
from spacy_pathcoref.training.gender_swap import with_swaps
from spacy_pathcoref.training.recipes import PRONOUN_CORPORA

from .workbench import DEV_SETS, Workbench

_OTHER_SEEDS = (1, 2)
_SETS = (*DEV_SETS, "written-dev")


def _trained(bench: Workbench, seed: int) -> Bundle:
    examples = list(with_swaps(bench.examples(*PRONOUN_CORPORA)))
    settings = bench.settings(training={"seed": seed})
    return default_pronouns.train(examples, bench.tables, settings, [])


def run(bench: Workbench) -> Figures:
    rows = {"0": bench.f_scores(_SETS, load_model(bench.untaught, "pronoun_resolver"))}
    rows |= {str(seed): bench.f_scores(_SETS, _trained(bench, seed)) for seed in _OTHER_SEEDS}
    columns = [list(map(float, column)) for column in zip(*rows.values(), strict=True)]
    rows["Spread"] = [f"{max(column) - min(column):.1f}" for column in columns]
    yield "seeds", table(["Seed", *_SETS], [(seed, *row) for seed, row in rows.items()])
