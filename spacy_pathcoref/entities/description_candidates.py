"""The mentions that a description may stand for: few, however long the text."""

import numpy as np

from ..models.features import nearest_in
from ..syntax import lexicon
from ..syntax.descriptions import is_aged, is_definite
from ..syntax.hashing import combine, hash_words
from ..syntax.mentions import COMMON, COORDINATION, NAME, PRONOUN
from ..syntax.tokens import expand_ranges
from .personhood import LIKELY_HUMAN, PLAUSIBLY_HUMAN, POSSIBLY_HUMAN
from .traits import Traits

_SAME_NOUN, _SAME_NOUN_TOKENS = 3, 1500
_NAMES, _NAMES_SEARCHED, _NAME_TOKENS = 5, 12, 600
_NOUNS, _NOUN_SENTENCES = 3, 3
_ITEMS = 8  # before "the former"
_PROTAGONISTS, _SCENE_TOKENS = 3, 1500
_PLAIN_LENGTH = 5  # tokens; a longer phrase seldom needs an antecedent of another noun

Pairs = tuple[np.ndarray, np.ndarray]


def description_pairs(traits: Traits, entity: np.ndarray, more: Pairs | None) -> Pairs:
    """Each pair's description, ascending, and its candidate. `entity` joins only the names."""
    mentions, tokens = traits.mentions, traits.tokens
    head, kind = mentions.head, mentions.kind
    definite, person = is_definite(mentions), (traits.human > PLAUSIBLY_HUMAN) | is_aged(mentions)
    ordinal = tokens.word_in(lexicon.FORMER_AND_LATTER)
    points = definite & (ordinal[head] | ordinal[tokens.previous[head]])
    possessed = tokens.dep_in("poss")[mentions.determiner]
    plain = definite & (mentions.end == mentions.base_end) & (person | ~possessed)
    plain &= mentions.end - mentions.start <= _PLAIN_LENGTH
    plain |= definite & traits.subject & ~possessed

    earlier, later, _ = traits.partners
    forward = (kind[later] == NAME) & (kind[earlier] == COMMON)
    back = kind[later] == COMMON
    found = [(earlier[forward], later[forward]), (later[back], earlier[back])]
    found += [_same_noun(traits, definite), *([more] if more else [])]
    found.append(_before(np.flatnonzero(points), np.flatnonzero(kind != PRONOUN), _ITEMS))

    names = traits.forms.names[~tokens.entity_in("DATE TIME")[head[traits.forms.names]]]
    named_person = (traits.human > POSSIBLY_HUMAN) | tokens.entity_in("PERSON")[head]
    named_thing = (traits.human < 1 - POSSIBLY_HUMAN) | ~tokens.entity_in("PERSON")[head]
    salient = np.isin(kind, (COMMON, COORDINATION))
    salient &= (
        traits.subject
        | tokens.dep_in("dobj attr")[head]
        | tokens.word_in(lexicon.INDEFINITE)[mentions.determiner]
    )
    stands_out = plain & (
        traits.subject | person | tokens.word_in(lexicon.DEMONSTRATIVES)[mentions.determiner]
    )
    for asking, fitting in (
        (person, named_person),
        (traits.human < 1 - POSSIBLY_HUMAN, named_thing),
    ):
        chosen = np.flatnonzero(plain & asking & (~mentions.plural | traits.subject))
        found += _names(traits, entity, chosen, names[fitting[names]])
    people = names[named_person[names]]
    found.append(
        _protagonists(traits, entity, np.flatnonzero(plain & person & ~mentions.plural), people)
    )
    for group in range(4):
        alike = 2 * mentions.plural + person == group
        query, candidate = _before(
            np.flatnonzero(stands_out & alike), np.flatnonzero(salient & alike), _NOUNS
        )
        near = mentions.sentence[query] - mentions.sentence[candidate] <= _NOUN_SENTENCES
        found.append((query[near], candidate[near]))

    query, candidate = np.divmod(
        np.unique(np.concatenate([q << 32 | c for q, c in found])), 1 << 32
    )
    kept = (mentions.doc[query] == mentions.doc[candidate]) & (head[query] != head[candidate])
    kept &= (candidate < query) | (kind[candidate] == NAME)
    return query[kept], candidate[kept]


def _before(queries: np.ndarray, pool: np.ndarray, count: int) -> Pairs:
    which, candidate = nearest_in(pool, pool.searchsorted(queries), count)
    return queries[which], candidate


