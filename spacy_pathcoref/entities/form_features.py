"""The features of a form, and of two forms together. Many count the whole Doc."""

import numpy as np

from ..models.features import Features, damped
from ..syntax import labels, lexicon
from ..syntax.hashing import combine, find, hash_words
from ..syntax.tokens import expand_ranges
from .forms import MOST_WORDS
from .genders import opposite_sex
from .name_candidates import nickname_rows, stems
from .traits import Traits

_KINDS = ("PERSON", "ORG", labels.PLACE, "NORP", "PRODUCT EVENT WORK_OF_ART LAW")


def _sums(keys: np.ndarray, weights: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """The total weight under each asked key."""
    distinct, row = np.unique(keys, return_inverse=True)
    return np.append(np.bincount(row, weights, len(distinct)), 0)[find(distinct, asked)]


class FormFeatures:
    def __init__(self, traits: Traits) -> None:
        self._forms = forms = traits.forms
        self._tables, self._heads = traits.tables, traits.mentions.head
        self._stems, self._nicknames = stems(forms), nickname_rows(forms)
        tokens, names, head = traits.tokens, forms.names, traits.mentions.head[forms.names]
        self._gender = np.stack([forms.mean(column) for column in traits.own.gender[names].T], 1)
        self._kinds = np.stack([forms.mean(tokens.entity_in(kind)[head]) for kind in _KINDS], 1)
        self._maiden, self._married, self._male, self._female = (
            np.isin(forms.title, hash_words(titles))
            for titles in (
                lexicon.MAIDEN_TITLES,
                lexicon.MARRIED_TITLES,
                lexicon.MALE_TITLES,
                lexicon.FEMALE_TITLES,
            )
        )
        first, last, single = forms.words[:, 0], forms.last_word, forms.n_words == 1
        self._generation = np.isin(last, hash_words(lexicon.GENERATIONS)) & ~single
        by_first, by_last = forms.keys(first), forms.keys(last)
        self._as_miss = _sums(by_first, forms.count * self._maiden, by_first)
        self._as_mrs = _sums(by_first, forms.count * self._married, by_first)
        bare = forms.count * (single & ~forms.titled)
        self._bare_first, self._bare_last = (
            _sums(by_last, bare, key) for key in (by_first, by_last)
        )
        in_names = traits.tables.gender.word_counts(first)[2:, :, : lexicon.NEUT].sum(axis=2)
        ordinary = traits.tables.association.node_count
        kin_token, (earlier, later, _) = tokens.lemma_in(lexicon.KIN_NOUNS), traits.partners
        kin = kin_token[tokens.previous[traits.mentions.name_start]]
        kin[later[kin_token[self._heads[earlier]]]] = True
        kin[earlier[kin_token[self._heads[later]]]] = True
        self._numbers = {
            "form.words": damped(forms.n_words, 6),
            "form.single": single,
            "form.titled": forms.titled,
            "form.suspect": forms.suspect,
            "form.as_relative": forms.mean(kin[names]),
            "form.of_relative": forms.mean(kin_token[tokens.governor[head]]),
            "form.as_place": forms.mean(
                tokens.word_in({"in", "near", "across"})[tokens.preposition[head]]
            ),
            "form.plural": forms.mean(traits.mentions.plural[names]),
            "form.modified": forms.modifiers != 0,
            "form.count": damped(forms.count, 60),
            "form.gender": self._gender,
            "form.kinds": self._kinds,
            "form.article": forms.mean(traits.mentions.determiner[names] >= 0),
            "form.quoted": forms.mean(traits.quoted[names]),
            "form.subject": forms.mean(traits.subject[names]),
            "form.capitals": forms.mean(np.array([text.isupper() for text in forms.texts])),
            "form.ordinary_first": damped(ordinary(first), 3000),
            "form.ordinary_last": damped(ordinary(last), 3000),
            "form.first_word_in_names": damped(in_names.T, 200),
            "family.full_names": damped(_sums(by_last, ~single, by_last), 6),
            "family.namesakes": damped(_sums(by_first, ~single, by_first), 6),
            "family.titles": damped(_sums(by_last, single & forms.titled, by_last), 4),
            "family.misses": damped(_sums(by_last, forms.count * self._maiden, by_last), 20),
            "family.wives": damped(_sums(by_last, forms.count * self._married, by_last), 20),
            "family.men": damped(_sums(by_last, forms.count * self._male, by_last), 20),
            "family.bare_first_name": damped(self._bare_first, 60),
            "family.bare_surname": damped(self._bare_last, 60),
        }
        self._symbols = {"form.title": forms.title, "form.last_word": last * ~single}

    def of(self, chosen: np.ndarray, features: Features) -> Features:
        """Adds those of the chosen forms."""
        features.numbers |= {name: column[chosen] for name, column in self._numbers.items()}
        features.symbols |= {name: column[chosen] for name, column in self._symbols.items()}
        return features

    def compare(self, short: np.ndarray, full: np.ndarray) -> Features:
        forms = self._forms
        mine, theirs = forms.words[short], forms.words[full]
        equal = (mine[:, :, None] == theirs[:, None]) & (mine != 0)[:, :, None]
        n_mine, n_theirs = (np.minimum(forms.n_words[f], MOST_WORDS) for f in (short, full))
        within = equal.any(axis=2).sum(axis=1) == n_mine
        extra = (theirs != 0) & ~equal.any(axis=1)
        rows = np.arange(len(short))
        first_extra = theirs[rows, extra.argmax(axis=1)] * extra.any(axis=1)
        same_first, same_last = equal[:, 0, 0], forms.last_word[short] == forms.last_word[full]
        acronym = (mine[:, 0] == forms.initials[full]) & (n_mine == 1)
        nickname = self._is_nickname(short, full) & ~same_first
        pet_form = self._stems[short] == self._stems[full]
        starts = [
            forms.spellings[a].words[0].startswith(b) or b.startswith(forms.spellings[a].words[0])
            for a, b in zip(
                short.tolist(), (forms.spellings[f].words[0] for f in full.tolist()), strict=True
            )
        ]
        clipped = np.array(starts, bool) & ~same_first
        other_first = ~(same_first | nickname | clipped) & (n_mine > 1) & (n_theirs > 1)
        has_role = forms.opens_with_role[short] | forms.opens_with_role[full]
        gender, other = self._gender[short], self._gender[full]
        opposite = np.maximum(
            opposite_sex(gender, other),
            (self._male[short] & self._female[full]) | (self._female[short] & self._male[full]),
        )
        shape = combine(
            np.minimum(n_mine, 2), np.minimum(n_theirs, 3), same_first, same_last, within
        )
        opening = self._heads[forms.first[short]] - self._heads[forms.first[full]]
        numbers = {
            "spelling.own_form": short == full,
            "spelling.same_words": within & (n_mine == n_theirs),
            "spelling.within": within,
            "spelling.prefix": ((mine == theirs) | (mine == 0)).all(axis=1),
            "spelling.same_first": same_first,
            "spelling.same_last": same_last,
            "spelling.shared": equal.any(axis=2).sum(axis=1) / n_mine,
            "spelling.extra": damped(extra.sum(axis=1), 4),
            "spelling.extra_is_ordinary": damped(
                self._tables.association.node_count(first_extra), 3000
            ),
            "spelling.other_first": other_first,
            "spelling.two_first_names": other_first & ~(within | pet_form | has_role),
            "spelling.role_and_first_name": other_first & same_last & has_role,
            "spelling.two_generations": ~same_last
            & self._generation[short]
            & self._generation[full],
            "spelling.other_last": ~same_last & (n_mine > 1) & (n_theirs > 1),
            "spelling.acronym": acronym,
            "spelling.nickname": nickname,
            "spelling.pet_form": pet_form & ~same_first,
            "spelling.clipped": clipped,
            "spelling.is_their_title": (mine[:, 0] == forms.title[full]) & (n_mine == 1),
            "spelling.fits": (within | acronym | nickname) & (opposite < 0.5) & (short != full),
            "spelling.other_modifier": (forms.modifiers[short] != forms.modifiers[full])
            & (forms.modifiers[short] != 0)
            & (forms.modifiers[full] != 0),
            "title.same": (forms.title[short] == forms.title[full]) & forms.titled[short],
            "title.other": (forms.title[short] != forms.title[full])
            & forms.titled[short]
            & forms.titled[full],
            "title.maiden_and_married": (
                self._married[short] & (self._as_miss[full] > 0) & (n_theirs > 1)
            )
            | (self._maiden[short] & (self._as_mrs[full] > 0) & (n_theirs > 1))
            | (self._maiden[short] & self._married[full])
            | (self._married[short] & self._maiden[full]),
            "title.unlike": forms.titled[short] & ~forms.titled[full] & (n_theirs > 1),
            "form.opposite_sex": opposite,
            "form.gender_overlap": np.minimum(gender, other).sum(axis=1),
            "form.kinds_overlap": np.minimum(self._kinds[short], self._kinds[full]).sum(axis=1),
            "form.introduced_before": damped(opening, 3000),
            "form.introduced_after": damped(-opening, 3000),
        }
        symbols = {
            "spelling.shape": shape,
            "spelling.first_words": combine(other_first & ~within, has_role, pet_form, same_last),
            "spelling.extra_word": first_extra,
            "title.pair": combine(forms.title[short], forms.title[full]),
            "title.shape": combine(forms.title[short], shape),
        }
        return Features(len(short), numbers, symbols)

    def _is_nickname(self, short: np.ndarray, full: np.ndarray) -> np.ndarray:
        """Whether the first words may stand for one given name."""
        forms = self._forms
        nicknamed, given = self._nicknames
        owner = np.concatenate([np.arange(len(forms)), nicknamed])
        order = np.argsort(owner, kind="stable")
        owner, given = owner[order], np.concatenate([forms.words[:, 0], given])[order]
        pair, row = expand_ranges(*owner.searchsorted([short, short + 1]))
        shared = np.isin(combine(full[pair], given[row]), combine(owner, given))
        return np.bincount(pair, shared, len(short)) > 0
