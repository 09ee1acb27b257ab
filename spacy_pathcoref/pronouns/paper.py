"""Bergsma & Lin's resolver (2006, section 5): hard filters, 29 features and a linear SVM."""

import numpy as np

from ..bundles import Bundle
from ..models.features import Features, ranked, softmax
from ..models.protocol import Effects
from ..syntax import labels, lexicon
from ..syntax.hashing import combine
from ..syntax.mentions import COMMON, COORDINATION, NAME, PRONOUN
from ..syntax.paths import CATEGORY, EXACT
from ..syntax.tokens import expand_ranges, running_count
from .discourse import Discourse
from .links import Choice, Link, PronounLinks
from .pair_statistics import PairStatistics

_MOST_CANDIDATES = 60  # so that a huge sentence stays cheap
_COREFERENT, _NON_COREFERENT = 0.6, 0.1
_MIN_PAIRS = 10
_PLURAL_FLOOR = 0.9  # of a plural noun's agreement with "they", whatever the table says


def find_candidates(discourse: Discourse) -> tuple[np.ndarray, np.ndarray]:
    """The earlier mentions of this sentence and the one before that pass the hard filters."""
    tokens, mentions, pronouns = discourse.tokens, discourse.mentions, discourse.pronouns
    first = np.maximum(
        mentions.sentence.searchsorted(mentions.sentence[pronouns] - 1),
        mentions.doc.searchsorted(mentions.doc[pronouns]),
    )
    query_of, candidate = expand_ranges(np.maximum(first, pronouns - _MOST_CANDIDATES), pronouns)
    pronoun = pronouns[query_of]
    group, kind, there = mentions.group[pronoun], mentions.kind[candidate], mentions.head[candidate]
    here = mentions.head[pronoun]
    other_pronoun = (kind == PRONOUN) & (mentions.group[candidate] != group)
    plural_noun = mentions.plural[candidate] & (kind != NAME) & (group != lexicon.PLUR)
    male, female = (
        tokens.lemma_in(nouns)[there] for nouns in (lexicon.MALE_NOUNS, lexicon.FEMALE_NOUNS)
    )
    other_sex = (kind == COMMON) & (
        (male & (group == lexicon.FEM)) | (female & (group == lexicon.MASC))
    )
    is_object = tokens.dep_in("dobj dative")[here] & ~tokens.reflexive[here]
    own_subject = is_object & (tokens.subject[tokens.head[here]] == there)
    distant = tokens.reflexive[here] & (mentions.sentence[candidate] != mentions.sentence[pronoun])
    dated = tokens.entity_in("DATE TIME")[there]
    keep = ~(other_pronoun | plural_noun | other_sex | own_subject | distant | dated)
    keep &= discourse.allows(pronoun, candidate)
    return query_of[keep], candidate[keep]


def paper_features(discourse: Discourse, query_of: np.ndarray, candidate: np.ndarray) -> Features:
    tokens, mentions = discourse.tokens, discourse.mentions
    pronoun = discourse.pronouns[query_of]
    here, there, kind = mentions.head[pronoun], mentions.head[candidate], mentions.kind[candidate]
    statistics = PairStatistics(discourse, pronoun, candidate)
    counts = statistics.path_counts
    coreference, seen = counts.estimates(), counts.total[:, CATEGORY] >= _MIN_PAIRS
    _, word, frequency = np.unique(
        combine(mentions.doc, tokens.lemma_hash[mentions.head]),
        return_inverse=True,
        return_counts=True,
    )
    last = query_of.searchsorted(query_of, side="right")
    subject = tokens.dep_in(labels.SUBJECT)
    clause, governor = tokens.clause[here], tokens.governor[there]
    same_sentence = mentions.sentence[pronoun] == mentions.sentence[candidate]
    possessive = tokens.dep_in("poss")[here]
    they = mentions.group[pronoun] == lexicon.PLUR
    gender = np.where(
        they & mentions.plural[candidate] & (kind != NAME),
        np.maximum(statistics.gender, _PLURAL_FLOOR),
        statistics.gender,
    )
    quotes = running_count(tokens.word_in(lexicon.DOUBLE_QUOTES))
    numbers = {
        "distance.same_sentence": same_sentence,
        "distance.same_sentence_possessive": same_sentence & possessive,
        "distance.tokens": np.log1p(here - there),
        "distance.candidates": np.log(last - np.arange(len(last))),
        "distance.across_quotation_mark": (quotes[here] - quotes[there]) % 2,
        "frequency.head_word": np.log(np.minimum(frequency[word[candidate]], 20))
        * (kind != PRONOUN),
        "role.subject": subject[there],
        "role.main_subject": subject[there] & (tokens.head[tokens.head[there]] < 0),
        "role.object": tokens.dep_in("dobj dative")[there],
        "role.possessor": tokens.dep_in("poss")[there],
        "role.under_noun": (tokens.preposition[there] >= 0) & tokens.tag_in(labels.NOUN)[governor],
        "role.modifier_or_predicate": tokens.dep_in("compound nmod attr appos npadvmod")[there],
        "role.conjunct": (kind != COORDINATION)
        & (tokens.dep_in("conj")[there] | (mentions.widest_at[there] != candidate)),
        "role.governs_clause": (there == tokens.subject[clause])
        | (there == tokens.subject[tokens.clause[clause]]),
        "form.pronoun": kind == PRONOUN,
        "form.name": kind == NAME,
        "form.number_disagrees": they & ~mentions.plural[candidate],
        "parallel.role": tokens.dep[here] == tokens.dep[there],
        "parallel.parent_word": (
            tokens.lemma_hash[tokens.governor[here]] == tokens.lemma_hash[governor]
        )
        & (tokens.governor[here] != governor),
        "parallel.pronoun_in_its_modifier": (tokens.right_edge[there] >= here)
        & (kind != COORDINATION)
        & ~possessive,
        "parallel.same_clause": (tokens.clause[there] == clause)
        & ~possessive
        & ~tokens.reflexive[here],
        "parallel.reflexive_subject": tokens.reflexive[here]
        & ((there == tokens.subject[clause]) | (there == tokens.head[here])),
        "gender.probability": gender * (kind != PRONOUN),
        "gender.log_probability": np.log(np.maximum(gender, 0.01)),
        "mi.noun_in_pronoun_slot": statistics.noun_in_pronoun_slot,
        "mi.pronoun_in_noun_slot": statistics.pronoun_in_noun_slot,
        "path.coreferent": statistics.paths.by_pair(seen & (coreference[:, EXACT] >= _COREFERENT)),
        "path.non_coreferent": statistics.paths.by_pair(
            seen & (coreference[:, EXACT] <= _NON_COREFERENT)
        ),
        "path.non_coreferent_category": statistics.paths.by_pair(
            seen & (coreference[:, CATEGORY] <= _NON_COREFERENT)
        ),
    }
    return Features(len(candidate), numbers)


