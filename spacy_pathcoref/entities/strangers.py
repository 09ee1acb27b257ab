"""Finds two forms that their links would join, and that the whole text shows to be two things.

"Mr. Bingley" and "Miss Bingley" may each be Caroline Bingley, but not both.
"""

from typing import NamedTuple

import numpy as np

from ..models.features import Choices, Features, damped
from ..syntax.tokens import expand_ranges
from .form_features import FormFeatures
from .traits import Traits

_COMPARED = 8  # of an entity's forms, the commonest


class FormPairs(NamedTuple):
    """Two forms of one entity."""

    lower: np.ndarray
    higher: np.ndarray


def form_pairs(traits: Traits, anchor: np.ndarray) -> FormPairs:
    """`anchor` is by mention."""
    forms = traits.forms
    entity = anchor[forms.first]
    order = np.lexsort((-forms.height, -forms.count, entity))
    start, rows = entity[order].searchsorted(entity[order]), np.arange(len(order))
    which, row = expand_ranges(start, np.minimum(rows, start + _COMPARED))
    one, other = order[which], order[row]
    swap = forms.height[one] > forms.height[other]
    return FormPairs(np.where(swap, other, one), np.where(swap, one, other))


def stranger_choices(
    traits: Traits, of_forms: FormFeatures, pairs: FormPairs, anchor: np.ndarray
) -> Choices:
    """Each pair is a query, which chooses between itself (one thing) and the option (two)."""
    forms, mentions, (lower, higher) = traits.forms, traits.mentions, pairs
    features = of_forms.compare(lower, higher)
    top = forms.of_name[
        np.minimum(forms.names.searchsorted(anchor[forms.first[lower]]), len(forms.names) - 1)
    ]
    for role, own in (("lower", lower), ("higher", higher)):
        words = forms.words[own, 0], forms.last_word[own]
        features.numbers[f"anchor.{role}"] = np.stack(
            [
                own == top,
                words[0] == forms.words[top, 0],
                words[1] == forms.last_word[top],
                forms.title[own] == forms.title[top],
            ],
            1,
        )

    # Each use of the rarer form, with the use of the other that is nearest.
    rarer, commoner = np.where(
        forms.count[lower] < forms.count[higher], (lower, higher), (higher, lower)
    )
    uses = np.sort(forms.of_name << 32 | forms.names)
    which, row = expand_ranges(*uses.searchsorted([rarer << 32, (rarer + 1) << 32]))
    use = uses[row] & (1 << 32) - 1
    first, last = uses.searchsorted([commoner << 32, (commoner + 1) << 32])[:, which]
    at = uses.searchsorted(commoner[which] << 32 | use)
    before, after = (
        uses[np.clip(place, first, last - 1)] & (1 << 32) - 1 for place in (at - 1, at)
    )
    nearest = np.where(np.abs(use - before) <= np.abs(after - use), before, after)
    together, tokens = traits.together(use, nearest).numbers, traits.tokens
    meets = (
        together["distance.same_sentence"]
        & ~together["syntax.partners"]
        & ~together["speech.across"]
    )
    flags = {
        "partners": together["syntax.partners"],
        "coordinated": together["syntax.coordinated"],
        "same_clause": meets & together["syntax.same_clause"],
        "same_sentence": meets,
        "across_quotation": together["distance.same_sentence"] & together["speech.across"],
        "same_paragraph": tokens.paragraph[mentions.head[use]]
        == tokens.paragraph[mentions.head[nearest]],
        "near": together["distance.tokens"] < np.log(100),
    }
    for name, values in flags.items():
        count = np.bincount(which, values, len(lower))
        features.numbers[f"text.{name}"] = np.stack(
            [damped(count, 10), count / (forms.count[rarer] + 1)], 1
        )
    rows = np.arange(len(lower))
    return Choices(
        of_forms.of(lower, Features(len(lower))),
        of_forms.of(higher, Features(len(lower))),
        features,
        rows,
        rows,
    )
