"""The default model's features of a pronoun and a candidate together."""

import numpy as np

from ..models.features import Features, damped
from ..syntax import lexicon
from ..syntax.mentions import PRONOUN
from ..syntax.paths import CATEGORY, EXACT
from ..tables.coreference import logit
from .feature_inputs import FeatureInputs
from .pair_statistics import PairStatistics


def distances(
    inputs: FeatureInputs, pronoun: np.ndarray, candidate: np.ndarray
) -> dict[str, np.ndarray]:
    tokens, mentions, counts = inputs.tokens, inputs.mentions, inputs.counts
    here, there, group = (
        mentions.head[pronoun],
        mentions.head[candidate],
        mentions.group[pronoun],
    )
    sentences = mentions.sentence[pronoun] - mentions.sentence[candidate]
    low, high = np.minimum(candidate, pronoun) + 1, np.maximum(candidate, pronoun)
    stride = counts.agreeing.shape[1]
    low_in_group, high_in_group = group * stride + low, group * stride + high

    def between(by_gender: np.ndarray) -> np.ndarray:
        flat = by_gender.ravel()
        return damped(flat[high_in_group] - flat[low_in_group], 15)

    return {
        "distance.follows": candidate > pronoun,
        "distance.tokens": damped(np.abs(here - there), 600),
        "distance.gap": damped(here - mentions.end[candidate], 6),
        "distance.sentences": damped(sentences, 25),
        "distance.same_sentence": sentences == 0,
        "distance.previous_sentence": sentences == 1,
        "distance.paragraphs": damped(tokens.paragraph[here] - tokens.paragraph[there], 3),
        "distance.mentions": damped(high - low, 100),
        "distance.subjects": damped(counts.subjects[high] - counts.subjects[low], 15),
        "distance.commas": damped(np.abs(counts.commas[here] - counts.commas[there]), 4),
        "distance.agreeing": between(counts.agreeing),
        "distance.agreeing_subjects": between(counts.agreeing_subjects),
        "distance.pronouns": between(counts.pronouns),
        "salience.named_since": inputs.entities.history.next[candidate] < pronoun,
    }


def syntax(
    inputs: FeatureInputs, pronoun: np.ndarray, candidate: np.ndarray
) -> dict[str, np.ndarray]:
    tokens, mentions, discourse = inputs.tokens, inputs.mentions, inputs.discourse
    here, there = mentions.head[pronoun], mentions.head[candidate]
    clause = tokens.clause[here]
    higher = tokens.clause[clause]
    subject, sentence = tokens.subject[clause], tokens.sentence[here]
    entity = np.append(inputs.entities.of_mention, -1)
    own, speech = entity[candidate], discourse.speech
    parent, governor = tokens.head[there], tokens.governor[there]
    again = inputs.entities.history.named_after(candidate, here)
    again = np.where((again < 0) | (again == candidate), -1, mentions.head[again])

    def covers(top: np.ndarray, token: np.ndarray) -> np.ndarray:
        return (tokens.left_edge[top] <= token) & (token <= tokens.right_edge[top])

    return {
        "syntax.subject": there == subject,
        "syntax.names_subject": (own == entity[mentions.widest_at[subject]]) & (subject != here),
        "syntax.higher_subject": there == tokens.subject[higher],
        "syntax.higher_object": there == inputs.children.object[higher],
        "syntax.names_object": own == entity[mentions.at[inputs.children.object[clause]]],
        "syntax.main_subject": there == tokens.subject[inputs.root[tokens.sentence[there]]],
        "syntax.same_clause": tokens.clause[there] == clause,
        "syntax.same_governor": governor == tokens.governor[here],
        "syntax.contains_pronoun": covers(there, here),
        "syntax.commands": covers(parent, here),
        "syntax.commanded": covers(tokens.head[here], there),
        "syntax.parallel_role": tokens.dep[here] == tokens.dep[there],
        "syntax.parallel_parent": tokens.lemma_hash[tokens.governor[here]]
        == tokens.lemma_hash[governor],
        "syntax.parallel_slot": discourse.slots.key[pronoun] == discourse.slots.key[candidate],
        "syntax.parallel_verb": (
            tokens.lemma_hash[clause] == tokens.lemma_hash[tokens.clause[there]]
        )
        & (tokens.sentence[there] != sentence),
        "syntax.rival_subject": (subject != here)
        & (subject != there)
        & (tokens.group[subject] == tokens.group[here]),
        "syntax.named_again_in_sentence": tokens.sentence[again] == sentence,
        "syntax.named_again_in_clause": (tokens.clause[again] == clause) & (again >= 0),
        "syntax.named_again_as_subject": inputs.subject[again]
        & (tokens.sentence[again] - sentence < 2),
        "syntax.same_as_predicate": tokens.lemma_hash[inputs.children.predicate[clause]]
        == tokens.lemma_hash[there],
        "speech.same_utterance": speech.utterance_of[here] == speech.utterance_of[there],
        "speech.speaker": own == entity[speech.speaker_of[here]],
        "speech.addressee": own == entity[speech.addressee_of[here]],
        "speech.spoke_last": own == entity[speech.last_speaker[here]],
    }


