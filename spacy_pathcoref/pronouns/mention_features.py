"""The default model's features of a pronoun by itself, and of a candidate by itself."""

import numpy as np

from ..models.features import Features, damped
from ..syntax import labels, lexicon
from ..syntax.hashing import combine
from ..syntax.mentions import COORDINATION, NAME, PRONOUN
from .discourse import Discourse
from .feature_inputs import FeatureInputs
from .pair_statistics import PairStatistics

PLEONASTIC_CONSTRUCTIONS = ("role.weather", "role.extraposed", "role.cleft")


def pronoun_form(discourse: Discourse, heads: np.ndarray) -> np.ndarray:
    """ "He" and "she" are one symbol, so that what is learnt of either serves both."""
    tokens = discourse.tokens
    group = np.maximum(tokens.group[heads], lexicon.FEM)
    return combine(
        group,
        tokens.reflexive[heads],
        tokens.dep_in("poss")[heads],
        tokens.dep_in(labels.SUBJECT)[heads],
    )


def _place(inputs: FeatureInputs, mention: np.ndarray) -> Features:
    """Where a pronoun or candidate stands."""
    tokens, discourse = inputs.tokens, inputs.discourse
    head = inputs.mentions.head[mention]
    first = tokens.sentence_starts[tokens.sentence[head]]
    clause, parent = tokens.clause[head], tokens.head[tokens.first_conjunct[head]]
    before, after = (
        tokens.previous[inputs.mentions.start[mention]],
        tokens.next[inputs.mentions.end[mention] - 1],
    )
    brackets = inputs.counts.brackets
    numbers = {
        "role.position": damped(inputs.mentions.start[mention] - first, 60),
        "role.main_clause": tokens.head[tokens.first_conjunct[clause]] < 0,
        "role.opens_paragraph": tokens.starts_doc[first] | (tokens.newlines_before[first] > 1),
        "role.in_brackets": brackets[head]
        > brackets[tokens.previous[first]] * ~tokens.starts_doc[first],
        "role.no_verb": ~tokens.tag_in(labels.VERB)[clause],
        "speech.quoted": discourse.speech.quote_of[head] >= 0,
        "words.slot_vector": inputs.vectors[discourse.slots.key[mention]],
    }
    symbols = {
        "role.dep": tokens.dep[head],
        "role.parent": combine(
            tokens.dep[tokens.first_conjunct[head]], tokens.dep[tokens.governor[head]]
        ),
        "role.clause": combine(tokens.dep[clause], tokens.tag[clause]),
        "role.clause_marker": tokens.word_hash[inputs.children.marker[clause]],
        "role.tag_before": tokens.tag[before],
        "role.tag_after": tokens.tag[after],
        "words.parent": tokens.lemma_hash[parent],
        "words.verb": tokens.lemma_hash[clause],
        "words.before": tokens.word_hash[before],
        "words.after": tokens.word_hash[after],
    }
    return Features(len(mention), numbers, symbols)


