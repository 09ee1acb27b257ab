"""Links each name to a fuller one, and takes back the links that join strangers."""

from collections import defaultdict

import numpy as np

from ..models.features import softmax
from ..models.network import Network
from .form_features import FormFeatures
from .forms import Forms
from .linking import Caution, Found, Linking, Links, Scores, likely_choices
from .strangers import form_pairs, stranger_choices
from .traits import Traits

_MOST_REPAIRS = 4
_POOLED_USES = 4  # so many uses of a form together weigh as much as a name's own evidence
_DECIDED = 0.7
SURE_NAME = 0.8  # under this confidence, a name is not given as its entity's
_SUREST = 0.98


def link_names(
    traits: Traits,
    linking: Linking,
    found: Found,
    scores: Scores,
    caution: Caution,
    of_forms: FormFeatures,
    strangers: Network | None,
) -> None:
    forms = traits.forms
    links = _pooled_links(forms, found, scores)
    bans: set[tuple[int, int]] = set()
    linking.link(links, caution)
    for _ in range(_MOST_REPAIRS if strangers else 0):
        assert strangers is not None
        cut = _weaker_strangers(traits, of_forms, linking, strangers, caution.strangers)
        if not cut:
            break
        for form in cut:
            anchor = linking.anchor[forms.first[form]]
            bans.update((name, anchor) for name in forms.names[forms.of_name == form].tolist())
        docs = set(forms.doc[cut].tolist())
        linking.link(
            (each for each in links if traits.mentions.doc[each.mention] in docs), caution, bans
        )
    _centre_on_usual_names(forms, linking, links)


def _centre_on_usual_names(forms: Forms, linking: Linking, links: list[Links]) -> None:
    """If "Athens" may be "Old Athens", the doubt is in the rare name, and not in the usual one."""
    anchors, confidence = np.array(linking.anchor), np.array(linking.confidence)
    anchor, entity = anchors[forms.names], anchors[forms.first]
    order = np.lexsort((forms.height, forms.count, entity))
    usual = np.zeros(len(confidence), np.int64)
    usual[entity[order]] = order
    own = usual[anchor]
    sure = confidence[forms.first[own]]
    moved = np.flatnonzero((sure < SURE_NAME) & (entity[own] == anchor) & (forms.count[own] > 2))
    form, usual_names = forms.of_name[moved], forms.first[own[moved]].tolist()
    # The usual name may be surer of a fuller one than of the fullest.
    direct = _direct_links(forms, links, set(usual_names))
    pairs = zip(usual_names, form.tolist(), strict=True)
    directly = np.array([direct[pair] for pair in pairs]) / confidence[forms.first[form]]
    is_fuller = forms.height[form] > forms.height[own[moved]]
    factor = np.where(is_fuller, np.maximum(sure[moved], directly), 1 / sure[moved])
    values = confidence[forms.names[moved]] * factor
    for name, value in zip(forms.names[moved].tolist(), values.tolist(), strict=True):
        linking.confidence[name] = min(value, _SUREST)


def _direct_links(
    forms: Forms, links: list[Links], names: set[int]
) -> defaultdict[tuple[int, int], float]:
    """The probabilities, by one of the names and a form."""
    found: defaultdict[tuple[int, int], float] = defaultdict(float)
    for name, choices, *_ in (each for each in links if each.mention in names):
        for candidate, probability in choices:
            found[name, int(forms.of_name[forms.names.searchsorted(candidate)])] += probability
    return found


def _pooled_links(forms: Forms, found: Found, scores: Scores) -> list[Links]:
    """The fullest forms first. A form's uses decide together, unless they clearly differ."""
    query_of = found.choices.query_of
    shares, _ = softmax(scores[0], query_of, scores[1])
    place = forms.names.searchsorted(found.queries)
    own, other = (
        forms.of_name[place][query_of],
        forms.of_name[forms.names.searchsorted(found.candidates)],
    )
    repeats = own == other
    keys, row = np.unique(own << 32 | other, return_inverse=True)
    meant = np.bincount(row, (shares > _DECIDED) & ~repeats, len(keys)) > 0
    n_meant = np.maximum(np.bincount(keys >> 32, meant, len(forms)), 1)
    weight = (forms.count / (_POOLED_USES * n_meant**2))[own]
    pooled = (shares + weight * np.bincount(row, shares)[row] / forms.count[own]) / (1 + weight)

    choices: list[list[tuple[int, float]]] = [[] for _ in forms.names]
    for at, likely in zip(place.tolist(), likely_choices(found, pooled * ~repeats), strict=True):
        choices[at] += likely
    first_use, same = np.full(len(forms.names), -1), np.zeros(len(forms.names))
    first_use[place[query_of[repeats]]] = found.candidates[repeats]
    same[place[query_of[repeats]]] = shares[repeats]
    same[forms.mentions.is_label[forms.names]] = 1.0  # a transcript has one label for each speaker
    links = list(map(Links, forms.names.tolist(), choices, first_use.tolist(), same.tolist()))
    asking = np.unique(place)
    order = asking[np.argsort(-forms.height[forms.of_name[asking]], kind="stable")]
    return [links[at] for at in order.tolist()]


def _weaker_strangers(
    traits: Traits, of_forms: FormFeatures, linking: Linking, network: Network, least: float
) -> list[int]:
    """Of each two forms that should not be in one entity, that with the weaker link."""
    forms, anchor = traits.forms, np.array(linking.anchor)
    pairs = form_pairs(traits, anchor)
    if not len(pairs.lower):
        return []
    choices = stranger_choices(traits, of_forms, pairs, anchor)
    same, _ = network.probabilities(choices)
    # Too few short texts have "Peter Hale" and "Thomas Hale" for the networks to be sure of this.
    features = choices.pairs.numbers
    same[features["spelling.two_first_names"] & (features["text.partners"][:, 0] == 0)] = 0
    same[features["spelling.two_generations"]] = 0
    first = forms.first.tolist()

    def hold(form: int) -> float:
        is_fixed = first[form] in linking.fixed or anchor[first[form]] == first[form]
        return 2.0 if is_fixed else linking.confidence[first[form]]

    cut: dict[int, None] = {}
    for row in np.argsort(same)[: np.count_nonzero(same < least)].tolist():
        both = int(pairs.lower[row]), int(pairs.higher[row])
        if cut.keys().isdisjoint(both) and hold(weaker := min(both, key=hold)) <= 1:
            cut[weaker] = None
    return list(cut)
