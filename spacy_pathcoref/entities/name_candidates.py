"""For each name: the first use of its own form, and the fuller forms that are spelt like it."""

import re
from typing import NamedTuple

import numpy as np

from ..syntax.hashing import combine, hash_words
from ..syntax.mentions import NAME
from ..syntax.tokens import expand_ranges
from .forms import Forms, given_names
from .traits import Traits

# Of the forms that share a word, each is compared with the commonest and with its neighbours.
_COMMONEST, _NEIGHBOURS = 12, 4
_MOST_FORMS = 64  # that one form may stand for
_STEM = 3  # letters that a pet form shares with its name
_PET_FORM = re.compile(r"\w{3,4}|\w{2,5}(y|ie|i)")
_UNTELLING = hash_words(["", "of", "and", "the", "for", "&", "de", "van", "von", "inc", "ltd"])


class NamePairs(NamedTuple):
    """By pair. A place counts in `Forms.names`.

    A name asks up to two questions: which fuller form it stands for, and whether it stands for
    what the first use of its own form does. The second kind comes last.
    """

    query_of: np.ndarray  # ascending
    place: np.ndarray
    candidate: np.ndarray  # a mention
    form: np.ndarray  # the candidate's
    nearest: np.ndarray  # the use of that form which is nearest before the name, else after it


def stems(forms: Forms) -> np.ndarray:
    return hash_words(spelling.words[0][:_STEM] for spelling in forms.spellings)


def nickname_rows(forms: Forms) -> tuple[np.ndarray, np.ndarray]:
    """Forms whose first word is a nickname, each with a name that it may stand for."""
    table = given_names()
    rows = [(n, full) for n, s in enumerate(forms.spellings) for full in table.get(s.words[0], ())]
    return np.array([form for form, _ in rows], np.int64), hash_words(full for _, full in rows)


def name_pairs(traits: Traits) -> NamePairs:
    forms, mentions = traits.forms, traits.mentions
    lower, higher = _related(traits)
    place, row = expand_ranges(*lower.searchsorted([forms.of_name, forms.of_name + 1]))
    _, query_of = np.unique(place, return_inverse=True)
    repeats = np.flatnonzero(forms.names != forms.first[forms.of_name])
    query_of = np.append(query_of, query_of.max(initial=-1) + 1 + np.arange(len(repeats)))
    form = np.concatenate([higher[row], forms.of_name[repeats]])
    place = np.concatenate([place, repeats])

    uses = np.sort(forms.of_name * len(mentions) + forms.names)
    before = np.maximum(uses.searchsorted(form * len(mentions) + forms.names[place]) - 1, 0)
    earlier = forms.first[form] < forms.names[place]
    nearest = np.where(earlier, uses[before] % max(len(mentions), 1), forms.first[form])
    # A repeat links to the first use, so that its confidence does not fade along a book.
    candidate = np.where(form == forms.of_name[place], forms.first[form], nearest)
    return NamePairs(query_of, place, candidate, form, nearest)


def _related(traits: Traits) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a form and a higher one, ascending."""
    forms, every = traits.forms, np.arange(len(traits.forms))
    owner, column = np.nonzero(forms.words)
    nicknamed, full = nickname_rows(forms)
    personal = every[forms.mean(traits.human[forms.names]) > 0.3]
    words = [forms.words[owner, column], forms.initials, full, forms.title, stems(forms)[personal]]
    owner, word = np.concatenate([owner, every, nicknamed, every, personal]), np.concatenate(words)
    # Only a title by itself, such as "the Captain", is spelt like all who bear it.
    source = np.repeat(np.arange(len(words)), list(map(len, words)))
    telling = ~np.isin(word, _UNTELLING)
    owner, is_title, is_stem = owner[telling], source[telling] == 3, source[telling] == 4
    key = combine(forms.doc[owner], word[telling], is_stem)

    by_count, by_place = np.lexsort((-forms.count[owner], key)), np.lexsort((owner, key))
    start, end = (key[by_place].searchsorted(key[by_place], side) for side in ("left", "right"))
    rows = np.arange(len(key))
    one, common = expand_ranges(start, np.minimum(end, start + _COMMONEST))
    other, near = expand_ranges(
        np.maximum(start, rows - _NEIGHBOURS), np.where(end - start > _COMMONEST, rows, 0)
    )
    first = by_place[np.concatenate([one, other])]
    second = np.concatenate([by_count[common], by_place[near]])
    kept = ~(is_title[first] & is_title[second])
    is_pet = np.array([bool(_PET_FORM.fullmatch(s.words[0])) for s in forms.spellings], bool)
    kept &= ~is_stem[first] | is_pet[owner[first]] | is_pet[owner[second]]
    first, second = owner[first[kept]], owner[second[kept]]

    earlier, later, _ = traits.partners
    both = (traits.mentions.kind[earlier] == NAME) & (traits.mentions.kind[later] == NAME)
    first, second = (
        np.concatenate([found, forms.of_name[forms.names.searchsorted(partner[both])]])
        for found, partner in ((first, earlier), (second, later))
    )
    is_couple = np.array([spelling.is_couple for spelling in forms.spellings], bool)
    kept = (first != second) & (is_couple[first] == is_couple[second])
    swap = forms.height[first] > forms.height[second]
    pairs = np.where(swap, second << 32 | first, first << 32 | second)[kept]
    lower, higher = np.divmod(np.unique(pairs), 1 << 32)
    # Each use of "Ann" would otherwise be compared with every Ann of a long list.
    commonest = np.lexsort((-forms.count[higher], lower))
    kept = np.sort(commonest[np.arange(len(lower)) - lower.searchsorted(lower) < _MOST_FORMS])
    return lower[kept], higher[kept]
