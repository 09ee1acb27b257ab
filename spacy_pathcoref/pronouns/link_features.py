"""The features with which the default model weighs each link from a pronoun to a mention."""

from functools import cached_property

import numpy as np

from ..models.features import Choices, Features, damped
from ..models.vectors import Vectors
from ..syntax import labels, lexicon
from ..syntax.hashing import combine
from ..syntax.mentions import COORDINATION, NAME, PRONOUN
from ..syntax.paths import CATEGORY, EXACT
from ..syntax.tokens import running_count
from ..tables.coreference import logit
from .candidates import CandidateFinder
from .knowledge import Knowledge
from .scene import Scene

OPTIONS = ("pleonastic", "nounless", "split", "missing")
PLEONASTIC, NOUNLESS, SPLIT, MISSING = range(4)


def pronoun_form(scene: Scene, heads: np.ndarray) -> np.ndarray:
    """ "He" and "she" are one symbol, so that what is learnt of either serves both."""
    tokens = scene.tokens
    group = np.maximum(tokens.group[heads], lexicon.FEM)
    return combine(
        group,
        tokens.reflexive[heads],
        tokens.dep_in("poss")[heads],
        tokens.dep_in(labels.SUBJECT)[heads],
    )


class LinkFeatures:
    def __init__(self, scene: Scene, vectors: Vectors) -> None:
        self.scene, self.vectors = scene, vectors
        self.tokens, self.mentions = scene.tokens, scene.mentions
        self.find_candidates = CandidateFinder(scene)

    def __call__(self, pronouns: np.ndarray) -> tuple[Choices, np.ndarray]:
        """The choices of these pronouns, and each pair's candidate."""
        query_of, candidate = self.find_candidates(pronouns)
        items, item_of = np.unique(candidate, return_inverse=True)
        knowledge = Knowledge(self.scene, pronouns[query_of], candidate)
        queries, item_features = self._queries(pronouns), self._items(items)
        pairs = Features(len(candidate))
        pairs.numbers |= self._distances(knowledge.pronoun, candidate)
        pairs.numbers |= self._syntax(knowledge.pronoun, candidate)
        pairs.numbers |= self._agreement(knowledge, query_of)
        self._add_paths(pairs, queries, knowledge, query_of)
        slot, word = queries.numbers["words.slot_vector"], item_features.numbers["words.vector"]
        pairs.numbers["mi.noun_in_pronoun_slot"] = knowledge.noun_in_pronoun_slot
        slot, word = slot[query_of], word[item_of]
        alike = {
            "mi.vectors": (slot, word),
            "mi.slots_alike": (slot, item_features.numbers["words.slot_vector"][item_of]),
            "mi.predicate_alike": (queries.numbers["words.predicate_vector"][query_of], word),
        }
        pairs.numbers |= {name: np.einsum("ij,ij->i", *both) for name, both in alike.items()}
        return Choices(queries, item_features, pairs, query_of, item_of), candidate

    @cached_property
    def _subject(self) -> np.ndarray:
        return self.tokens.dep_in(labels.SUBJECT)

    @cached_property
    def _root(self) -> np.ndarray:
        """By sentence, with a blank last row."""
        roots = np.flatnonzero(self.tokens.head < 0)
        by_sentence = np.full(self.tokens.sentence[-1] + 1, -1)
        by_sentence[self.tokens.sentence[roots]] = roots
        return by_sentence

    @cached_property
    def _children(self) -> dict[str, np.ndarray]:
        names = (
            "acomp attr oprd",
            "ccomp xcomp advcl",
            "relcl acl",
            "mark aux",
            "dobj",
            "prep agent",
            "appos",
            "conj",
        )
        return {
            name.split()[0]: self.tokens.child(name, last=name.startswith("ccomp"))
            for name in names
        }

    @cached_property
    def _counts(self) -> dict[str, np.ndarray]:
        tokens, mentions = self.tokens, self.mentions
        agrees = (self.scene.entity_gender.T > 0.4) & (mentions.kind != PRONOUN)
        subject = self._subject[mentions.head]
        pronouns = mentions.group == np.arange(4)[:, None]
        single_person = (self.scene.entity_gender[:, :2].sum(axis=1) > 0.5) & ~mentions.plural
        return {
            "agreeing": np.stack(list(map(running_count, agrees))),
            "agreeing_subjects": np.stack(list(map(running_count, agrees & subject))),
            "pronouns": np.stack(list(map(running_count, pronouns))),
            "subjects": running_count(subject),
            "persons": running_count(single_person),
            "commas": running_count(tokens.tag_in(", :")),
            "brackets": np.cumsum(tokens.tag_in("-LRB-")) - np.cumsum(tokens.tag_in("-RRB-")),
        }

    def _place(self, mention: np.ndarray) -> Features:
        """Where a pronoun or candidate stands."""
        tokens, scene = self.tokens, self.scene
        head = self.mentions.head[mention]
        first = tokens.sentence_starts[tokens.sentence[head]]
        clause, parent = tokens.clause[head], tokens.head[tokens.first_conjunct[head]]
        before, after = (
            tokens.previous[self.mentions.start[mention]],
            tokens.next[self.mentions.end[mention] - 1],
        )
        brackets = self._counts["brackets"]
        numbers = {
            "role.position": damped(self.mentions.start[mention] - first, 60),
            "role.main_clause": tokens.head[tokens.first_conjunct[clause]] < 0,
            "role.opens_paragraph": tokens.starts_doc[first] | (tokens.newlines_before[first] > 1),
            "role.in_brackets": brackets[head]
            > brackets[tokens.previous[first]] * ~tokens.starts_doc[first],
            "role.no_verb": ~tokens.tag_in(labels.VERB)[clause],
            "speech.quoted": scene.speech.quote_of[head] >= 0,
            "words.slot_vector": self.vectors[scene.slots[0][mention]],
        }
        symbols = {
            "role.dep": tokens.dep[head],
            "role.parent": combine(
                tokens.dep[tokens.first_conjunct[head]], tokens.dep[tokens.governor[head]]
            ),
            "role.clause": combine(tokens.dep[clause], tokens.tag[clause]),
            "role.clause_marker": tokens.word_hash[self._children["mark"][clause]],
            "role.tag_before": tokens.tag[before],
            "role.tag_after": tokens.tag[after],
            "words.parent": tokens.lemma_hash[parent],
            "words.verb": tokens.lemma_hash[clause],
            "words.before": tokens.word_hash[before],
            "words.after": tokens.word_hash[after],
        }
        return Features(len(mention), numbers, symbols)

    def _queries(self, pronouns: np.ndarray) -> Features:
        tokens, mentions, children, scene = self.tokens, self.mentions, self._children, self.scene
        features = self._place(pronouns)
        head, group = mentions.head[pronouns], mentions.group[pronouns]
        verb = tokens.clause[head]
        predicate = children["acomp"][verb]
        complement = np.where(children["ccomp"][verb] > head, children["ccomp"][verb], -1)
        of_predicate = np.maximum(children["ccomp"], children["relcl"])[predicate]
        ahead = [tokens.next[head]]
        for _ in range(9):
            ahead.append(tokens.next[ahead[-1]])
        following = np.stack(ahead, axis=1)
        cue = tokens.word_in(lexicon.CLAUSE_OPENERS)[following] & (
            tokens.sentence[following] == tokens.sentence[head, None]
        )
        cue_place = np.where(cue.any(axis=1), cue.argmax(axis=1), -1)
        doc_start = mentions.doc.searchsorted(mentions.doc[pronouns])
        recent = np.maximum(
            mentions.sentence.searchsorted(mentions.sentence[pronouns] - 1), doc_start
        )
        counts, slot = self._counts, scene.slots[0][pronouns]
        is_it = group == lexicon.NEUT
        linking = tokens.lemma_in(lexicon.LINKING_VERBS)[verb]
        clause_follows = (cue_place >= 0) & ((complement >= 0) | (of_predicate >= 0))

        def said_of(words: frozenset[str]) -> np.ndarray:
            listed = tokens.lemma_in(words)
            return listed[verb] | listed[predicate] | listed[complement]

        features.numbers |= {
            "role.weather": is_it & self._subject[head] & said_of(lexicon.WEATHER),
            "role.surroundings": is_it & self._subject[head] & said_of(lexicon.SURROUNDINGS),
            "role.linking_verb": linking,
            "role.extraposed": is_it
            & clause_follows
            & (linking | tokens.lemma_in(lexicon.EXTRAPOSING_VERBS)[verb]),
            "role.cleft": is_it
            & linking
            & (tokens.word_in({"who", "that", "which"})[following] & cue).any(axis=1)
            & ~tokens.tag_in(labels.ADJECTIVE)[predicate],
            "role.definite_predicate": tokens.word_in(lexicon.DEFINITE)[
                tokens.child("det")[predicate]
            ],
            "role.words_left": damped(tokens.sentence_starts[tokens.sentence[head] + 1] - head, 20),
            "gender.feminine": group == lexicon.FEM,
            "distance.into_text": damped(pronouns - doc_start, 40),
            "salience.persons_nearby": damped(
                counts["persons"][pronouns] - counts["persons"][recent], 6
            ),
            "salience.agreeing_nearby": damped(
                counts["agreeing"][group, pronouns] - counts["agreeing"][group, recent], 10
            ),
            "salience.agreeing_so_far": damped(
                counts["agreeing"][group, pronouns] - counts["agreeing"][group, doc_start], 6
            ),
            "salience.pronouns_nearby": damped(
                counts["pronouns"][group, pronouns] - counts["pronouns"][group, recent], 6
            ),
            "mi.pronoun_in_own_slot": scene.evidence.association.mi(slot, tokens.node_hash[head]),
            "forward.next_noun": self._next_noun_agreement(pronouns),
            "words.predicate_vector": self.vectors[tokens.node_hash[predicate]],
        }
        features.symbols |= {
            "role.form": pronoun_form(scene, head),
            "role.predicate": combine(tokens.tag[predicate], tokens.dep[predicate]),
            "role.complement": combine(
                tokens.dep[complement], tokens.word_hash[tokens.left_edge[complement]]
            ),
            "role.predicate_complement": combine(
                tokens.dep[of_predicate], tokens.tag[tokens.left_edge[of_predicate]]
            ),
            "role.cue": tokens.word_hash[following[np.arange(len(head)), cue_place]]
            * (cue_place >= 0),
            "role.cue_place": cue_place + 1,
            "role.second_tag_after": tokens.tag[ahead[1]],
            "words.predicate": tokens.lemma_hash[predicate],
            "words.second_after": tokens.word_hash[ahead[1]],
            "words.sentence_opener": tokens.word_hash[
                tokens.sentence_starts[tokens.sentence[head]]
            ],
            "words.higher_verb": tokens.lemma_hash[tokens.clause[verb]],
        }
        return features

    def _items(self, items: np.ndarray) -> Features:
        tokens, mentions, children, scene = self.tokens, self.mentions, self._children, self.scene
        features = self._place(items)
        head, kind, history = mentions.head[items], mentions.kind[items], scene.history
        gender, determiner = scene.entity_gender[items], mentions.determiner[items]
        is_pronoun = kind == PRONOUN
        features.numbers |= {
            "gender.human": gender[:, :2].sum(axis=1),
            "gender.neuter": gender[:, lexicon.NEUT],
            "gender.plural": gender[:, lexicon.PLUR],
            "gender.counts": damped(scene.gender_counts[items], 50),
            "noun.plural": mentions.plural[items],
            "noun.length": damped(mentions.end[items] - mentions.start[items], 12),
            "noun.name_length": damped(mentions.base_end[items] - mentions.name_start[items], 5),
            "noun.has_relative": children["relcl"][head] >= 0,
            "noun.has_apposition": children["appos"][head] >= 0,
            "noun.has_conjunct": (children["conj"][head] >= 0) & (kind != COORDINATION),
            "noun.named_entity": history.named[items],
            "salience.mentions": damped(history.earlier[items], 20),
            "salience.subjects": damped(history.earlier_subjects[items], 10),
            "salience.just_before": damped(history.just_before[items], 10),
            "salience.first_named": damped(history.opens_text[items], 8),
            "salience.just_after": damped(history.just_after[items], 10),
            "words.vector": self.vectors[tokens.node_hash[head]] * ~is_pronoun[:, None],
        }
        features.symbols |= {
            "noun.kind": combine(kind, tokens.tag[head]),
            "noun.entity": tokens.entity[head],
            "noun.determiner": np.where(
                tokens.dep_in("poss")[determiner],
                tokens.tag[determiner].astype(np.uint64),
                tokens.word_hash[determiner],
            ),
            "noun.preposition": tokens.word_hash[children["prep"][head]],
            "words.head": np.where(
                is_pronoun, pronoun_form(scene, head), tokens.lemma_hash[head] * (kind != NAME)
            ),
        }
        return features

    def _distances(self, pronoun: np.ndarray, candidate: np.ndarray) -> dict[str, np.ndarray]:
        tokens, mentions, counts = self.tokens, self.mentions, self._counts
        here, there, group = (
            mentions.head[pronoun],
            mentions.head[candidate],
            mentions.group[pronoun],
        )
        sentences = mentions.sentence[pronoun] - mentions.sentence[candidate]
        low, high = np.minimum(candidate, pronoun) + 1, np.maximum(candidate, pronoun)
        stride = counts["agreeing"].shape[1]
        low_in_group, high_in_group = group * stride + low, group * stride + high

        def between(name: str) -> np.ndarray:
            flat = counts[name].ravel()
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
            "distance.subjects": damped(counts["subjects"][high] - counts["subjects"][low], 15),
            "distance.commas": damped(np.abs(counts["commas"][here] - counts["commas"][there]), 4),
            "distance.agreeing": between("agreeing"),
            "distance.agreeing_subjects": between("agreeing_subjects"),
            "distance.pronouns": between("pronouns"),
            "salience.named_since": self.scene.history.next[candidate] < pronoun,
        }

    def _syntax(self, pronoun: np.ndarray, candidate: np.ndarray) -> dict[str, np.ndarray]:
        tokens, mentions, scene = self.tokens, self.mentions, self.scene
        here, there = mentions.head[pronoun], mentions.head[candidate]
        clause = tokens.clause[here]
        higher = tokens.clause[clause]
        subject, sentence = tokens.subject[clause], tokens.sentence[here]
        entity = np.append(scene.entity, -1)
        own, speech = entity[candidate], scene.speech
        parent, governor = tokens.head[there], tokens.governor[there]
        again = scene.history.named_after(candidate, here)
        again = np.where((again < 0) | (again == candidate), -1, mentions.head[again])

        def covers(top: np.ndarray, token: np.ndarray) -> np.ndarray:
            return (tokens.left_edge[top] <= token) & (token <= tokens.right_edge[top])

        return {
            "syntax.subject": there == subject,
            "syntax.names_subject": (own == entity[mentions.widest_at[subject]])
            & (subject != here),
            "syntax.higher_subject": there == tokens.subject[higher],
            "syntax.higher_object": there == self._children["dobj"][higher],
            "syntax.names_object": own == entity[mentions.at[self._children["dobj"][clause]]],
            "syntax.main_subject": there == tokens.subject[self._root[tokens.sentence[there]]],
            "syntax.same_clause": tokens.clause[there] == clause,
            "syntax.same_governor": governor == tokens.governor[here],
            "syntax.contains_pronoun": covers(there, here),
            "syntax.commands": covers(parent, here),
            "syntax.commanded": covers(tokens.head[here], there),
            "syntax.parallel_role": tokens.dep[here] == tokens.dep[there],
            "syntax.parallel_parent": tokens.lemma_hash[tokens.governor[here]]
            == tokens.lemma_hash[governor],
            "syntax.parallel_slot": scene.slots[0][pronoun] == scene.slots[0][candidate],
            "syntax.parallel_verb": (
                tokens.lemma_hash[clause] == tokens.lemma_hash[tokens.clause[there]]
            )
            & (tokens.sentence[there] != sentence),
            "syntax.rival_subject": (subject != here)
            & (subject != there)
            & (tokens.group[subject] == tokens.group[here]),
            "syntax.named_again_in_sentence": tokens.sentence[again] == sentence,
            "syntax.named_again_in_clause": (tokens.clause[again] == clause) & (again >= 0),
            "syntax.named_again_as_subject": self._subject[again]
            & (tokens.sentence[again] - sentence < 2),
            "syntax.same_as_predicate": tokens.lemma_hash[self._children["acomp"][clause]]
            == tokens.lemma_hash[there],
            "speech.same_utterance": speech.utterance_of[here] == speech.utterance_of[there],
            "speech.speaker": own == entity[speech.speaker_of[here]],
            "speech.addressee": own == entity[speech.addressee_of[here]],
            "speech.spoke_last": own == entity[speech.last_speaker[here]],
        }

    def _agreement(self, knowledge: Knowledge, query_of: np.ndarray) -> dict[str, np.ndarray]:
        scene, candidate = self.scene, knowledge.candidate
        group = self.mentions.group[knowledge.pronoun]
        entity = scene.entity_gender[candidate, group]
        personal = group <= lexicon.FEM
        opposite = scene.entity_gender[candidate, 1 - np.minimum(group, 1)] * personal
        head = self.mentions.head[candidate]
        male, female = (
            self.tokens.lemma_in(nouns)[head]
            for nouns in (lexicon.MALE_NOUNS, lexicon.FEMALE_NOUNS)
        )
        is_noun = self.mentions.kind[candidate] != PRONOUN
        best = np.zeros(query_of.max(initial=0) + 1)
        np.maximum.at(best, query_of, entity * is_noun * (candidate < knowledge.pronoun))
        return {
            "gender.mention": knowledge.gender,
            "gender.entity": entity,
            "gender.log_entity": np.log(np.maximum(entity, 0.003)),
            "gender.opposite": opposite,
            "gender.below_best": (best[query_of] - entity) * is_noun,
            "gender.contradicted": personal & np.where(group == lexicon.MASC, female, male),
            "gender.number_agrees": self.mentions.plural[candidate] == (group == lexicon.PLUR),
        }

    def _add_paths(
        self, pairs: Features, queries: Features, knowledge: Knowledge, query_of: np.ndarray
    ) -> None:
        paths, counts = knowledge.paths, knowledge.path_counts
        prior = knowledge.language_model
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

    def _next_noun_agreement(self, pronouns: np.ndarray) -> np.ndarray:
        """How often the forward path to the next noun joined agreeing terminals."""
        following = np.minimum(pronouns + 1, len(self.mentions) - 1)
        knowledge = Knowledge(self.scene, pronouns, following)
        counts = knowledge.path_counts
        shares = (counts.same - counts.chance) / (counts.total + 4)
        return knowledge.paths.by_pair(shares)
