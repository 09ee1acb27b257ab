"""The features of an I, you or we outside quotations, and of the names that it may stand for."""

from typing import NamedTuple

import numpy as np

from ..models.features import Choices, Features, damped
from ..syntax import labels, lexicon
from ..syntax.hashing import combine
from ..syntax.mentions import NAME
from ..syntax.tokens import running_count
from .party_candidates import PartyCandidates
from .stage import Speech


class PartyChoices(NamedTuple):
    """The one option is that no name stands for the pronoun."""

    pronouns: np.ndarray  # by query
    candidates: np.ndarray  # by pair
    parties: np.ndarray  # by pair: a number that all the names of one party share
    choices: Choices

    @property
    def in_turn(self) -> np.ndarray:
        """By query. Talk has a network of its own, for prose would make it too wary."""
        return self.choices.queries.numbers["turn.inside"]


class PartyFeatures:
    def __init__(self, speech: Speech) -> None:
        self.found, self.people, self.turns = PartyCandidates(speech), speech.people, speech.turns
        self.mentions, self.tokens = self.people.mentions, self.people.mentions.tokens

    def choices(self) -> PartyChoices | None:
        """None if no pronoun has a candidate."""
        pronoun, candidate = self.found.pairs()
        if not len(pronoun):
            return None
        pronouns, query_of = np.unique(pronoun, return_inverse=True)
        names, item_of = np.unique(candidate, return_inverse=True)
        parts = (
            self._of_pronouns(pronouns),
            self._of_names(names),
            self._of_pairs(pronoun, candidate),
        )
        return PartyChoices(
            pronouns, candidate, self.found.party[candidate], Choices(*parts, query_of, item_of)
        )

    def _count_in_sentence(self, flags: np.ndarray, at: np.ndarray) -> np.ndarray:
        counts, starts = running_count(flags), self.tokens.sentence_starts
        sentence = self.tokens.sentence[at]
        return counts[starts[sentence + 1]] - counts[starts[sentence]]

    def _of_pronouns(self, pronouns: np.ndarray) -> Features:
        tokens, turns, turn = self.tokens, self.turns, self.found.turn[pronouns]
        head, group = self.mentions.head[pronouns], self.mentions.group[pronouns]
        verb, before, after = tokens.clause[head], tokens.previous[head], tokens.next[head]
        word, doc = tokens.word_hash, tokens.doc[head]
        opening = tokens.sentence_starts[tokens.sentence[head]]
        last = tokens.sentence_starts[tokens.sentence[head] + 1] - 1
        sizes, past = np.bincount(tokens.doc), np.bincount(tokens.doc, tokens.tag_in("VBD"))

        def share(wanted: int) -> np.ndarray:
            counts = np.bincount(tokens.doc, tokens.group == wanted)
            return damped(100 * counts[doc] / (sizes[doc] + 20), 10)

        numbers = {
            "pronoun.group": group[:, None]
            == (lexicon.SPEAKER, lexicon.ADDRESSEE, lexicon.SPEAKERS),
            "turn.inside": turn >= 0,
            "turn.sure": turns.sure[turn],
            "turn.hearers": damped(turns.n_hearers[turn], 3),
            "turn.voices": damped(self.found.voices[pronouns], 5),
            "turn.is_first": (turn >= 0) & (turns.before[turn] < 0),
            "turn.is_last": (turn >= 0) & (turns.after[turn] < 0),
            "sentence.asks": tokens.word_in({"?"})[last],
            "sentence.says_i": self._count_in_sentence(tokens.group == lexicon.SPEAKER, head) > 0,
            "sentence.to_all": self._count_in_sentence(tokens.word_in(lexicon.TO_SEVERAL), head)
            > 0,
            "sentence.inverted": tokens.dep_in("aux ROOT")[before]
            & tokens.dep_in(labels.SUBJECT)[head],
            "sentence.is_past": tokens.tag_in("VBD")[verb]
            | tokens.tag_in("VBD")[tokens.child(labels.AUXILIARY)[verb]],
            "sentence.is_present": tokens.tag_in("VBP VBZ")[verb],
            "sentence.has_modal": tokens.word_in({"can", "ca", "never", "if", "when"})[before]
            | tokens.word_in({"can", "ca", "never", "always"})[after],
            "sentence.has_definite_object": tokens.tag_in("PRP")[tokens.child("dobj")[verb]]
            | tokens.word_in(lexicon.DEFINITE)[tokens.child("det")[tokens.child("dobj")[verb]]],
            "text.greets": np.bincount(self.mentions.doc, self.found.signs["greeted"])[doc] > 0,
            "text.length": damped(sizes[doc], 600),
            "text.past": damped(100 * past[doc] / (sizes[doc] + 20), 10),
            "text.i": share(lexicon.SPEAKER),
            "text.you": share(lexicon.ADDRESSEE),
            "text.we": share(lexicon.SPEAKERS),
        }
        symbols = {
            "pronoun.form": combine(word[head], tokens.dep[head]),
            "words.before": combine(group, word[before]),
            "words.after": combine(group, word[after]),
            "words.around": combine(
                group, tokens.tag[before], word[after], tokens.tag[tokens.next[after]]
            ),
            "words.verb": combine(group, tokens.lemma_hash[verb]),
            "words.head": combine(group, tokens.lemma_hash[tokens.head[head]]),
            "words.auxiliary": combine(group, word[tokens.child("aux")[verb]], tokens.tag[verb]),
            "words.marker": combine(group, word[tokens.child("mark advmod")[verb]]),
            "words.opener": combine(group, word[opening]),
            "sentence.clause": combine(group, tokens.dep[verb], tokens.tag[verb]),
        }
        return Features(len(pronouns), numbers, symbols)

    def _of_names(self, names: np.ndarray) -> Features:
        tokens, mentions, entities = self.tokens, self.mentions, self.people.entities
        head, first, after = (
            mentions.head[names],
            mentions.name_start[names],
            self.people.after[names],
        )
        before, word, line = tokens.previous[first], tokens.word_hash, self.found.line
        turn, doc = self.found.turn[names], mentions.doc[names]
        starts, ends = np.array([*((t.start, t.end) for t in mentions.turns), (0, 0)]).T
        start = np.where(turn >= 0, starts[turn], tokens.doc.searchsorted(doc))
        end = np.where(turn >= 0, ends[turn], tokens.doc.searchsorted(doc + 1))
        in_text = ~self.found.is_label[names]
        uses = np.bincount(self.found.party[:-1])[self.found.party[names]]
        proper = np.flatnonzero(self.found.signs["name"] & (mentions.kind == NAME))[::-1]
        first_party = np.full(len(tokens.docs), -1)
        first_party[mentions.doc[proper]] = self.found.party[proper]
        numbers = {f"sign.{sign}": flags[names] for sign, flags in self.found.signs.items()} | {
            "name.is_label": ~in_text,
            "name.is_role": mentions.is_role[names],
            "name.gender": entities.gender[names],
            "name.counts": damped(entities.own.counts[names], 50),
            "name.capitalised": tokens.capitalised[head],
            "name.length": damped(mentions.base_end[names] - first, 4),
            "name.words_before": first > mentions.start[names],
            "name.titled": tokens.word_in(lexicon.WRITTEN_TITLES)[first],
            "name.subject": self.people.subject[names],
            "name.has_apposition": tokens.child("appos")[head] >= 0,
            "name.is_first": self.found.party[names] == first_party[doc],
            "name.uses": damped(uses, 6),
            "name.joined": tokens.word_in({"and", "&", "or"})[after]
            | tokens.word_in({"and", "&", "or"})[before],
            "place.from_start": damped(first - start, 60),
            "place.from_end": damped(end - mentions.end[names], 60),
            "place.opens_line": line[first] != line[first - 1],
            "place.ends_line": line[after] != line[head],
            "place.opens_sentence": tokens.starts_sentence[first],
            "place.after_at": tokens.word_in({"at"})[tokens.previous[mentions.start[names]]],
            "place.opens_with_at": tokens.word_in({"at", "here", "welcome", "we"})[
                tokens.sentence_starts[mentions.sentence[names]]
            ],
            "place.is_described": self.people.subject[names]
            & tokens.tag_in("VBZ")[tokens.head[head]],
            "place.in_last_line": line[head] == line[end - 1],
            "place.with_we": self._count_in_sentence(tokens.group == lexicon.SPEAKERS, head) > 0,
            "place.with_i": self._count_in_sentence(tokens.group == lexicon.SPEAKER, head) > 0,
        }
        symbols = {
            "name.kind": combine(mentions.kind[names], tokens.entity_id[head]),
            "name.head": word[head],
            "name.first": word[first],
            "place.dep": tokens.dep[head],
            "place.before": word[before],
            "place.second_before": word[tokens.previous[before]],
            "place.two_before": combine(word[tokens.previous[before]], word[before]),
            "place.tags_before": combine(tokens.tag[tokens.previous[before]], tokens.tag[before]),
            "place.after": word[after],
            "place.second_after": word[tokens.next[after]],
            "place.tags_after": combine(tokens.tag[after], tokens.tag[tokens.next[after]]),
            "place.governor": tokens.lemma_hash[tokens.governor[head]],
        }
        # How a label is laid out says nothing of whom a pronoun stands for.
        numbers |= {k: column * in_text for k, column in numbers.items() if k.startswith("place.")}
        symbols |= {k: column * in_text for k, column in symbols.items() if k.startswith("place.")}
        return Features(len(names), numbers, symbols)

    def _of_pairs(self, pronoun: np.ndarray, name: np.ndarray) -> Features:
        mentions, turns, party = self.mentions, self.turns, self.found.party
        turn, own, in_text = (
            self.found.turn[pronoun],
            self.found.party[name],
            ~self.found.is_label[name],
        )
        earlier, later = np.minimum(pronoun, name), np.maximum(pronoun, name)
        called = np.flatnonzero(
            self.found.signs["addressed"] & (self.people.called | self.found.signs["known"])
        )
        last_called = np.append(-1, called)[called.searchsorted(pronoun)]
        next_called = np.append(called, -1)[called.searchsorted(pronoun)]
        called_here = (last_called >= 0) & (self.found.turn[last_called] == turn)
        called_next = (next_called >= 0) & (
            mentions.sentence[next_called] == mentions.sentence[pronoun]
        )
        previous = turns.before[turn]
        between = (
            running_count(self.found.signs["addressed"]),
            running_count(self.found.signs["name"]),
        )
        sentences = np.abs(mentions.sentence[pronoun] - mentions.sentence[name])
        numbers = {
            "party.speaks": own == turns.voice[turn],
            "party.hears": own == party[turns.first_hearer[turn]],
            "party.spoke_before": own == turns.voice[previous],
            "party.speaks_next": own == turns.voice[turns.after[turn]],
            "party.spoke_second": own == turns.voice[turns.before[previous]],
            "party.speaks_second": own == turns.voice[turns.after[turns.after[turn]]],
            "party.called_before": called_here & (own == party[last_called]),
            "party.other_called_before": called_here & (own != party[last_called]),
            "party.called_after": called_next & (own == party[next_called]),
            "party.other_called_after": called_next & (own != party[next_called]),
            "distance.follows": (name > pronoun) & in_text,
            "distance.tokens": damped(mentions.head[later] - mentions.head[earlier], 200) * in_text,
            "distance.sentences": damped(sentences, 8) * in_text,
            "distance.same_sentence": sentences == 0,
            "distance.same_turn": self.found.turn[name] == turn,
            "distance.addressed_between": damped(between[0][later] - between[0][earlier + 1], 3)
            * in_text,
            "distance.names_between": damped(between[1][later] - between[1][earlier + 1], 6)
            * in_text,
        }
        return Features(len(name), numbers)