class PaperModel:
    ARCHITECTURE = "pronouns.svm.v1"

    def __init__(self, bundle: Bundle) -> None:
        self.names: list[str] = bundle.meta["features"]
        self.weights, self.bias = bundle.arrays["weights"], bundle.meta["bias"]
        self.calibration: dict[str, float] = bundle.meta["calibration"]

    def margins(self, discourse: Discourse) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """By pair: the pronoun's place, the candidate and the signed distance from the plane."""
        query_of, candidate = find_candidates(discourse)
        matrix = paper_features(discourse, query_of, candidate).matrix(self.names)
        return query_of, candidate, matrix @ self.weights + self.bias

    def predict(self, discourse: Discourse, threshold: float = 0.0) -> PronounLinks:
        """The largest margin wins, even a negative one."""
        query_of, candidate, margins = self.margins(discourse)
        none = np.full((len(discourse.pronouns), 1), self.calibration["none"])
        shares, _ = softmax(self.calibration["sharpness"] * margins, query_of, none)
        order, bounds = ranked(margins, query_of, len(discourse.pronouns))
        pairs = list(zip(candidate[order].tolist(), shares[order].tolist(), strict=True))
        entity = discourse.entities.of_mention.tolist()
        links: dict[int, Link] = {}
        for place, pronoun in enumerate(discourse.pronouns.tolist()):
            choices: dict[int, Choice] = {}
            for mention, share in pairs[bounds[place] : bounds[place + 1]]:
                through = links.get(mention)
                referent = through.referent if through else mention
                key = entity[referent] if referent >= 0 else mention
                first = choices.get(key, Choice(referent, mention, 0.0))
                certainty = through.confidence if through and referent >= 0 else 1.0
                choices[key] = first._replace(probability=first.probability + share * certainty)
            links[pronoun] = _link(pronoun, choices, threshold)
        return PronounLinks(list(links.values()), with_prior=False, revisable=False)

    def explain(self, discourse: Discourse, place: int) -> Effects:
        """By candidate: its margin, and the terms that add up to it."""
        query_of, candidate = find_candidates(discourse)
        own = query_of == place
        terms = (
            paper_features(discourse, query_of, candidate).matrix(self.names)[own] * self.weights
        )
        return {
            mention: {"margin": sum(row) + self.bias, "bias": self.bias}
            | {name: term for name, term in zip(self.names, row, strict=True) if term}
            for mention, row in zip(candidate[own].tolist(), terms.tolist(), strict=True)
        }


def _link(pronoun: int, choices: dict[int, Choice], threshold: float) -> Link:
    # A runner-up is never called likelier than the choice that outranked it.
    candidates, ceiling = [], 1.0
    for choice in choices.values():
        ceiling = min(ceiling, choice.probability)
        candidates.append(choice._replace(probability=ceiling))
    if not candidates or candidates[0].probability < threshold:
        doubt = 1 - sum(choice.probability for choice in candidates)
        return Link(pronoun, "unresolved", max(doubt, 0.0), candidates=candidates)
    referent, antecedent, confidence = candidates[0]
    return Link(
        pronoun,
        "anaphoric",
        confidence,
        antecedent,
        referent,
        next(iter(choices)),
        candidates=candidates,
    )
