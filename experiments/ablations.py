"""The default model's link network, trained again without a kind of evidence or of data."""

from typing import NamedTuple

from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.components.sources import load_model
from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import pronoun_scores
from spacy_pathcoref.models.network import family_of
from spacy_pathcoref.models.vectors import Vectors
from spacy_pathcoref.tables.lookup import TableLookup
from spacy_pathcoref.training.dataset import Dataset
from spacy_pathcoref.training.default_pronouns import labelled_links
from spacy_pathcoref.training.gender_swap import with_swaps
from spacy_pathcoref.training.network import fit_network
from spacy_pathcoref.training.pronoun_links import prepare
from spacy_pathcoref.training.recipes import PRONOUN_CORPORA, PUBLIC_CORPORA

from .workbench import DEV_SETS, Workbench


class _Variant(NamedTuple):
    without: tuple[str, ...] = ()  # families of features
    corpora: tuple[str, ...] = PRONOUN_CORPORA


_VARIANTS = {
    "No C(p)": _Variant(("path", "prior", "forward")),
    "No gender features": _Variant(("gender",)),
    "No MI": _Variant(("mi",)),
    "No model-labelled data": _Variant(corpora=PUBLIC_CORPORA),
    "With GUM's non-commercial texts": _Variant((), (*PRONOUN_CORPORA, "gum-noncommercial-train")),
}


def _trained(bench: Workbench, untaught: Bundle, variant: _Variant) -> Bundle:
    settings, examples = bench.settings(), list(with_swaps(bench.examples(*variant.corpora)))
    batches = prepare(examples, TableLookup(bench.tables), settings, [])
    data = Dataset.pack(
        labelled_links(batches, Vectors(untaught.arrays)),
        keep=lambda name: family_of(name) not in variant.without,
    )
    network = fit_network(data, settings["link_network"], settings["training"]["seed"])
    meta, arrays = {"links": network.layout}, network.arrays("links")
    return Bundle("model", untaught.meta | meta, untaught.arrays | arrays)


def _row(bench: Workbench, name: str, model: Bundle) -> list[str]:
    pooled = bench.examples("gum-full-dev", "passages-dev", "written-dev")
    kinds = pronoun_scores(bench.run(pooled, model))
    scores = bench.f_scores([*DEV_SETS, "written-dev"], model)
    return [name, *scores, percent(kinds["pleonastic_f"]), percent(kinds["cataphoric_r"])]


def run(bench: Workbench) -> Figures:
    untaught = load_model(bench.untaught, "pronoun_resolver")
    rows = [_row(bench, "Before teaching", untaught)]
    rows += [_row(bench, name, _trained(bench, untaught, v)) for name, v in _VARIANTS.items()]
    header = ["Model", *DEV_SETS, "written-dev", "Pleonastic F1", "Cataphora R"]
    yield "ablations", table(header, rows)
