"""The features of a name and a form that it may repeat or shorten."""

import numpy as np

from ..models.features import Choices, Features, damped
from .form_features import FormFeatures
from .forms import Forms
from .linking import Found
from .name_candidates import NamePairs, name_pairs
from .traits import Traits


def name_choices(traits: Traits, of_forms: FormFeatures) -> Found:
    forms, pairs = traits.forms, name_pairs(traits)
    query_of = pairs.query_of
    opening = np.flatnonzero(np.diff(query_of, prepend=-1))
    places = pairs.place[opening]
    queries, own = forms.names[places], forms.of_name[places]
    asking = of_forms.of(own, traits.place(queries))
    asking.numbers["form.is_first_use"] = forms.first[own] == queries
    asking.numbers["form.asks_of_own"] = pairs.form[opening] == own
    distinct, item_of = np.unique(pairs.nearest, return_inverse=True)
    theirs = forms.of_name[forms.names.searchsorted(distinct)]
    items = of_forms.of(theirs, traits.place(distinct))

    together = traits.together(queries[query_of], pairs.nearest)
    keys, row = np.unique(own[query_of] << 32 | pairs.form, return_inverse=True)
    compared = of_forms.compare(keys >> 32, keys & (1 << 32) - 1)
    fits = compared.numbers["spelling.fits"][row]
    together.numbers |= _over_the_text(together, row) | _rivalry(forms, pairs, query_of, fits)
    together.numbers |= {name: column[row] for name, column in compared.numbers.items()}
    together.symbols |= {name: column[row] for name, column in compared.symbols.items()}
    return Found(queries, pairs.candidate, Choices(asking, items, together, query_of, item_of))


def _over_the_text(together: Features, row: np.ndarray) -> dict[str, np.ndarray]:
    """How the two forms stand to each other in all their uses. `row` numbers the pairs of forms."""
    count = np.bincount(row)
    meets = together.numbers["distance.same_sentence"] & ~together.numbers["syntax.partners"]
    totals = {
        "text.partners": together.numbers["syntax.partners"],
        "text.coordinated": together.numbers["syntax.coordinated"],
        "text.same_clause": meets & together.numbers["syntax.same_clause"],
        "text.same_sentence": meets,
        "text.soon_after": ~together.numbers["distance.follows"]
        & (together.numbers["distance.sentences"] < 1.5)
        & ~meets,
    }
    found = {name: damped(np.bincount(row, flags), 5)[row] for name, flags in totals.items()}
    found["text.distance"] = (np.bincount(row, together.numbers["distance.tokens"]) / count)[row]
    return found


def _rivalry(
    forms: Forms, pairs: NamePairs, query_of: np.ndarray, fits: np.ndarray
) -> dict[str, np.ndarray]:
    """How a form compares with the others that fit the name."""
    name = forms.names[pairs.place]

    def is_best(scores: np.ndarray) -> np.ndarray:
        best = np.full(len(query_of), -np.inf)
        np.maximum.at(best, query_of[fits], scores[fits].astype(float))
        return fits & (scores >= best[query_of])

    before = fits & (pairs.nearest < name)
    uses = np.bincount(query_of, forms.count[pairs.form] * fits)[query_of]
    return {
        "rivals.count": damped(np.bincount(query_of, fits)[query_of] - fits, 6),
        "rivals.before": damped(np.bincount(query_of, before)[query_of] - before, 6),
        "rivals.share": fits * forms.count[pairs.form] / np.maximum(uses, 1),
        "rivals.latest": is_best(np.where(pairs.nearest < name, pairs.nearest, -pairs.nearest)),
        "rivals.first": is_best(-pairs.form),
    }
