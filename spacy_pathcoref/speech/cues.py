"""The first step to a speaker: the mention near a quotation that says it, such as "she said"."""

from typing import NamedTuple

import numpy as np

from ..models.features import Choices, Features, damped, nearest_in
from ..models.network import Network
from ..syntax import labels, lexicon
from ..syntax.hashing import combine
from ..syntax.tokens import running_count
from .participants import Participants
from .quotations import Quotations

# What a quotation can have instead of a speaker among its candidates.
NOT_SPEECH, ELSEWHERE = range(2)
_FARTHEST = 250  # tokens
_FAINTEST = 0.02


class Cues(NamedTuple):
    """The first three are by pair of a quotation and a mention."""

    quotation: np.ndarray
    mention: np.ndarray
    probability: np.ndarray
    options: np.ndarray

    def best(self) -> np.ndarray:
        """By quotation: the mention that probably says it, or -1."""
        best, likely = np.full(len(self.options), -1), self.probability > 0.5
        best[self.quotation[likely]] = self.mention[likely]
        return best


def find_cues(people: Participants, network: Network | None) -> Cues:
    """Without a network there are none, which is how the first one's labels are made."""
    quotations = people.quotations
    if network is None or not len(quotations):
        nothing = np.zeros(0, np.int64)
        return Cues(nothing, nothing, np.zeros(0), np.zeros((len(quotations), 2)))
    mention, choices = cue_choices(people)
    shares, options = network.probabilities(choices)
    kept = shares > _FAINTEST
    return Cues(choices.query_of[kept], mention[kept], shares[kept], options)


def _candidates(people: Participants) -> tuple[np.ndarray, np.ndarray]:
    mentions, quotations, tokens = people.mentions, people.quotations, people.mentions.tokens
    head = mentions.head
    after_verb = tokens.tag_in("VBD VBZ VBN")[tokens.previous[mentions.start]]
    after_verb &= quotations.of_token[mentions.start - 2] >= 0
    acts = people.person | people.subject | after_verb | people.says
    level = (quotations.of_token[head] + 1) << 32
    found = []
    for chosen, n_before, n_after in ((acts, 5, 4), (people.says, 2, 1)):
        pool = np.flatnonzero(chosen)
        pool = pool[np.argsort(level[pool], kind="stable")]
        at = (level | head)[pool].searchsorted((quotations.around + 1) << 32 | quotations.start)
        which, near = nearest_in(pool, at, n_before, n_after)
        found.append(which << 32 | near)
    quotation, mention = np.divmod(np.unique(np.concatenate(found)), 1 << 32)
    there = head[mention]
    kept = (quotations.of_token[there] == quotations.around[quotation]) & (
        tokens.doc[there] == quotations.doc[quotation]
    )
    kept &= (quotations.start[quotation] - there < _FARTHEST) & (
        there - quotations.end[quotation] < _FARTHEST
    )
    return quotation[kept], mention[kept]


def quotation_features(quotations: Quotations) -> Features:
    tokens, start, end = quotations.tokens, quotations.start, quotations.end
    before, after = tokens.previous[start], tokens.next[end]
    paragraph = tokens.paragraph
    in_paragraph = np.bincount(paragraph[start])[paragraph[start]]
    numbers = {
        "quotation.length": damped(end - start, 100),
        "quotation.capitalised": tokens.capitalised[start + 1],
        "quotation.capitals": quotations.count(tokens.capitalised) / (end - start + 1),
        "quotation.verbs": damped(quotations.count(tokens.tag_in("VBD VBZ VBP MD")), 3),
        "quotation.personal": quotations.count(tokens.group >= lexicon.SPEAKER) > 0,
        "quotation.nested": quotations.nested,
        "quotation.paragraphs": damped(paragraph[end] - paragraph[start], 3),
        "quotation.opens_paragraph": paragraph[before] != paragraph[start],
        "quotation.closes_paragraph": paragraph[after] != paragraph[end],
        "quotation.in_paragraph": damped(in_paragraph, 12),
        "quotation.opens_turn": np.diff(quotations.turn, prepend=-1) != 0,
    }
    symbols = {
        "quotation.tag_before": tokens.tag[before],
        "quotation.word_before": tokens.word_hash[before],
        "quotation.first_word": tokens.word_hash[start + 1],
        "quotation.ending": _ending(quotations),
        "quotation.tag_after": tokens.tag[after],
    }
    return Features(len(quotations), numbers, symbols)