def agreement(
    inputs: FeatureInputs, statistics: PairStatistics, query_of: np.ndarray
) -> dict[str, np.ndarray]:
    candidate = statistics.candidate
    group = inputs.mentions.group[statistics.pronoun]
    entity = inputs.entities.gender[candidate, group]
    personal = group <= lexicon.FEM
    opposite = inputs.entities.gender[candidate, 1 - np.minimum(group, 1)] * personal
    head = inputs.mentions.head[candidate]
    male, female = (
        inputs.tokens.lemma_in(nouns)[head] for nouns in (lexicon.MALE_NOUNS, lexicon.FEMALE_NOUNS)
    )
    is_noun = inputs.mentions.kind[candidate] != PRONOUN
    best = np.zeros(query_of.max(initial=0) + 1)
    np.maximum.at(best, query_of, entity * is_noun * (candidate < statistics.pronoun))
    return {
        "gender.mention": statistics.gender,
        "gender.entity": entity,
        "gender.log_entity": np.log(np.maximum(entity, 0.003)),
        "gender.opposite": opposite,
        "gender.below_best": (best[query_of] - entity) * is_noun,
        "gender.contradicted": personal & np.where(group == lexicon.MASC, female, male),
        "gender.number_agrees": inputs.mentions.plural[candidate] == (group == lexicon.PLUR),
    }


def add_paths(
    pairs: Features, queries: Features, statistics: PairStatistics, query_of: np.ndarray
) -> None:
    paths, counts = statistics.paths, statistics.path_counts
    prior = statistics.language_model
    log_odds = logit(counts.estimates(prior)).clip(-5, 5)
    by_path = np.hstack([log_odds, damped(counts.total, 1000)]).astype(np.float32)
    backward = ~paths.forward
    pairs.numbers |= {
        "path.levels": paths.by_pair(by_path * backward[:, None]),
        "path.agreement": paths.by_pair(
            backward * (counts.same[:, CATEGORY] + 1) / (counts.total[:, CATEGORY] + 2)
        ),
        "prior.language_model": paths.by_pair(np.nan_to_num(prior)),
        "forward.coreference": paths.by_pair(paths.forward * (log_odds[:, EXACT] + 5)),
        "syntax.path_rise": paths.by_pair(paths.up),
        "syntax.path_fall": paths.by_pair(paths.down),
    }
    pairs.symbols["syntax.path_shape"] = paths.by_pair(paths.keys[:, CATEGORY])
    # The paper's closing idea: a cataphor agrees with the nouns after it, and a pleonastic
    # "it" does not.
    forward = np.zeros(queries.size)
    np.maximum.at(forward, query_of, pairs.numbers["forward.coreference"])
    queries.numbers["forward.best"] = forward
