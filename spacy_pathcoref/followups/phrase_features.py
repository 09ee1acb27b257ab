"""What is known of a scene's anaphors and phrases, each by itself."""

import numpy as np

from ..models.features import Features, damped
from ..syntax import labels, lexicon
from ..syntax.hashing import combine
from ..syntax.mentions import NAME, PRONOUN
from ..syntax.tokens import running_count
from .anaphors import KINDS, LAST, SHORT_TURN
from .scene import Scene


def _in_turn(scene: Scene, flags: np.ndarray) -> np.ndarray:
    """By mention: how many tokens of its turn have the flag."""
    _, turn = np.unique(scene.where.turn, return_inverse=True)
    return np.bincount(turn, flags[:-1])[turn[scene.mentions.head]]


def phrase_features(scene: Scene) -> Features:
    """Of all the mentions."""
    tokens, mentions, where, discourse = scene.tokens, scene.mentions, scene.where, scene.discourse
    head, start, end, entities = mentions.head, mentions.start, mentions.end, discourse.entities
    before, after, word = tokens.previous[start], tokens.next[end - 1], tokens.word_hash
    noun = (mentions.kind != PRONOUN) & ~mentions.is_label
    first, last = scene.turn.searchsorted([scene.turn, scene.turn + 1])
    nouns, names = running_count(noun), running_count(noun & (mentions.kind == NAME))
    opening = tokens.sentence_starts[mentions.sentence]
    closing = tokens.sentence_starts[mentions.sentence + 1]
    asks = tokens.word_in({"?"})[closing - 1] | tokens.tag_in("WP WRB WDT MD VB VBZ VBP")[opening]
    third = (tokens.group >= 0) & (tokens.group <= lexicon.PLUR)
    pronouns = running_count(third)
    governor, preposition = tokens.governor[head], tokens.child("prep")[head]
    brackets = (
        running_count(tokens.tag_in("-LRB-"))[head] - running_count(tokens.tag_in("-RRB-"))[head]
    )
    numbers = {
        "gender.pooled": entities.gender,
        "gender.counts": damped(entities.own.counts, 200),
        "noun.plural": mentions.plural,
        "noun.is_name": mentions.kind == NAME,
        "noun.is_label": mentions.is_label,
        "noun.capitalised": tokens.capitalised[head],
        "noun.length": damped(end - start, 10),
        "noun.has_tail": end > mentions.base_end,
        "noun.has_preposition": preposition >= 0,
        "noun.has_compound": tokens.child("compound")[head] >= 0,
        "noun.has_conjunct": tokens.child("conj")[head] >= 0,
        "noun.commonness": damped(discourse.slots.word_counts, 100_000),
        "noun.asked_for": tokens.tag_in("WDT WP WRB")[start],
        "role.under_noun": tokens.tag_in(labels.NOUN)[governor],
        "role.asks": asks,
        "role.opens_sentence": start == opening,
        "role.to_sentence_end": damped(closing - end, 12),
        "role.sentence_pronouns": damped(pronouns[closing] - pronouns[opening], 2),
        "role.in_brackets": brackets > 0,
        "role.in_item": where.item[head] > 0,
        "turn.length": damped(where.turn_length[head], 200),
        "turn.is_short": where.turn_length[head] <= SHORT_TURN,
        "turn.is_first": scene.turn == 0,
        "turn.pronouns": damped(_in_turn(scene, third), 3),
        "turn.nouns_before": damped(nouns[:-1] - nouns[first], 20),
        "turn.nouns_after": damped(nouns[last] - nouns[1:], 20),
        "turn.names_before": damped(names[:-1] - names[first], 4),
        "turn.names_after": damped(names[last] - names[1:], 4),
        "words.vector": scene.helpers.vectors[tokens.node_hash[head]],
    }
    symbols = {
        "noun.kind": combine(mentions.kind, tokens.tag[head]),
        "noun.entity": tokens.entity[head],
        "noun.determiner": discourse.traits.determiner(mentions.index),
        "noun.preposition": word[preposition],
        "role.dep": tokens.dep[head],
        "role.tag_after": tokens.tag[after],
        "words.head": tokens.lemma_hash[head] * (mentions.kind != NAME),
        "words.governor": tokens.lemma_hash[governor],
        "words.before": word[before],
        "words.after": word[after],
        "words.opener": word[opening],
    }
    return Features(len(mentions), numbers, symbols)


