"""Gathers an anaphor's choices, with their features."""

from functools import cached_property

import numpy as np

from ..models.features import Choices, Features, damped
from ..syntax import labels, lexicon
from ..syntax.grammar_words import SINGULARS_IN_S
from ..syntax.hashing import combine
from ..syntax.mentions import COMMON, NAME
from ..syntax.relations import slots
from ..syntax.tokens import running_count
from .anaphors import LAST, PERSONAL, PICKING, SENSE, Anaphor
from .phrase_features import anaphor_features, phrase_features
from .scene import Opinion, Scene
from .topics import Topics

# What an anaphor can have in place of one referent: none, or two that were named apart.
NOTHING, TWO = OPTIONS = range(2)

_FLOOR = 1e-3
_SURE_LOGIT = 8.0
_NEAR = 5  # tokens
_SUITS = 0.4  # the fit in gender and number from which a phrase is a rival


class FollowUpFeatures:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    @cached_property
    def _phrases(self) -> Features:
        return phrase_features(self.scene)

    @cached_property
    def _anaphors(self) -> Features:
        return anaphor_features(self.scene)

    @cached_property
    def _slots(self) -> np.ndarray:
        return slots(self.scene.tokens)[0]

    def __call__(
        self, place: int, topics: Topics, member: bool = False
    ) -> tuple[np.ndarray, Choices]:
        """For the scene's anaphor at this place: its candidates, and the choices.

        member: Ask for one of the two that it stands for.
        """
        scene, anaphor = self.scene, self.scene.anaphors[place]
        candidates = scene.candidates(anaphor)
        fits = _fitting(scene, anaphor)
        query, items = self._anaphors.rows([place]), self._phrases.rows(candidates)
        query.numbers["anaphor.wants_member"] = np.array([member])
        pairs = Features(len(candidates), self._distances(anaphor, candidates, fits))
        pairs.numbers |= topics.features(anaphor, candidates, fits > _SUITS)
        pairs.numbers |= self._meaning(anaphor, candidates, topics, fits)
        pairs.numbers |= self._context(anaphor, candidates, topics)
        pairs.numbers |= self._places(anaphor, candidates)
        tokens, head = scene.tokens, scene.mentions.head[candidates]
        noun = tokens.lemma_hash[[anaphor.head]] * np.uint64(anaphor.kind != PERSONAL)
        pairs.symbols["words.noun_for_entity"] = combine(noun, tokens.entity[head])
        sources = {"syntax": scene.syntax_opinions}
        if scene.helpers.encoder:
            sources["encoder"] = scene.encoder_opinions
        for name, opinions in sources.items():
            opinion = opinions.get(anaphor.head) or Opinion.blank(scene.mentions)
            query.numbers[f"{name}.options"] = np.log(opinion.options + _FLOOR)[None]
            query.numbers[f"{name}.option_shares"] = opinion.options[None]
            columns = _heard(opinion, topics, with_sameness=name == "encoder")
            pairs.numbers |= {
                f"{name}.{key}": column[candidates] for key, column in columns.items()
            }
        index = np.arange(len(candidates))
        return candidates, Choices(query, items, pairs, 0 * index, index)

    def _distances(
        self, anaphor: Anaphor, candidates: np.ndarray, fits: np.ndarray
    ) -> dict[str, np.ndarray]:
        scene, tokens, where = self.scene, self.scene.tokens, self.scene.where
        head, here = scene.mentions.head[candidates], anaphor.head
        turns = where.turn[here] - scene.turn[candidates]
        own = scene.voice[candidates] == where.voice[here]
        back = where.own_turns_back(here)[head]
        is_noun = (scene.mentions.group < 0) & ~scene.mentions.is_label
        rivals = running_count((fits > _SUITS) & is_noun)
        at = scene.mentions.head.searchsorted(anaphor.start)
        return {
            "distance.turns": damped(turns, 12),
            "distance.near_turns": turns[:, None] == (0, 1, 2),
            "distance.own_turns": damped(back, 8),
            "distance.own_last_turn": own & (back == 1),
            "distance.same_voice": own,
            "distance.follows": head > here,
            "distance.same_sentence": tokens.sentence[head] == tokens.sentence[here],
            "distance.same_clause": (tokens.clause[head] == tokens.clause[here]) & (turns == 0),
            "distance.tokens_in_turn": damped(np.abs(here - head), 100) * (turns == 0),
            "distance.rivals": damped(rivals[at] - rivals[candidates + 1], 20),
            "role.same_verb": tokens.lemma_hash[tokens.clause[head]]
            == tokens.lemma_hash[tokens.clause[here]],
            "role.same_dep": tokens.dep[head] == tokens.dep[here],
            "gender.fits": fits[candidates],
            "gender.log_fits": np.log(fits[candidates] + 0.02),
        }

    def _meaning(
        self, anaphor: Anaphor, candidates: np.ndarray, topics: Topics, fits: np.ndarray
    ) -> dict[str, np.ndarray]:
        scene, tokens, mentions = self.scene, self.scene.tokens, self.scene.mentions
        vectors, association = scene.helpers.vectors, scene.discourse.tables.association
        nodes, is_phrase = tokens.node_hash[mentions.head], anaphor.kind != PERSONAL
        words, slot = vectors[nodes], self._slots[[anaphor.head]]
        noun = tokens.words[anaphor.head].removesuffix("s") * is_phrase
        own = {w.removesuffix("s") for w in tokens.words[anaphor.start + 1 : anaphor.head]}
        sentence = slice(*tokens.sentence_starts[tokens.sentence[anaphor.head] + np.arange(2)])
        said = {word.removesuffix("s") for word in tokens.words[sentence]}
        has_noun = np.array([noun in content for content in scene.content], bool)
        partners = scene.discourse.traits.partners
        called = np.zeros(len(mentions))
        called[partners.earlier[has_noun[partners.later]]] = 1
        called[partners.later[has_noun[partners.earlier]]] = 1
        earlier = mentions.head < anaphor.start
        content = [scene.content[candidate] for candidate in candidates.tolist()]
        entity, itself = scene.discourse.entities.of_mention, mentions.at[anaphor.head]
        similar = words @ vectors[tokens.node_hash[[anaphor.head]]][0] * is_phrase
        lemmas = tokens.lemma_hash[mentions.head[candidates]]
        gender, human = scene.discourse.entities.gender, scene.discourse.entities.human
        is_noun, lemma = is_phrase and itself >= 0, tokens.lemmas[anaphor.head]
        is_place, is_firm = (
            lemma in lexicon.PLACE_NOUNS,
            lemma in lexicon.GENERAL_ORGANISATION_NOUNS,
        )
        # Words that it shares with other topics' phrases show what the talk is about.
        spread = [sum(not each.isdisjoint(other) for other in content) for each in content]
        return {
            "mi.in_slot": association.mi(np.repeat(slot, len(candidates)), nodes[candidates]),
            "mi.vectors": words[candidates] @ vectors[slot][0],
            "words.alike": similar[candidates],
            "words.same_head": lemmas == tokens.lemma_hash[anaphor.head],
            "words.has_noun": has_noun[candidates],
            "words.topic_has_noun": topics.highest(1.0 * has_noun * earlier)[candidates],
            "words.called_so": topics.highest(called * earlier)[candidates],
            "words.has_modifier": np.array([not own.isdisjoint(each) for each in content], bool),
            "words.lacks_modifier": np.array([not own <= each for each in content], bool),
            "gender.like_noun": np.minimum(gender[candidates], gender[itself]).sum(axis=1)
            * is_noun,
            "gender.both_human": human[candidates] * human[itself] * is_noun,
            "noun.both_places": is_place
            * tokens.entity_in(labels.PLACE)[mentions.head[candidates]],
            "noun.both_firms": is_firm * tokens.entity_in("ORG")[mentions.head[candidates]],
            "words.says_more": np.array([bool(each - own - {noun}) for each in content], bool),
            "words.said_again": np.array([len(each & said) / (len(each) or 1) for each in content]),
            "words.noun_again": damped((lemmas[:, None] == lemmas).sum(axis=1) - 1, 6),
            "words.spread": damped(np.array(spread), 10),
            "topic.same_entity": (entity[candidates] == entity[itself]) & (itself >= 0),
            "topic.has_name": topics.highest(1.0 * (mentions.kind == NAME))[candidates],
            "topic.is_resolved": topics.stands_for[candidates] != candidates,
            "gender.topic_fits": topics.highest(fits * (mentions.group < 0))[candidates],
        }

    def _context(
        self, anaphor: Anaphor, candidates: np.ndarray, topics: Topics
    ) -> dict[str, np.ndarray]:
        """Where else the candidates' words stand, and whether the question's stand near them."""
        scene, tokens, where = self.scene, self.scene.tokens, self.scene.where
        head, now = scene.mentions.head, where.turn[anaphor.head]
        lemmas, counts = tokens.lemma_hash[:-1], scene.is_content
        earlier, own = where.turn < now, where.voice == where.voice[anaphor.head]
        asked = lemmas[counts & (tokens.sentence[:-1] == tokens.sentence[anaphor.head])]
        echoes = np.isin(lemmas, asked) & earlier
        near = running_count(echoes)
        around = near[np.minimum(head + _NEAR, len(echoes))] - near[np.maximum(head - _NEAR, 0)]
        found = {
            "context.echoes_in_sentence": damped(
                np.bincount(tokens.sentence[:-1], echoes)[scene.mentions.sentence[candidates]], 3
            ),
            "context.echoes_near": damped(around[candidates], 3),
            "context.topic_echoes": damped(topics.highest(1.0 * around)[candidates], 3),
            "context.same_governor": topics.highest(
                1.0
                * (
                    tokens.lemma_hash[tokens.governor[head]]
                    == tokens.lemma_hash[tokens.governor[anaphor.head]]
                )
                * (scene.turn < now)
                * ~tokens.lemma_in({"be", "have", "do"})[tokens.governor[head]]
            )[candidates],
        }
        starts, ends = scene.mentions.start[candidates], scene.mentions.end[candidates]
        n_content = running_count(counts)
        sizes = np.maximum(n_content[ends] - n_content[starts], 1)
        places = {
            "own": own & earlier,
            "others": ~own,
            "last": where.turn == now - 1,
            "first": where.turn == 0,
        }
        _, word = np.unique(lemmas, return_inverse=True)
        for name, chosen in places.items():
            uses = np.bincount(word, chosen)[word] - chosen
            totals = running_count(damped(uses, 8) * counts, np.float64)
            found[f"context.words_in_{name}"] = (totals[ends] - totals[starts]) / sizes
            found[f"context.head_in_{name}"] = damped(uses[head[candidates]], 8)
        return found

    def _places(self, anaphor: Anaphor, candidates: np.ndarray) -> dict[str, np.ndarray]:
        """For each way to find lists: whether it is at the wanted place of one, or at another."""
        found = {}
        for name, (place, length) in self.scene.lists.items():
            listed = (length[candidates] > 1) & (anaphor.kind == PICKING)
            wanted = length[candidates] if anaphor.place == LAST else anaphor.place
            is_there = listed & (place[candidates] == wanted)
            found[f"list.{name}"] = np.stack([is_there, listed & ~is_there], axis=1)
        votes = np.sum([columns[:, 0] for columns in found.values()], axis=0)
        turn = self.scene.turn[candidates]
        found["list.votes"] = votes
        found["list.most_votes_in_turn"] = (votes > 0) & (
            votes == (votes * (turn == turn[:, None])).max(axis=1, initial=0)
        )
        found["list.later_votes"] = (votes * (turn > turn[:, None])).max(axis=1, initial=0)
        return found


