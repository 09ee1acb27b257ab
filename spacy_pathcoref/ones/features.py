"""The default models' features: of a "one", and of the nouns that it may stand for."""

import numpy as np

from ..models.features import Choices, Features, damped, nearest_in
from ..models.vectors import Vectors
from ..syntax import labels, lexicon, relations
from ..syntax.hashing import combine, hash_words
from ..syntax.mentions import COORDINATION, PRONOUN
from ..syntax.paths import CATEGORY, Paths
from ..syntax.tokens import running_count
from ..tables.association import Association
from .occurrences import Occurrences

OPTIONS = ("implicit", "other use", "missing")
IMPLICIT, OTHER_USE, MISSING = range(len(OPTIONS))

_BEFORE, _AFTER = 30, 2
_AMOD, _DET, _NUMMOD, _SUBJECT, _A = hash_words(["amod", "det", "nummod", "nsubj", "a"])[:, None]


def use_features(occurrences: Occurrences, vectors: Vectors) -> Features:
    """Mostly the words around it, because the tagger and parser often slip on "one" itself."""
    tokens, ones = occurrences.tokens, occurrences.ones
    near = {offset: occurrences.neighbour(offset) for offset in range(-4, 5)}
    word, tag = (
        {k: column[at] for k, at in near.items()} for column in (tokens.word_hash, tokens.tag)
    )
    head, clause = tokens.head[ones], tokens.clause[ones]
    window = np.stack(
        [occurrences.neighbour(offset) for offset in (*range(-14, 0), *range(1, 15))], axis=1
    )
    after, before = window[:, 14:], window[:, :14]
    contrast, is_one = tokens.word_in({"other", "another", "others"}), tokens.word_in(lexicon.ONES)
    number = tokens.tag_in("CD") & ~is_one
    in_phrase = (
        np.cumprod(tokens.tag_in(f"{labels.NOUN} {labels.ADJECTIVE} RB HYPH CD")[after], axis=1) > 0
    )
    adjective = tokens.tag_in(f"{labels.ADJECTIVE} RB") | tokens.entity_in("NORP LANGUAGE")
    # "This one rings": the next word's own habits tell a verb from a noun better than its tag.
    as_verb = vectors[relations.slot_key(tokens.lemma_hash[near[1]], _SUBJECT)]
    numbers = {
        "words.next_vector": vectors[tokens.lemma_hash[near[1]]],
        "words.next_takes_subject": as_verb.any(axis=1),
        "words.previous_vector": vectors[tokens.lemma_hash[near[-1]]],
        "words.verb_vector": vectors[relations.slot_key(tokens.lemma_hash[clause], _SUBJECT)],
        "context.other_follows": contrast[after[:, :5]].any(axis=1),
        "context.other_follows_later": contrast[after].any(axis=1),
        "context.number_before": number[before].any(axis=1),
        "context.number_after": number[after].any(axis=1),
        "context.one_near": is_one[window].any(axis=1),
        "context.plural_before": tokens.tag_in("NNS")[before].any(axis=1),
        "context.of_follows": tokens.word_in({"of"})[after[:, :4]].any(axis=1),
        "context.plural_follows": tokens.tag_in(labels.PLURAL)[after[:, :7]].any(axis=1),
        "context.noun_follows": (tokens.tag_in("NN NNS")[after] & in_phrase).any(axis=1),
        "context.adjective_alone": (adjective[after] | ~in_phrase).all(axis=1) & in_phrase[:, 0],
        "context.capital": tokens.capitalised[ones] & (near[-1] >= 0),
        "context.next_capital": tokens.capitalised[near[1]],
        "context.previous_capital": tokens.capitalised[near[-1]],
        "syntax.modal": tokens.child(tokens.tag_in("MD"))[clause] >= 0,
        "syntax.of_plural": occurrences.of_plural,
        "syntax.of_conjoined": tokens.child("conj")[occurrences.of_object] >= 0,
        "syntax.modifies": damped(
            np.where(tokens.dep_in(labels.PREMODIFIER)[ones], head - ones, 0), 4
        ),
    }
    symbols = {f"words.{offset}": word[offset] for offset in range(-3, 4)}
    symbols |= {f"tags.{offset}": tag[offset] for offset in range(-3, 4)}
    symbols |= {
        "words.before_pair": combine(word[-2], word[-1]),
        "words.after_pair": combine(word[1], word[2]),
        "words.around": combine(word[-1], word[1]),
        "tags.around": combine(tag[-1], tag[1]),
        "tags.after_pair": combine(tag[1], tag[2]),
        "tags.word_then_tag": combine(word[-1], tag[1]),
        "tags.tag_then_word": combine(tag[-1], word[1]),
        "syntax.dep": tokens.dep[ones],
        "syntax.head": tokens.lemma_hash[head],
        "syntax.head_tag": combine(tokens.dep[ones], tokens.tag[head]),
        "syntax.clause": combine(tokens.dep[clause], tokens.tag[clause]),
        "syntax.determiner": tokens.word_hash[tokens.child("det poss")[ones]],
        "syntax.modifier": tokens.word_hash[tokens.child("amod", last=True)[ones]],
        "syntax.subject": combine(tokens.dep[ones], tokens.tag[tokens.subject[clause]]),
        "syntax.subject_group": combine(tokens.dep[ones], tokens.group[tokens.subject[clause]]),
        "syntax.of_tag": tokens.tag[occurrences.of_object],
        "syntax.of_determiner": combine(
            occurrences.of_plural, tokens.word_hash[tokens.child("det")[occurrences.of_object]]
        ),
        "syntax.entity": tokens.entity[ones],
    }
    return Features(len(ones), numbers, symbols)


