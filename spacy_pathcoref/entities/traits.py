"""What the features of names and of descriptions both read of a mention."""

from functools import cached_property

import numpy as np

from ..models.features import Features, damped
from ..syntax import labels
from ..syntax.descriptions import find_partners
from ..syntax.hashing import combine, find
from ..syntax.mentions import Mentions
from ..syntax.quotes import Quote, quote_of_tokens
from ..syntax.tokens import running_count
from ..tables.lookup import TableLookup
from .forms import Forms
from .genders import MentionGenders, opposite_sex
from .personhood import human_share


class Traits:
    def __init__(
        self, mentions: Mentions, tables: TableLookup, own: MentionGenders, quotes: list[Quote]
    ) -> None:
        self.mentions, self.tokens, self.tables, self.own = mentions, mentions.tokens, tables, own
        self.forms, self.partners = Forms(mentions, tables), find_partners(mentions)
        self.human = human_share(own.gender)
        self.quoted = quote_of_tokens(self.tokens, quotes)[mentions.head] >= 0
        self.subject = self.tokens.dep_in(labels.SUBJECT)[mentions.head]

    @cached_property
    def modifiers(self) -> np.ndarray:
        """By mention: a sum of the hashes of its words but the determiner and the head's."""
        tokens, mentions = self.tokens, self.mentions
        sums = running_count(tokens.word_hash * ~tokens.dep_in("det"), np.uint64)
        own = sums[mentions.base_end] - sums[mentions.name_start]
        return sums[mentions.end] - sums[mentions.start] - own

    @cached_property
    def _adjective(self) -> np.ndarray:
        tokens = self.tokens
        child = tokens.child("amod nummod")[self.mentions.head]
        return tokens.lemma_hash[child] * (child >= 0)

    def determiner(self, chosen: np.ndarray) -> np.ndarray:
        tokens, determiner = self.tokens, self.mentions.determiner[chosen]
        tag = tokens.tag[determiner].astype(np.uint64)
        return np.where(tokens.dep_in("poss")[determiner], tag, tokens.word_hash[determiner])

    def place(self, chosen: np.ndarray) -> Features:
        """How and where the mentions stand."""
        tokens, mentions = self.tokens, self.mentions
        head, gender = mentions.head[chosen], self.own.gender[chosen]
        opening = tokens.doc.searchsorted(tokens.doc[head])
        numbers = {
            "gender.own": gender,
            "gender.counts": damped(self.own.counts[chosen], 50),
            "noun.plural": mentions.plural[chosen],
            "noun.before_head": damped(mentions.name_start[chosen] - mentions.start[chosen], 6),
            "noun.has_tail": mentions.end[chosen] > mentions.base_end[chosen],
            "role.quoted": self.quoted[chosen],
            "role.subject": self.subject[chosen],
            "role.opens_sentence": tokens.starts_sentence[mentions.start[chosen]],
            "role.sentences_into_text": damped(
                tokens.sentence[head] - tokens.sentence[opening], 12
            ),
        }
        symbols = {
            "noun.kind": combine(mentions.kind[chosen], tokens.tag[head]),
            "noun.entity": tokens.entity[head],
            "noun.determiner": self.determiner(chosen),
            "noun.adjective": self._adjective[chosen],
            "role.dep": tokens.dep[head],
            "role.tag_after": tokens.tag[tokens.next[mentions.end[chosen] - 1]],
            "words.before": tokens.word_hash[tokens.previous[mentions.start[chosen]]],
        }
        return Features(len(chosen), numbers, symbols)

    def together(self, query: np.ndarray, candidate: np.ndarray) -> Features:
        """How two mentions stand to each other."""
        tokens, mentions, partners = self.tokens, self.mentions, self.partners
        here, there = mentions.head[query], mentions.head[candidate]
        earlier, later = np.minimum(query, candidate), np.maximum(query, candidate)
        row = find(partners.later << 32 | partners.earlier, later << 32 | earlier)
        relation = np.append(partners.relation, 0)[row]
        sentences = np.abs(mentions.sentence[query] - mentions.sentence[candidate])
        mine, theirs = self.own.gender[query], self.own.gender[candidate]
        own_words, other_words = self.modifiers[query], self.modifiers[candidate]
        own_adjective, other_adjective = self._adjective[query], self._adjective[candidate]
        holds = (mentions.start[earlier] <= mentions.head[later]) & (
            mentions.head[later] < mentions.end[earlier]
        )
        holds |= mentions.start[later] <= mentions.head[earlier]
        numbers = {
            "distance.follows": candidate > query,
            "distance.tokens": damped(np.abs(here - there), 2000),
            "distance.sentences": damped(sentences, 8),
            "distance.same_sentence": sentences == 0,
            "distance.gap": damped(mentions.start[later] - mentions.end[earlier], 6),
            "syntax.same_clause": (tokens.clause[here] == tokens.clause[there]) & (sentences == 0),
            "syntax.coordinated": tokens.first_conjunct[here] == tokens.first_conjunct[there],
            "syntax.holds": holds,
            "syntax.governs": (tokens.governor[here] == there) | (tokens.governor[there] == here),
            "syntax.partners": relation > 0,
            "syntax.both_subjects": self.subject[query] & self.subject[candidate],
            "speech.across": self.quoted[query] != self.quoted[candidate],
            "gender.overlap": np.minimum(mine, theirs).sum(axis=1),
            "gender.opposite": opposite_sex(mine, theirs),
            "gender.both_human": self.human[query] * self.human[candidate],
            "gender.number_agrees": mentions.plural[query] == mentions.plural[candidate],
            "words.same_modifiers": (own_words == other_words) & (own_words != 0),
            "words.other_modifiers": (own_words != other_words) & (own_words != 0),
            "words.same_adjective": (own_adjective == other_adjective) & (own_adjective != 0),
            "words.other_adjective": (own_adjective != other_adjective)
            & (own_adjective != 0)
            & (other_adjective != 0),
        }
        symbols = {
            "syntax.relation": combine(relation, candidate > query, mentions.kind[candidate])
        }
        return Features(len(query), numbers, symbols)