def anaphor_features(scene: Scene) -> Features:
    tokens, where, word = scene.tokens, scene.where, scene.tokens.word_hash
    start, end, head, kind, place = np.array(scene.anaphors).T
    verb, group = tokens.clause[head], tokens.group[head]
    is_person = np.isin(group, (lexicon.MASC, lexicon.FEM))
    opening = tokens.sentence_starts[tokens.sentence[head]]
    closing = tokens.sentence_starts[tokens.sentence[head] + 1]
    nouns = scene.mentions.head[scene.mentions.kind != PRONOUN]
    predicate = tokens.child("acomp attr dobj")[verb]
    infinitives = np.flatnonzero(tokens.word_in({"to"})[tokens.previous] & tokens.tag_in("VB"))
    infinitive = np.append(infinitives, len(tokens.index) - 1)[infinitives.searchsorted(head)]
    surroundings = running_count(tokens.lemma_in(lexicon.WEATHER | lexicon.SURROUNDINGS))
    comparing = running_count(tokens.lemma_in(lexicon.COMPARING))
    clauses = running_count(tokens.word_in({"to", "that", "if", "whether"}))
    numbers = {
        "anaphor.kind": kind[:, None] == KINDS,
        "anaphor.is_person": is_person,
        "anaphor.group": group[:, None] == (lexicon.NEUT, lexicon.PLUR),
        "role.compares": comparing[closing] > comparing[opening],
        "turn.follows_comparison": comparing[scene.first]
        > comparing[where.turn.searchsorted(where.turn[head] - 1)],
        "anaphor.wants_last": place == LAST,
        "anaphor.plural": tokens.tag_in(labels.PLURAL)[head]
        | tokens.word_in({"these", "those"})[start],
        "anaphor.is_one": tokens.word_in(lexicon.ONES)[head],
        "anaphor.length": end - start,
        "anaphor.has_preposition": tokens.child("prep")[head] >= 0,
        "role.clause_follows": clauses[closing] > clauses[end],
        "role.asks": tokens.word_in({"?"})[closing - 1],
        "role.infinitive_follows": infinitive < closing,
        "role.infinitive_is_whole": (infinitive < closing)
        & (nouns.searchsorted(closing) > nouns.searchsorted(infinitive))
        & ~tokens.tag_in("IN RP")[closing - 2],
        "role.infinitive_has_object": (infinitive < closing)
        & (tokens.child("dobj attr ccomp")[infinitive] >= 0),
        "role.surroundings": surroundings[closing] > surroundings[opening],
        "role.takes": tokens.lemma_in(lexicon.EXTRAPOSING_VERBS)[verb],
        "role.words_in_sentence": damped(closing - opening, 12),
        "turn.length": damped(where.turn_length[head], 200),
        "turn.number": damped(where.turn[head], 8),
        "turn.nouns_before": damped(
            nouns.searchsorted(start) - nouns.searchsorted(scene.first), 10
        ),
        "turn.nouns_in_sentence": damped(
            nouns.searchsorted(start) - nouns.searchsorted(opening), 4
        ),
        "words.vector": scene.helpers.vectors[tokens.node_hash[head]] * (group < 0)[:, None],
    }
    symbols = {
        "anaphor.opener": combine(kind, np.where(is_person, 0, word[start])),
        "role.dep": combine(kind, tokens.dep[head]),
        "words.head": tokens.lemma_hash[head] * (group < 0),
        "words.before": word[tokens.previous[start]],
        "words.after": word[tokens.next[end - 1]],
        "words.verb": tokens.lemma_hash[verb],
        "words.predicate": tokens.lemma_hash[predicate],
        "words.opener": word[opening],
    }
    return Features(len(scene.anaphors), numbers, symbols)