def find_candidates(occurrences: Occurrences) -> tuple[np.ndarray, np.ndarray]:
    """Nouns, earlier "ones", and pronouns whose referent is known."""
    tokens, mentions, ones = occurrences.tokens, occurrences.mentions, occurrences.ones
    is_thing = (mentions.kind != COORDINATION) & ~mentions.is_label[occurrences.referents]
    pool = np.flatnonzero(is_thing & (occurrences.referents >= 0))
    at = mentions.head[pool].searchsorted(ones)
    query_of, candidate = nearest_in(pool, at, _BEFORE, _AFTER + 1)
    one, head = ones[query_of], mentions.head[candidate]
    later = (
        (tokens.sentence[head] == tokens.sentence[one])
        & (head > one)
        & ~tokens.word_in(lexicon.ONES)[head]
    )
    keep = np.where(
        head < one,
        tokens.doc[head] == tokens.doc[one],
        later & (mentions.kind[candidate] != PRONOUN),
    )
    return query_of[keep], candidate[keep]


class Fit:
    """How well each candidate's noun suits what is said of the anaphor."""

    def __init__(
        self, occurrences: Occurrences, one: np.ndarray, noun: np.ndarray, association: Association
    ) -> None:
        tokens, mentions = occurrences.tokens, occurrences.mentions
        self.noun = tokens.lemma_hash[mentions.head[noun]]
        self.slot, related = (column[one] for column in relations.slots(tokens))
        before = tokens.previous[one]
        modifier = tokens.child("amod compound", last=True)[one]
        self.adjective = np.where(tokens.tag_in(labels.ADJECTIVE)[before], before, modifier)
        self.modifier_slot = relations.slot_key(self.noun, _AMOD)
        self.with_slot = association.mi(self.slot, self.noun) * related
        self.with_modifier = association.mi(
            self.modifier_slot, tokens.lemma_hash[self.adjective]
        ) * (self.adjective >= 0)


