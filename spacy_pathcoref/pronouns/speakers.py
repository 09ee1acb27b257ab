"""Who speaks in each quotation or `Name:` turn, and to whom."""

from dataclasses import dataclass

import numpy as np

from ..syntax import labels, lexicon
from ..syntax.hashing import combine
from ..syntax.mentions import COMMON, NAME, Mentions, turn_labels
from ..syntax.quotes import Quote, find_quotes, quote_of_tokens

# How a speaker or addressee was found. A model stores how often each is right.
RULES = (
    "turn",
    "speech_verb",
    "continued",
    "actor",
    "alternation",
    "told",
    "vocative",
    "other_party",
)
_TAG_LENGTH = 8  # how far from the quotation its speech verb may stand


@dataclass
class Utterance:
    start: int
    end: int
    speaker: int = -1  # a mention
    speaker_rule: str = ""
    addressee: int = -1
    addressee_rule: str = ""
    verb: int = -1


class Speech:
    """`utterance_of` gives each token's innermost utterance, or -1."""

    def __init__(self, mentions: Mentions, human: np.ndarray, entity: np.ndarray) -> None:
        self.mentions, self.entity = mentions, entity
        self.tokens = tokens = mentions.tokens
        personal = np.isin(mentions.group, (lexicon.MASC, lexicon.FEM, lexicon.SPEAKER))
        self._person = personal | ((human > 0.35) & np.isin(mentions.kind, (NAME, COMMON)))
        self._person |= tokens.entity_in("PERSON")[mentions.head]
        self._possessor = tokens.dep_in("poss")
        quotes = find_quotes(tokens)
        self.quote_of = quote_of_tokens(tokens, quotes)
        self._verbs = np.flatnonzero(
            tokens.lemma_in(lexicon.SPEECH_VERBS) & tokens.tag_in(labels.VERB)
        )
        self._vocatives = self._find_vocatives()
        self._actors = np.flatnonzero(
            self._person
            & tokens.dep_in("nsubj")[mentions.head]
            & (self.quote_of[mentions.head] < 0)
            & (tokens.head[tokens.first_conjunct[tokens.head[mentions.head]]] < 0)
        )
        self._actor_heads = mentions.head[self._actors]
        self._vocative_heads = mentions.head[self._vocatives]
        quoted, turns = self._attribute(quotes), self._turns()
        self.utterances = quoted + turns
        self.utterance_of = np.full(len(tokens.index), -1)
        for number, turn in enumerate(turns, len(quoted)):
            self.utterance_of[turn.start : turn.end + 1] = number
        self.utterance_of = np.where(self.quote_of >= 0, self.quote_of, self.utterance_of)
        parties = np.array([(u.speaker, u.addressee) for u in self.utterances] + [(-1, -1)])
        self.speaker_of, self.addressee_of = parties[self.utterance_of].T
        spoken = np.maximum.accumulate(np.where(self.utterance_of >= 0, tokens.index, -1))
        just_after = (self.utterance_of < 0) & (tokens.index - spoken < 2 * _TAG_LENGTH)
        self.last_speaker = np.where(just_after, self.speaker_of[spoken], -1)

    def _find_vocatives(self) -> np.ndarray:
        mentions, tokens = self.mentions, self.tokens
        before, after = tokens.previous[mentions.start], tokens.next[mentions.end - 1]
        comma = tokens.word_in({","})
        opens = tokens.starts_sentence[mentions.start] | tokens.word_in({'"', "'", ":"})[before]
        closes = tokens.word_in({",", ".", "?", "!"})[after]
        set_off = (comma[before] & closes) | (opens & (comma | tokens.word_in({"!"}))[after])
        listed = (mentions.widest_at[mentions.head] != mentions.index) | tokens.dep_in("conj")[
            mentions.head
        ]
        renames = tokens.dep_in("appos")[mentions.head] & comma[before] & comma[after]
        return np.flatnonzero(set_off & self._person & (mentions.kind == NAME) & ~listed & ~renames)

    def _attribute(self, quotes: list[Quote]) -> list[Utterance]:
        tokens = self.tokens
        utterances = [Utterance(quote.start, quote.end) for quote in quotes]
        dialogue: list[Utterance] = []  # the latest of each paragraph in an unbroken run
        for quote, said in zip(quotes, utterances, strict=True):
            if quote.end - quote.start < 3 and tokens.words[quote.end - 1].isalnum():
                continue  # a word in scare quotes
            self._by_speech_verb(quote, said)
            if quote.nested:
                continue
            paragraph = tokens.paragraph[quote.start]
            gap = paragraph - tokens.paragraph[dialogue[-1].start] if dialogue else 2
            if gap > 1 or tokens.doc[dialogue[-1].start] != tokens.doc[quote.start]:
                dialogue = []
            earlier = dialogue.pop() if dialogue and (gap == 0 or quote.continues) else None
            if earlier and earlier.speaker < 0 and gap == 0 and said.speaker_rule:
                earlier.speaker, earlier.speaker_rule = said.speaker, "continued"
            if said.speaker < 0:
                self._by_context(said, earlier, dialogue)
            if earlier and said.addressee < 0 and self._same(earlier.speaker, said.speaker):
                said.addressee, said.addressee_rule = earlier.addressee, earlier.addressee_rule
            self._find_addressee(said, dialogue[-1].speaker if dialogue else -1)
            dialogue.append(said)
        return utterances

    def _by_context(
        self, said: Utterance, earlier: Utterance | None, dialogue: list[Utterance]
    ) -> None:
        paragraph = self.tokens.paragraph
        place = int(self._actor_heads.searchsorted(said.start))
        near = [
            actor
            for actor in self._actors[max(place - 1, 0) : place + 1].tolist()
            if paragraph[self.mentions.head[actor]] == paragraph[said.start]
        ]
        if earlier and earlier.speaker >= 0:
            guessed = earlier.speaker_rule in ("actor", "alternation")
            said.speaker, said.speaker_rule = (
                earlier.speaker,
                earlier.speaker_rule if guessed else "continued",
            )
        elif near:
            said.speaker, said.speaker_rule = near[0], "actor"
        elif (
            len(dialogue) > 1
            and dialogue[-2].speaker >= 0
            and not self._same(dialogue[-2].speaker, dialogue[-1].speaker)
        ):
            said.speaker, said.speaker_rule = dialogue[-2].speaker, "alternation"
        elif dialogue and dialogue[-1].addressee >= 0:
            said.speaker, said.speaker_rule = dialogue[-1].addressee, "alternation"

    def _same(self, first: int, second: int) -> bool:
        return min(first, second) >= 0 and bool(self.entity[first] == self.entity[second])

    def _by_speech_verb(self, quote: Quote, said: Utterance) -> None:
        tokens, words = self.tokens, self.tokens.words
        around = self.quote_of[quote.start - 1] if quote.nested else -1
        options = []
        following = int(self._verbs.searchsorted(quote.end))
        if quote.closed and words[quote.end - 1] != "." and following < len(self._verbs):
            verb = int(self._verbs[following])
            between = words[quote.end + 1 : min(verb, quote.end + _TAG_LENGTH * 2)]
            if verb - quote.end <= _TAG_LENGTH * (1 + ("," in between)) and not {
                ".",
                '"',
                "and",
                "but",
            } & {*between}:
                options.append(verb)
        preceding = int(self._verbs.searchsorted(quote.start)) - 1
        if preceding >= 0 and not tokens.starts_doc[quote.start]:
            verb = int(self._verbs[preceding])
            introduced = words[quote.start - 1] in ",:"
            if quote.start - verb < 3 * _TAG_LENGTH and not {".", "?", "!"} & {
                *words[verb : quote.start]
            }:
                options.insert(0 if introduced else len(options), verb)
        for verb in options:
            apart = abs(tokens.paragraph[verb] - tokens.paragraph[quote.start])
            reaches = apart == 0 or (verb < quote.start and words[quote.start - 1] == ":")
            if (
                reaches
                and self.quote_of[verb] == around
                and tokens.doc[verb] == tokens.doc[quote.start]
            ):
                speaker = self._subject(verb, quote)
                if speaker >= 0:
                    said.speaker, said.speaker_rule, said.verb = speaker, "speech_verb", verb
                    return

    def _subject(self, verb: int, quote: Quote) -> int:
        """The parser often misreads a speech tag, so the word order decides where it can."""
        tokens, mentions = self.tokens, self.mentions
        after = int(mentions.head.searchsorted(verb))
        if verb == quote.end + 1:  # "...," said Ann's father
            following = range(after, min(after + 4, len(mentions)))
            inverted = [m for m in following if mentions.start[m] == verb + 1]
            if inverted:
                return max(inverted, key=lambda mention: mentions.end[mention])
        subject = tokens.subject[verb]
        if subject >= 0 and self.quote_of[subject] == self.quote_of[verb]:
            return int(mentions.widest_at[subject])
        return after - 1 if after and mentions.end[after - 1] == verb else -1

    def _find_addressee(self, said: Utterance, other_party: int) -> None:
        tokens, mentions = self.tokens, self.mentions
        first, last = self._vocative_heads.searchsorted([said.start, said.end + 1])
        choices = [(int(v), "vocative") for v in self._vocatives[first:last][:1]]
        if said.verb >= 0:
            after = int(mentions.head.searchsorted(said.verb))
            for mention in range(after, min(after + 3, len(mentions))):
                head = mentions.head[mention]
                lead = tokens.words[said.verb + 1 : mentions.start[mention]]
                told = not lead and tokens.lemmas[said.verb] in lexicon.TELLING_VERBS
                aimed = lead[-1:] in (["to"], ["at"]) and len(lead) < 5
                if (
                    (told or aimed)
                    and self._person[mention]
                    and self.quote_of[head] == self.quote_of[said.verb]
                    and not self._possessor[head]
                ):
                    choices.append((mention, "told"))
        choices += [(said.addressee, said.addressee_rule), (other_party, "other_party")]
        said.addressee, said.addressee_rule = next(
            (
                choice
                for choice in choices
                if choice[0] >= 0 and not self._same(choice[0], said.speaker)
            ),
            (-1, ""),
        )

    def _turns(self) -> list[Utterance]:
        tokens, mentions = self.tokens, self.mentions
        starts, heads = turn_labels(tokens)
        speakers = mentions.at[heads]
        # "Note:" and "Date:" open lines too. A speaker is a person, or has several turns.
        _, label, n_turns = np.unique(
            combine(tokens.doc[heads], tokens.word_hash[heads]),
            return_inverse=True,
            return_counts=True,
        )
        named = (self._person[speakers] | (n_turns[label] > 1)) & ~tokens.word_in(lexicon.HEADINGS)[
            heads
        ]
        doc_ends = tokens.doc.searchsorted(tokens.doc[heads], side="right")
        ends = np.minimum(np.append(starts[1:], len(tokens.index)), doc_ends)[: len(heads)] - 1
        # A label that stands alone in its Doc holds only for its paragraph.
        alone = (
            np.bincount(tokens.doc[heads][named], minlength=len(tokens.docs))[tokens.doc[heads]] < 2
        )
        ends = np.where(
            alone,
            np.minimum(
                ends, tokens.paragraph.searchsorted(tokens.paragraph[heads], side="right") - 1
            ),
            ends,
        )
        rows = zip(
            heads[named].tolist(), ends[named].tolist(), speakers[named].tolist(), strict=True
        )
        turns = [Utterance(head + 2, end, speaker, "turn") for head, end, speaker in rows]
        for place, turn in enumerate(turns):
            neighbours = turns[max(place - 1, 0) : place] + turns[place + 1 : place + 2]
            others = [
                n.speaker
                for n in neighbours
                if mentions.doc[n.speaker] == mentions.doc[turn.speaker]
                and not self._same(n.speaker, turn.speaker)
            ]
            self._find_addressee(turn, others[0] if others else -1)
        return turns
