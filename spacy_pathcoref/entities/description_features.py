"""The features of a description and a mention that it may stand for."""

import numpy as np

from ..models.features import Choices, damped
from ..models.vectors import Vectors
from ..syntax import lexicon, relations
from ..syntax.descriptions import APPOSITION, NAMING, PREDICATE
from ..syntax.hashing import combine, find
from ..syntax.mentions import COMMON, NAME
from .description_candidates import Pairs, description_pairs, noun_keys
from .genders import opposite_sex
from .history import History
from .linking import Found
from .traits import Traits

_KINDS = ("PERSON", "ORG", "GPE", "LOC FAC", "NORP", "PRODUCT EVENT WORK_OF_ART LAW")


def description_choices(
    traits: Traits, entity: np.ndarray, vectors: Vectors, more: Pairs | None
) -> Found:
    """`entity` joins only the names."""
    mentions, tokens = traits.mentions, traits.tokens
    query, candidate = description_pairs(traits, entity, more)
    queries, query_of = np.unique(query, return_inverse=True)
    distinct, item_of = np.unique(candidate, return_inverse=True)
    head, is_name = mentions.head, mentions.kind == NAME
    slot = relations.slots(tokens)[0][head]
    noun = _nouns(traits, entity)
    history = History(mentions, entity)
    sizes = np.bincount(entity, minlength=len(entity))[entity]

    asking, here = traits.place(queries), head[queries]
    asking.numbers |= {
        "words.vector": vectors[tokens.lemma_hash[here]],
        "words.frequency": damped(
            traits.tables.association.node_count(tokens.lemma_hash[here]), 30_000
        ),
        "noun.has_clause": tokens.child("relcl acl")[here] >= 0,
        "noun.has_preposition": tokens.child("prep")[here] >= 0,
        "noun.organisation": tokens.lemma_in(lexicon.GENERAL_ORGANISATION_NOUNS)[here],
        "noun.place": tokens.lemma_in(lexicon.PLACE_NOUNS)[here],
        "role.speaks": tokens.lemma_in(lexicon.SPEECH_VERBS)[tokens.head[here]],
    }
    asking.symbols["words.head"] = tokens.lemma_hash[here]

    items, there = traits.place(distinct), head[distinct]

    def pooled(by_mention: np.ndarray) -> np.ndarray:
        return np.bincount(entity, by_mention, len(entity))[entity[distinct]] / sizes[distinct]

    kinds = np.stack([pooled(tokens.entity_in(kind)[head]) for kind in _KINDS], axis=1)
    gender = np.stack([pooled(column) for column in traits.own.gender.T], axis=1)
    items.numbers |= {
        "words.vector": vectors[noun[distinct]],
        "entity.kinds": kinds,
        "entity.gender": gender,
        "entity.subjects": pooled(traits.subject),
        "entity.quoted": pooled(traits.quoted),
        "entity.size": damped(sizes[distinct], 30),
        "salience.mentions": damped(history.earlier[distinct], 20),
        "salience.subjects": damped(history.earlier_subjects[distinct], 10),
        "salience.just_before": damped(history.just_before[distinct], 10),
        "salience.just_after": damped(history.just_after[distinct], 10),
        "salience.first_named": damped(history.opens_text[distinct], 12),
        "role.main_clause": tokens.head[tokens.first_conjunct[tokens.clause[there]]] < 0,
        "role.speaks": tokens.lemma_in(lexicon.SPEECH_VERBS)[tokens.head[there]],
    }
    title = np.zeros(len(mentions), np.uint64)
    titled = traits.forms.titled[traits.forms.of_name]
    title[entity[traits.forms.names[titled]]] = traits.forms.title[traits.forms.of_name[titled]]
    items.symbols |= {"words.head": noun[distinct], "entity.title": title[entity[distinct]]}

    pairs = traits.together(query, candidate)
    word = asking.numbers["words.vector"][query_of]
    owner, called = noun_keys(traits)
    goes_by = np.unique(np.concatenate([combine(entity[owner], called), combine(entity, noun)]))
    same_noun = find(goes_by, combine(entity[candidate], tokens.word_hash[head[query]])) >= 0
    before = candidate < query
    kind = kinds.argmax(axis=1) * is_name[distinct] - ~is_name[distinct]
    own, theirs = traits.own.gender[query], gender[item_of]
    determiner, other = mentions.determiner[query], mentions.determiner[candidate]
    possessed = tokens.dep_in("poss")[determiner] & tokens.dep_in("poss")[other]
    personal = np.cumsum((mentions.group == lexicon.MASC) | (mentions.group == lexicon.FEM))
    changes = np.cumsum(np.diff(traits.quoted, prepend=False))
    pairs.numbers |= {
        "words.same_noun": same_noun,
        "words.same_head": tokens.lemma_hash[head[query]] == tokens.lemma_hash[head[candidate]],
        "words.alike": np.einsum("ij,ij->i", word, items.numbers["words.vector"][item_of]),
        "words.fits_slot": np.einsum("ij,ij->i", word, vectors[slot[distinct]][item_of]),
        "words.modifier_is_theirs": _shares_modifier(traits, query, candidate),
        "words.same_owner": possessed & (tokens.word_hash[determiner] == tokens.word_hash[other]),
        "syntax.same_slot": slot[query] == slot[candidate],
        "gender.entity_overlap": np.minimum(own, theirs).sum(axis=1),
        "gender.entity_opposite": opposite_sex(own, theirs),
        "distance.mentions": damped(np.abs(query - candidate), 60),
        "salience.named_again": tokens.sentence[head[history.named_after(candidate, head[query])]]
        == mentions.sentence[query],
        "salience.most_named": _share_of_most(query_of, (sizes * is_name)[candidate]),
        "salience.pronouns_between": damped(np.abs(personal[query] - personal[candidate]), 12),
        "distance.paragraphs": damped(
            np.abs(tokens.paragraph[head[query]] - tokens.paragraph[head[candidate]]), 6
        ),
        "distance.quotations": damped(np.abs(changes[query] - changes[candidate]), 8),
        "rivals.same_noun_since": _since(query_of, same_noun & before),
        "rivals.names_since": _since(query_of, is_name[candidate] & before),
        "rivals.subjects_since": _since(query_of, traits.subject[candidate] & before),
        "rivals.same_noun": np.bincount(query_of, same_noun)[query_of] > same_noun,
        "rivals.partner": np.bincount(query_of, pairs.numbers["syntax.partners"])[query_of] > 0,
        "rivals.of_kind": _of_kind(query_of, kind[item_of]),
    }
    pairs.numbers |= _pointing(traits, query, candidate, query_of)
    pairs.symbols["words.head_and_kind"] = combine(
        tokens.lemma_hash[head[query]], kind[item_of] + 1
    )
    return Found(queries, candidate, Choices(asking, items, pairs, query_of, item_of))