def antecedent_choices(
    occurrences: Occurrences, vectors: Vectors, association: Association
) -> tuple[Choices, np.ndarray]:
    tokens, mentions, ones = occurrences.tokens, occurrences.mentions, occurrences.ones
    query_of, candidate = find_candidates(occurrences)
    one, head = ones[query_of], mentions.head[candidate]
    noun = mentions.head[occurrences.referents[candidate]]
    fit = Fit(occurrences, one, occurrences.referents[candidate], association)
    amod, nummod, prep = (
        tokens.child("amod compound", last=True),
        tokens.child("nummod"),
        tokens.child("prep"),
    )
    determiner, is_one = tokens.child("det poss"), tokens.word_in(lexicon.ONES)
    paths = Paths(tokens, head, one)
    word, lemma = tokens.word_hash, tokens.lemma_hash
    clause, parent = tokens.clause[one], tokens.head[one]
    subject = tokens.subject[clause]
    predicate = tokens.dep_in("attr oprd acomp")[tokens.first_conjunct[one]]
    one_prep = np.where(tokens.tag_in("IN TO")[tokens.next[one]], tokens.next[one], -1)
    one_object = tokens.child("pobj")[one_prep]
    their_object = tokens.child("pobj")[prep[head]]
    plural = tokens.tag_in(labels.PLURAL) | tokens.word_in({"ones"})
    seen = association.node_count(fit.noun)
    noun_vector = vectors[fit.noun]
    commons = running_count(tokens.tag_in("NN NNS") & ~tokens.dep_in("compound"))
    plurals = running_count(tokens.tag_in("NNS"))
    key = combine(query_of, fit.noun)
    _, same_noun, repeats = np.unique(key, return_inverse=True, return_counts=True)

    def alike(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return (vectors[first] * vectors[second]).mean(axis=1)

    def rate(count: np.ndarray) -> np.ndarray:
        return np.log((count + 0.5) / (seen + 20))

    numbers = {
        "distance.follows": head > one,
        "distance.tokens": damped(np.abs(one - head), 150),
        "distance.sentences": damped(tokens.sentence[one] - tokens.sentence[head], 6),
        "distance.same_sentence": tokens.sentence[one] == tokens.sentence[head],
        "distance.paragraphs": tokens.paragraph[one] != tokens.paragraph[head],
        "distance.nouns": damped(commons[one] - commons[head + 1], 20),
        "distance.plurals": damped(plurals[one] - plurals[head + 1], 10),
        "syntax.subject": head == subject,
        "syntax.subject_of_copula": predicate & (head == subject),
        "syntax.other_subject_of_copula": predicate
        & (head != subject)
        & tokens.tag_in("NN NNS")[subject],
        "syntax.parent": head == parent,
        "syntax.governor": head == tokens.governor[one],
        "syntax.same_governor": tokens.governor[head] == tokens.governor[one],
        "syntax.same_clause": tokens.clause[head] == clause,
        "syntax.contains": (tokens.left_edge[head] <= one) & (one <= tokens.right_edge[head]),
        "syntax.inside": (tokens.left_edge[one] <= head) & (head <= tokens.right_edge[one]),
        "syntax.path_rise": paths.by_pair(paths.up),
        "syntax.path_fall": paths.by_pair(paths.down),
        "parallel.role": tokens.dep[tokens.first_conjunct[head]]
        == tokens.dep[tokens.first_conjunct[one]],
        "parallel.governor": lemma[tokens.governor[head]] == lemma[tokens.governor[one]],
        "parallel.governors_alike": alike(
            lemma[tokens.governor[head]], lemma[tokens.governor[one]]
        ),
        "parallel.preposition": (tokens.preposition[one] >= 0)
        & (word[tokens.preposition[head]] == word[tokens.preposition[one]]),
        "parallel.determiner": word[determiner[head]] == word[determiner[one]],
        "parallel.both_modified": (amod[head] >= 0) & (fit.adjective >= 0),
        "parallel.same_modifier": (amod[head] >= 0) & (lemma[amod[head]] == lemma[fit.adjective]),
        "parallel.modifiers_alike": alike(lemma[amod[head]], lemma[fit.adjective]),
        "parallel.modifier_entities": (tokens.entity[fit.adjective] > 0)
        & (tokens.entity[fit.adjective] == tokens.entity[amod[head]]),
        "parallel.next_word": word[tokens.next[head]] == word[tokens.next[one]],
        "parallel.complement": (one_prep >= 0) & (word[prep[head]] == word[one_prep]),
        "parallel.complements_alike": alike(
            tokens.node_hash[their_object], tokens.node_hash[one_object]
        ),
        "parallel.number": plural[noun] == plural[one],
        "noun.plural": plural[noun],
        "noun.counted": nummod[head] >= 0,
        "noun.modified": amod[head] >= 0,
        "noun.has_of": word[prep[head]] == hash_words(["of"]),
        "noun.repeats": damped(repeats[same_noun], 5),
        "noun.is_one": is_one[head],
        "noun.is_pronoun": head != noun,
        "noun.frequency": damped(seen, 20_000),
        "noun.countable": rate(association.count(relations.slot_key(fit.noun, _DET), _A)),
        "noun.numbered": rate(association.slot_count(relations.slot_key(fit.noun, _NUMMOD))),
        "mi.slot": fit.with_slot,
        "mi.modifier": fit.with_modifier,
        "mi.determiner": association.mi(relations.slot_key(fit.noun, _DET), lemma[determiner[one]])
        * (determiner[one] >= 0),
        "mi.complement": rate(association.slot_count(relations.slot_key(fit.noun, word[one_prep])))
        * (one_prep >= 0),
        "mi.complement_object": association.mi(
            relations.slot_key(fit.noun, word[one_prep]), tokens.node_hash[one_object]
        )
        * (one_object >= 0),
        "mi.slot_vector": (vectors[fit.slot] * noun_vector).mean(axis=1),
        "mi.modifier_vector": alike(fit.modifier_slot, lemma[fit.adjective]),
        "words.vector": noun_vector,
    }
    symbols = {
        "noun.tag": tokens.tag[noun],
        "noun.dep": tokens.dep[head],
        "noun.entity": tokens.entity[noun],
        "noun.determiner": word[determiner[head]],
        "noun.modifier_tag": tokens.tag[amod[head]],
        "noun.preposition": word[tokens.preposition[head]],
        "noun.tag_after": tokens.tag[tokens.next[head]],
        "noun.governor_tag": combine(
            tokens.tag[tokens.governor[head]], tokens.dep[tokens.governor[head]]
        ),
        "syntax.path_shape": paths.by_pair(paths.keys[:, CATEGORY]),
        "words.noun": fit.noun,
    }
    queries = use_features(occurrences, vectors)
    # These would give a masked noun away.
    for name in ("words.0", "tags.0", "syntax.entity"):
        del queries.symbols[name]
    queries.numbers["context.plural"] = plural[ones]
    blank = np.zeros(len(candidate), dtype=np.int64)
    pairs = Features(len(candidate), numbers, symbols)
    return Choices(queries, Features(1), pairs, query_of, blank), candidate