def pronoun_features(inputs: FeatureInputs, pronouns: np.ndarray) -> Features:
    tokens, mentions, children, discourse = (
        inputs.tokens,
        inputs.mentions,
        inputs.children,
        inputs.discourse,
    )
    features = _place(inputs, pronouns)
    head, group = mentions.head[pronouns], mentions.group[pronouns]
    verb = tokens.clause[head]
    predicate = children.predicate[verb]
    complement = np.where(children.complement[verb] > head, children.complement[verb], -1)
    of_predicate = np.maximum(children.complement, children.relative)[predicate]
    ahead = [tokens.next[head]]
    for _ in range(9):
        ahead.append(tokens.next[ahead[-1]])
    following = np.stack(ahead, axis=1)
    cue = tokens.word_in(lexicon.CLAUSE_OPENERS)[following] & (
        tokens.sentence[following] == tokens.sentence[head, None]
    )
    cue_place = np.where(cue.any(axis=1), cue.argmax(axis=1), -1)
    doc_start = mentions.doc.searchsorted(mentions.doc[pronouns])
    recent = np.maximum(mentions.sentence.searchsorted(mentions.sentence[pronouns] - 1), doc_start)
    counts, slot = inputs.counts, discourse.slots.key[pronouns]
    is_it = group == lexicon.NEUT
    linking = tokens.lemma_in(lexicon.LINKING_VERBS)[verb]
    clause_follows = (cue_place >= 0) & ((complement >= 0) | (of_predicate >= 0))

    def said_of(words: frozenset[str]) -> np.ndarray:
        listed = tokens.lemma_in(words)
        return listed[verb] | listed[predicate] | listed[complement]

    features.numbers |= {
        "role.weather": is_it & inputs.subject[head] & said_of(lexicon.WEATHER),
        "role.surroundings": is_it & inputs.subject[head] & said_of(lexicon.SURROUNDINGS),
        "role.linking_verb": linking,
        "role.extraposed": is_it
        & clause_follows
        & (linking | tokens.lemma_in(lexicon.EXTRAPOSING_VERBS)[verb]),
        "role.cleft": is_it
        & linking
        & (tokens.word_in({"who", "that", "which"})[following] & cue).any(axis=1)
        & ~tokens.tag_in(labels.ADJECTIVE)[predicate],
        "role.definite_predicate": tokens.word_in(lexicon.DEFINITE)[tokens.child("det")[predicate]],
        "role.words_left": damped(tokens.sentence_starts[tokens.sentence[head] + 1] - head, 20),
        "gender.feminine": group == lexicon.FEM,
        "distance.into_text": damped(pronouns - doc_start, 40),
        "salience.persons_nearby": damped(counts.persons[pronouns] - counts.persons[recent], 6),
        "salience.agreeing_nearby": damped(
            counts.agreeing[group, pronouns] - counts.agreeing[group, recent], 10
        ),
        "salience.agreeing_so_far": damped(
            counts.agreeing[group, pronouns] - counts.agreeing[group, doc_start], 6
        ),
        "salience.pronouns_nearby": damped(
            counts.pronouns[group, pronouns] - counts.pronouns[group, recent], 6
        ),
        "mi.pronoun_in_own_slot": discourse.tables.association.mi(slot, tokens.node_hash[head]),
        "forward.next_noun": _next_noun_agreement(inputs, pronouns),
        "words.predicate_vector": inputs.vectors[tokens.node_hash[predicate]],
    }
    features.symbols |= {
        "role.form": pronoun_form(discourse, head),
        "role.predicate": combine(tokens.tag[predicate], tokens.dep[predicate]),
        "role.complement": combine(
            tokens.dep[complement], tokens.word_hash[tokens.left_edge[complement]]
        ),
        "role.predicate_complement": combine(
            tokens.dep[of_predicate], tokens.tag[tokens.left_edge[of_predicate]]
        ),
        "role.cue": tokens.word_hash[following[np.arange(len(head)), cue_place]] * (cue_place >= 0),
        "role.cue_place": cue_place + 1,
        "role.second_tag_after": tokens.tag[ahead[1]],
        "words.predicate": tokens.lemma_hash[predicate],
        "words.second_after": tokens.word_hash[ahead[1]],
        "words.sentence_opener": tokens.word_hash[tokens.sentence_starts[tokens.sentence[head]]],
        "words.higher_verb": tokens.lemma_hash[tokens.clause[verb]],
    }
    return features


def _next_noun_agreement(inputs: FeatureInputs, pronouns: np.ndarray) -> np.ndarray:
    """How often the forward path to the next noun joined agreeing terminals."""
    following = np.minimum(pronouns + 1, len(inputs.mentions) - 1)
    statistics = PairStatistics(inputs.discourse, pronouns, following)
    counts = statistics.path_counts
    shares = (counts.same - counts.chance) / (counts.total + 4)
    return statistics.paths.by_pair(shares)


def candidate_features(inputs: FeatureInputs, items: np.ndarray) -> Features:
    tokens, mentions, children, discourse = (
        inputs.tokens,
        inputs.mentions,
        inputs.children,
        inputs.discourse,
    )
    features = _place(inputs, items)
    head, kind, history = mentions.head[items], mentions.kind[items], inputs.entities.history
    gender, is_pronoun = inputs.entities.gender[items], kind == PRONOUN
    features.numbers |= {
        "gender.human": inputs.entities.human[items],
        "gender.neuter": gender[:, lexicon.NEUT],
        "gender.plural": gender[:, lexicon.PLUR],
        "gender.counts": damped(inputs.entities.own.counts[items], 50),
        "noun.plural": mentions.plural[items],
        "noun.length": damped(mentions.end[items] - mentions.start[items], 12),
        "noun.name_length": damped(mentions.base_end[items] - mentions.name_start[items], 5),
        "noun.has_relative": children.relative[head] >= 0,
        "noun.has_apposition": children.apposition[head] >= 0,
        "noun.has_conjunct": (children.conjunct[head] >= 0) & (kind != COORDINATION),
        "noun.named_entity": history.named[items],
        "salience.mentions": damped(history.earlier[items], 20),
        "salience.subjects": damped(history.earlier_subjects[items], 10),
        "salience.just_before": damped(history.just_before[items], 10),
        "salience.first_named": damped(history.opens_text[items], 8),
        "salience.just_after": damped(history.just_after[items], 10),
        "words.vector": inputs.vectors[tokens.node_hash[head]] * ~is_pronoun[:, None],
    }
    features.symbols |= {
        "noun.kind": combine(kind, tokens.tag[head]),
        "noun.entity": tokens.entity[head],
        "noun.determiner": discourse.traits.determiner(items),
        "noun.preposition": tokens.word_hash[children.preposition[head]],
        "words.head": np.where(
            is_pronoun, pronoun_form(discourse, head), tokens.lemma_hash[head] * (kind != NAME)
        ),
    }
    return features
