"""The speaker of each quotation: by its speech verb, else by what surrounds it."""

from collections.abc import Iterator

import numpy as np

from ..syntax import labels, lexicon
from ..syntax.quotes import Quote
from .participants import Participants
from .utterances import NOBODY, TAG_LENGTH, Party, Utterance

_ENDS_A_TAG = {".", '"', "and", "but"}
_ENDS_A_SENTENCE = {".", "?", "!"}


class Attribution:
    def __init__(self, participants: Participants) -> None:
        self._participants, self._quote_of = participants, participants.quote_of
        self._mentions = mentions = participants.mentions
        self._tokens = tokens = mentions.tokens
        self._verbs = np.flatnonzero(
            tokens.lemma_in(lexicon.SPEECH_VERBS) & tokens.tag_in(labels.VERB)
        )
        # The people who are subjects of main clauses in the narration.
        self._actors = np.flatnonzero(
            participants.person
            & tokens.dep_in("nsubj")[mentions.head]
            & (self._quote_of[mentions.head] < 0)
            & (tokens.head[tokens.first_conjunct[tokens.head[mentions.head]]] < 0)
        )
        self._actor_heads = mentions.head[self._actors]

    def utterances(self, quotes: list[Quote]) -> list[Utterance]:
        tokens, participants = self._tokens, self._participants
        utterances = [Utterance(quote.start, quote.end) for quote in quotes]
        dialogue: list[Utterance] = []  # the latest of each paragraph in an unbroken run
        for quote, said in zip(quotes, utterances, strict=True):
            if quote.end - quote.start < 3 and tokens.words[quote.end - 1].isalnum():
                continue  # a word in scare quotes
            said.speaker, said.verb = self._by_speech_verb(quote)
            if quote.nested:
                continue
            paragraph = tokens.paragraph[quote.start]
            gap = paragraph - tokens.paragraph[dialogue[-1].start] if dialogue else 2
            if gap > 1 or tokens.doc[dialogue[-1].start] != tokens.doc[quote.start]:
                dialogue = []
            earlier = dialogue.pop() if dialogue and (gap == 0 or quote.continues) else None
            if earlier and not earlier.speaker and gap == 0 and said.speaker:
                earlier.speaker = Party(said.speaker.mention, "continued")
            said.speaker = said.speaker or self._by_context(said, earlier, dialogue)
            if earlier and participants.same(earlier.speaker, said.speaker):
                said.addressee = earlier.addressee
            other_party = dialogue[-1].speaker if dialogue else NOBODY
            said.addressee = participants.addressee(said, other_party)
            dialogue.append(said)
        return utterances

    def _by_context(
        self, said: Utterance, earlier: Utterance | None, dialogue: list[Utterance]
    ) -> Party:
        if earlier and earlier.speaker:
            guessed = earlier.speaker.rule in ("actor", "alternation")
            return earlier.speaker if guessed else Party(earlier.speaker.mention, "continued")
        paragraph = self._tokens.paragraph
        place = int(self._actor_heads.searchsorted(said.start))
        for actor in self._actors[max(place - 1, 0) : place + 1].tolist():
            if paragraph[self._mentions.head[actor]] == paragraph[said.start]:
                return Party(actor, "actor")
        if len(dialogue) > 1:
            before_last, last = dialogue[-2].speaker, dialogue[-1].speaker
            if before_last and not self._participants.same(before_last, last):
                return Party(before_last.mention, "alternation")
        if dialogue and dialogue[-1].addressee:
            return Party(dialogue[-1].addressee.mention, "alternation")
        return NOBODY

    def _by_speech_verb(self, quote: Quote) -> tuple[Party, int]:
        """The speaker, and the verb."""
        tokens = self._tokens
        around = self._quote_of[quote.start - 1] if quote.nested else -1
        introducer = tokens.words[quote.start - 1]
        after, before = [*self._verb_after(quote)], [*self._verb_before(quote)]
        for verb in before + after if introducer in ",:" else after + before:
            same_paragraph = tokens.paragraph[verb] == tokens.paragraph[quote.start]
            if (
                (same_paragraph or (verb < quote.start and introducer == ":"))
                and self._quote_of[verb] == around
                and tokens.doc[verb] == tokens.doc[quote.start]
                and (speaker := self._subject(verb, quote)) >= 0
            ):
                return Party(speaker, "speech_verb"), verb
        return NOBODY, -1

    def _verb_after(self, quote: Quote) -> Iterator[int]:
        words, place = self._tokens.words, int(self._verbs.searchsorted(quote.end))
        if quote.closed and words[quote.end - 1] != "." and place < len(self._verbs):
            verb = int(self._verbs[place])
            between = words[quote.end + 1 : min(verb, quote.end + TAG_LENGTH * 2)]
            near = verb - quote.end <= TAG_LENGTH * (1 + ("," in between))
            if near and _ENDS_A_TAG.isdisjoint(between):
                yield verb

    def _verb_before(self, quote: Quote) -> Iterator[int]:
        tokens, place = self._tokens, int(self._verbs.searchsorted(quote.start)) - 1
        if place >= 0 and not tokens.starts_doc[quote.start]:
            verb = int(self._verbs[place])
            near = quote.start - verb < 3 * TAG_LENGTH
            if near and _ENDS_A_SENTENCE.isdisjoint(tokens.words[verb : quote.start]):
                yield verb

    def _subject(self, verb: int, quote: Quote) -> int:
        """The parser often misreads a speech tag, so the word order decides where it can."""
        tokens, mentions = self._tokens, self._mentions
        after = int(mentions.head.searchsorted(verb))
        if verb == quote.end + 1:  # "...," said Ann's father
            following = range(after, min(after + 4, len(mentions)))
            inverted = [m for m in following if mentions.start[m] == verb + 1]
            if inverted:
                return max(inverted, key=lambda mention: mentions.end[mention])
        subject = tokens.subject[verb]
        if subject >= 0 and self._quote_of[subject] == self._quote_of[verb]:
            return int(mentions.widest_at[subject])
        return after - 1 if after and mentions.end[after - 1] == verb else -1