def _fitting(scene: Scene, anaphor: Anaphor) -> np.ndarray:
    """By mention: how well its gender and number suit the anaphor, from 0 to 1."""
    tokens, mentions = scene.tokens, scene.mentions
    group, gender = tokens.group[anaphor.head], scene.discourse.entities.gender
    if anaphor.kind == SENSE:
        return 1.0 * (mentions.kind == COMMON)
    if group < 0:
        opener = tokens.words[anaphor.start]
        plural = tokens.tag_in(labels.PLURAL)[anaphor.head] or opener in ("these", "those")
        return 1.0 * (mentions.plural == plural)
    if group == lexicon.PLUR:
        return np.maximum(gender[:, group], mentions.plural)
    return gender[:, group] * np.where(
        mentions.plural & ~tokens.word_in(SINGULARS_IN_S)[mentions.head], 0.3, 1
    )


def _heard(opinion: Opinion, topics: Topics, with_sameness: bool) -> dict[str, np.ndarray]:
    """By mention. A link to a resolved pronoun counts for that one's topic."""
    of_topic = topics.total(opinion.links * topics.sureness)
    found = {
        "link": np.log(opinion.links + _FLOOR),
        "share": opinion.links,
        "topic": np.log(of_topic + _FLOOR),
        "topic_share": of_topic,
    }
    if with_sameness:
        same = opinion.same.clip(-_SURE_LOGIT, _SURE_LOGIT)
        found["seen"] = ~np.isnan(same)
        found["same"] = np.nan_to_num(same, nan=-_SURE_LOGIT / 2)
        found["topic_same"] = topics.highest(same, -_SURE_LOGIT)
    return found