def _ending(quotations: Quotations) -> np.ndarray:
    tokens, last = quotations.tokens, quotations.end - 1
    return tokens.word_hash[last] * tokens.tag_in(labels.PUNCTUATION)[last]


def cue_choices(people: Participants) -> tuple[np.ndarray, Choices]:
    """Each pair's mention, and the features."""
    mentions, quotations, tokens = people.mentions, people.quotations, people.mentions.tokens
    query_of, mention = _candidates(people)
    distinct, item_of = np.unique(mention, return_inverse=True)
    head, first = mentions.head[distinct], mentions.start[distinct]
    before, after = people.before[distinct], people.after[distinct]
    clause, speech_verb = tokens.clause[head], people.speech_verb
    items = Features(
        len(distinct),
        {
            "mention.human": people.entities.human[distinct],
            "mention.person": people.person[distinct],
            "mention.subject": people.subject[distinct],
            "mention.says": people.says[distinct],
            "mention.after_speech_verb": speech_verb[before],
            "mention.before_speech_verb": speech_verb[after],
            "mention.under_speech_verb": speech_verb[clause],
            "mention.main_clause": tokens.head[tokens.first_conjunct[clause]] < 0,
            "mention.opens_sentence": tokens.starts_sentence[first],
            "mention.opens_paragraph": tokens.paragraph[before] != tokens.paragraph[first],
            "mention.named": people.entities.history.named[distinct],
        },
        {
            "mention.kind": combine(
                mentions.kind[distinct], np.maximum(mentions.group[distinct], lexicon.FEM)
            ),
            "mention.dep": tokens.dep[head],
            "mention.entity": tokens.entity[head],
            "mention.parent": tokens.lemma_hash[tokens.head[head]],
            "mention.clause": combine(tokens.dep[clause], tokens.tag[clause]),
            "mention.tag_before": tokens.tag[before],
            "mention.tag_after": tokens.tag[after],
            "mention.word_before": tokens.word_hash[before],
        },
    )

    start, end, there = quotations.start[query_of], quotations.end[query_of], mentions.head[mention]
    follows = there > end
    low = np.where(follows, end + 1, np.minimum(mentions.end[mention], start))
    high = np.maximum(np.where(follows, mentions.start[mention], start), low)
    level = quotations.of_token < 0

    def between(flags: np.ndarray, most: int) -> np.ndarray:
        counts = running_count(flags)
        return damped(counts[high] - counts[low], most)

    opening = np.zeros(len(level), bool)
    opening[quotations.start] = True
    says, subject = np.zeros((2, len(level)), bool)
    says[mentions.head[people.says]] = True
    subject[mentions.head[people.subject & people.person]] = True
    paragraphs = np.where(
        follows,
        tokens.paragraph[there] - tokens.paragraph[end],
        tokens.paragraph[start] - tokens.paragraph[there],
    )
    edge = np.where(
        follows,
        _ending(quotations)[query_of],
        tokens.word_hash[start - 1] * tokens.tag_in(labels.PUNCTUATION)[start - 1],
    )
    stops = between(tokens.word_in({".", "?", "!"}) & level, 5)
    verb = tokens.clause[there]
    pairs = Features(
        len(mention),
        {
            "distance.follows": follows,
            "distance.tokens": damped(high - low, 100),
            "distance.narration": between(level, 60),
            "distance.stops": stops,
            "distance.commas": between(tokens.word_in({",", ";"}) & level, 4),
            "distance.paragraphs": damped(paragraphs, 3),
            "distance.same_paragraph": paragraphs == 0,
            "distance.quotations": between(opening, 4),
            "distance.speakers": between(says & level, 3),
            "distance.subjects": between(subject & level, 3),
            "distance.speech_verbs": between(speech_verb & level, 2),
            "syntax.same_sentence": tokens.sentence[there]
            == tokens.sentence[np.where(follows, end - 1, start + 1)],
            "syntax.governs": (tokens.left_edge[verb] <= start + 1)
            & (start + 1 <= tokens.right_edge[verb])
            & (verb >= 0),
        },
        {
            "distance.edge": combine(follows, edge, paragraphs == 0, stops == 0),
            "distance.gap": combine(follows, np.minimum(high - low, 4), paragraphs == 0),
        },
    )
    return mention, Choices(quotation_features(quotations), items, pairs, query_of, item_of)
