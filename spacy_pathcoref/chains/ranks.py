"""How well each mention would serve as its chain's `main`. Stored Docs hold these numbers."""

import numpy as np

from ..entities.forms import Forms
from ..entities.names import SURE_NAME
from ..syntax.hashing import combine
from ..syntax.mentions import PRONOUN

_LONGEST_USEFUL_PHRASE, _LONGEST_USEFUL_NAME = 6, 4  # words
NAME_RANK = 1000  # every name has at least this
_WORD_OF_A_NAME, _LONE_TITLE, _USUAL_WORDS, _MOST_LOST = 100, 50, 24, 30
_DOUBT = 400
_MANY_USES = 15


def mention_ranks(forms: Forms, entity: np.ndarray, confidence: np.ndarray) -> np.ndarray:
    """The fullest name that is sure and usual comes first, with the least around it."""
    mentions, names, form = forms.mentions, forms.names, forms.of_name
    length = mentions.end - mentions.start
    ranks = np.where(mentions.kind == PRONOUN, 0, np.minimum(length, _LONGEST_USEFUL_PHRASE))
    n_uses = np.bincount(entity[names], minlength=len(entity))[entity[forms.first]]
    # Among a book's many uses of a name, a rare one may be the parser's slip.
    is_rare = (forms.count <= 2) & (n_uses >= _MANY_USES)
    n_words = np.minimum(forms.n_words, np.where(is_rare, 2, _LONGEST_USEFUL_NAME))
    of_form = _WORD_OF_A_NAME * n_words + np.where(n_words == 1, _LONE_TITLE, -2) * forms.titled
    of_form += np.minimum(forms.count, _MANY_USES) + _USUAL_WORDS * _has_usual_word(forms, entity)
    shouted = np.array([text.isupper() and " " in text for text in forms.texts], bool)
    introduces = entity[forms.first] == forms.first
    is_odd = forms.suspect | _opens_with_another(forms, entity)
    is_odd = is_rare & (is_odd | (forms.has_ordinary_word & ~introduces))
    doubt = np.maximum(0.3 * shouted, is_odd[form] | (confidence[names] < SURE_NAME))
    lost = np.minimum(6 * forms.n_around, _MOST_LOST) + np.rint(_DOUBT * doubt).astype(np.int64)
    ranks[names] = NAME_RANK + _DOUBT + of_form[form] - lost
    return ranks


def _opens_with_another(forms: Forms, entity: np.ndarray) -> np.ndarray:
    """By form: whether its first word is another entity's usual name, as in "in London Lydia"."""
    keys, own = forms.keys(forms.words[:, 0]), entity[forms.first]
    usual = (forms.n_words == 1) & (forms.count > 2)
    return np.isin(keys, keys[usual]) & ~np.isin(combine(keys, own), combine(keys, own)[usual])


def _has_usual_word(forms: Forms, entity: np.ndarray) -> np.ndarray:
    """By form: whether it has the word that its entity is most often called by."""
    owner, column = np.nonzero(forms.words)
    own = entity[forms.first[owner]]
    keys, first, row = np.unique(
        combine(own, forms.words[owner, column]), return_index=True, return_inverse=True
    )
    uses = np.bincount(row, forms.count[owner], len(keys))
    most = np.zeros(len(entity))
    np.maximum.at(most, own[first], uses)
    return np.bincount(owner, uses[row] == most[own], len(forms)) > 0