def _nouns(traits: Traits, entity: np.ndarray) -> np.ndarray:
    """By mention: its noun. A name's is one that the text equates it with, else its last word."""
    mentions, (earlier, later, relation) = traits.mentions, traits.partners
    noun = traits.tokens.lemma_hash[mentions.head]
    said = np.zeros(len(mentions), np.uint64)
    lead = traits.tokens.previous[mentions.name_start]
    led = (mentions.kind == NAME) & traits.tokens.tag_in("NN")[lead]
    said[entity[led][::-1]] = traits.tokens.lemma_hash[lead[led]][::-1]
    for name, other in ((earlier, later), (later, earlier)):
        chosen = np.isin(relation, (APPOSITION, PREDICATE, NAMING))
        chosen &= (mentions.kind[name] == NAME) & (mentions.kind[other] == COMMON)
        said[entity[name[chosen]][::-1]] = noun[other[chosen]][::-1]
    return np.where(said[entity] != 0, said[entity], noun)


def _shares_modifier(traits: Traits, query: np.ndarray, candidate: np.ndarray) -> np.ndarray:
    """Whether the word before the description's noun stands in the candidate's phrase, or near."""
    mentions, tokens = traits.mentions, traits.tokens
    head = mentions.head[query]
    has_modifier = tokens.dep_in("amod compound nmod")[tokens.previous[head]]
    around = np.clip(mentions.head[candidate, None] + np.arange(-3, 4), 0, len(tokens.index) - 1)
    same = tokens.lemma_hash[around] == tokens.lemma_hash[head - 1, None]
    return has_modifier & (same & (around != head[:, None] - 1)).any(axis=1)


def _since(query_of: np.ndarray, flags: np.ndarray) -> np.ndarray:
    """How many of a query's later candidates have the flag."""
    sums = np.cumsum(flags)
    return damped(sums[query_of.searchsorted(query_of, side="right") - 1] - sums, 5)


def _share_of_most(query_of: np.ndarray, counts: np.ndarray) -> np.ndarray:
    most = np.zeros(len(query_of), counts.dtype)
    np.maximum.at(most, query_of, counts)
    return counts / np.maximum(most[query_of], 1)


def _of_kind(query_of: np.ndarray, kind: np.ndarray) -> np.ndarray:
    key = query_of * (len(_KINDS) + 1) + kind + 1
    return damped(np.bincount(key)[key] - 1, 4)


def _pointing(
    traits: Traits, query: np.ndarray, candidate: np.ndarray, query_of: np.ndarray
) -> dict[str, np.ndarray]:
    """For "the former" and "the latter": whether the candidate has that place among its likes."""
    mentions, tokens = traits.mentions, traits.tokens
    head, there = mentions.head[query], mentions.head[candidate]
    former, latter = (
        tokens.word_in({word})[head] | tokens.word_in({word})[tokens.previous[head]]
        for word in ("former", "latter")
    )
    simple = (mentions.at[there] == candidate) & (candidate < query)
    opens = simple & (tokens.child("conj")[there] >= 0) & ~tokens.dep_in("conj")[there]
    closes = simple & tokens.dep_in("conj")[there] & (tokens.child("conj")[there] < 0)
    is_name = simple & (mentions.kind[candidate] == NAME)
    names_since, nouns_since = _since(query_of, is_name), _since(query_of, simple)
    first_of_two = is_name & np.isclose(names_since, np.log(2))
    return {
        "pointing.asks": former | latter,
        "pointing.conjunct": (former & opens) | (latter & closes),
        "pointing.other_conjunct": (former & closes) | (latter & opens),
        "pointing.name": (former & first_of_two) | (latter & is_name & (names_since == 0)),
        "pointing.role": (former & simple & traits.subject[candidate])
        | (latter & simple & (nouns_since == 0)),
        "pointing.whole_list": (former | latter) & ~simple,
    }