def noun_keys(traits: Traits) -> tuple[np.ndarray, np.ndarray]:
    """Mentions, some several times, each with a noun that it goes by: "Lake Eyre" is a lake."""
    mentions, forms = traits.mentions, traits.forms
    nouns = np.flatnonzero(~np.isin(mentions.kind, (PRONOUN, NAME)))
    # Rose is no rose, but the Colonel is a colonel.
    is_titled = np.isin(forms.last_word, hash_words(lexicon.TITLES))[forms.of_name]
    tells = (traits.human[forms.names] < LIKELY_HUMAN) | is_titled
    of_names = (forms.last_word, forms.words[:, 0], forms.title)
    words = np.concatenate(
        [traits.tokens.word_hash[mentions.head[nouns]], *(c[forms.of_name] for c in of_names)]
    )
    owner = np.concatenate([nouns, *[forms.names] * 3])
    kept = np.concatenate([nouns >= 0, tells, tells, forms.titled[forms.of_name]])
    return owner[kept], words[kept]


def _same_noun(traits: Traits, definite: np.ndarray) -> Pairs:
    """Bare plurals and coordinations may be repeats too."""
    mentions = traits.mentions
    owner, word = noun_keys(traits)
    key = combine(mentions.doc[owner], word, mentions.kind[owner] == COORDINATION)
    order = np.lexsort((owner, key))
    owner, key = owner[order], key[order]
    bare = mentions.plural & (mentions.determiner < 0) & (mentions.kind == COMMON)
    rows = np.flatnonzero((definite | bare | (mentions.kind == COORDINATION))[owner])
    which, row = expand_ranges(np.maximum(key.searchsorted(key[rows]), rows - _SAME_NOUN), rows)
    query, candidate = owner[rows[which]], owner[row]
    near = mentions.head[query] - mentions.head[candidate] < _SAME_NOUN_TOKENS
    return query[near], candidate[near]


def _names(
    traits: Traits, entity: np.ndarray, queries: np.ndarray, pool: np.ndarray
) -> list[Pairs]:
    """The latest entities, each by its latest name; the Doc's first subject; and the next name."""
    mentions = traits.mentions
    if not len(pool):
        return []
    query, candidate = (column[::-1] for column in _before(queries, pool, _NAMES_SEARCHED))
    _, latest = np.unique(query << 32 | entity[candidate], return_index=True)
    latest.sort()
    query, candidate = query[latest], candidate[latest]
    rank = np.arange(len(query)) - (-query).searchsorted(-query)
    kept = (rank < _NAMES) | traits.subject[candidate]
    kept &= mentions.head[query] - mentions.head[candidate] < _NAME_TOKENS
    found = [(query[kept], candidate[kept])]

    subjects = np.append(pool[traits.subject[pool]], len(mentions))
    topic = subjects[subjects.searchsorted(mentions.doc.searchsorted(mentions.doc[queries]))]
    kept = topic < queries
    kept[kept] = ~np.isin(
        queries[kept] << 32 | entity[topic[kept]], found[0][0] << 32 | entity[found[0][1]]
    )
    following = pool[np.minimum(pool.searchsorted(queries), len(pool) - 1)]
    near = (following > queries) & (mentions.sentence[following] - mentions.sentence[queries] < 2)
    near &= traits.subject[queries] | traits.subject[following]
    return [*found, (queries[kept], topic[kept]), (queries[near], following[near])]


def _protagonists(
    traits: Traits, entity: np.ndarray, queries: np.ndarray, pool: np.ndarray
) -> Pairs:
    """Those named most in the query's stretch of text, each by the name before it, else after."""
    mentions, tokens = traits.mentions, traits.tokens
    opening = tokens.doc.searchsorted(mentions.doc)
    scene = opening + (mentions.head - opening) // _SCENE_TOKENS
    keys, counts = np.unique(scene[pool] << 32 | entity[pool], return_counts=True)
    scenes, entities = np.divmod(keys[np.lexsort((-counts, keys >> 32))], 1 << 32)
    first, last = scenes.searchsorted([scene[queries], scene[queries] + 1])
    which, row = expand_ranges(first, np.minimum(last, first + _PROTAGONISTS))
    uses = np.sort(entity[pool] << 32 | pool)
    at = uses.searchsorted(entities[row] << 32 | queries[which])
    earlier = (at > 0) & (uses[at - 1] >> 32 == entities[row])
    return queries[which], uses[at - earlier] & (1 << 32) - 1
