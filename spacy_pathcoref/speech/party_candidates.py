"""What I, you and we outside quotations may stand for: labels, and names that stand out."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..entities.personhood import POSSIBLY_HUMAN
from ..models.features import nearest_in
from ..syntax import lexicon
from ..syntax.mentions import COMMON, NAME
from ..syntax.tokens import running_count
from .stage import Speech

_FARTHEST = 600  # tokens
_BESIDE_A_NAME = 3  # tokens on a signature's line
_TURNS_AROUND = 4


class _Pool(NamedTuple):
    """Mentions, and how many of them to take on each side of a pronoun."""

    flags: np.ndarray
    before: int
    after: int


class PartyCandidates:
    def __init__(self, speech: Speech) -> None:
        self.people, self.turns = people, turns = speech.people, speech.turns
        self.mentions, self.tokens = mentions, tokens = people.mentions, people.mentions.tokens
        several = tokens.word_in({"all", "both", "guys", "two"})[tokens.next[mentions.head]]
        several &= tokens.word_in({"you"})[mentions.head]
        is_open = (mentions.group >= lexicon.SPEAKER) & (people.quoted_in < 0) & ~several
        self.pronouns = np.flatnonzero(is_open)
        self.turn = turns.of_token[mentions.head]
        self.is_label = np.zeros(len(mentions), bool)
        self.is_label[list(turns.voice_of)] = True

    @cached_property
    def party(self) -> np.ndarray:
        """By mention, and -1 for none. "Thanks, raj" calls the one speaker with that word."""
        mentions, tokens = self.mentions, self.tokens
        entity, owners = self.people.entities.of_mention, dict[tuple[int, str], int]()
        party = entity + len(mentions)
        for (doc, name), voice in self.turns.voices.items():
            for word in set(name.split()) - lexicon.WRITTEN_TITLES:
                owners[doc, word] = voice if owners.get((doc, word), voice) == voice else -1
        named = tokens.word_in({word for _, word in owners}) | self._at_sign
        for mention in np.flatnonzero(named[mentions.head] & (mentions.group < 0)).tolist():
            word = tokens.words[mentions.head[mention]].lstrip("@")
            if (voice := owners.get((mentions.doc[mention], word), -1)) >= 0:
                party[mention] = voice
        self._name_roles(party)
        party[list(self.turns.voice_of)] = list(self.turns.voice_of.values())
        return np.append(party, -1)

    def _name_roles(self, party: np.ndarray) -> None:
        """Between two voices, a name of address is the other's, if that has only a role."""
        turns, mentions = self.turns, self.mentions
        if mentions.is_role.any():
            other = turns.neighbour[self.turn]
            is_role = np.append(mentions.is_role, False)[turns.speaker[other]]
            chosen = self.people.called & (mentions.kind == NAME) & is_role & (self.voices == 2)
            party[chosen] = turns.voice[other[chosen]]

    @cached_property
    def voices(self) -> np.ndarray:
        """By mention: how many its Doc has."""
        docs = np.array([doc for doc, _ in self.turns.voices], np.int64)
        return np.bincount(docs, minlength=len(self.tokens.docs))[self.mentions.doc]

    @cached_property
    def _at_sign(self) -> np.ndarray:
        return self.tokens.by_form(lambda form: form.startswith("@"))

    @cached_property
    def line(self) -> np.ndarray:
        """By token."""
        return np.cumsum(self.tokens.starts_doc | (self.tokens.newlines_before > 0))

    @cached_property
    def signs(self) -> dict[str, np.ndarray]:
        """By mention: the ways in which a name stands out."""
        mentions, tokens, people = self.mentions, self.tokens, self.people
        head, before, after, line = mentions.head, people.before, people.after, self.line
        bare = (mentions.kind == COMMON) & (mentions.end - mentions.start <= 2)
        bare &= (mentions.determiner < 0) & ~mentions.plural
        is_known = self.party[:-1] < len(mentions)
        name = (mentions.kind == NAME) | is_known | self._at_sign[head]
        # A name lacks its capital only where the sentence does.
        bare &= (
            tokens.capitalised[head]
            | ~tokens.capitalised[tokens.sentence_starts[mentions.sentence]]
        )
        name |= bare & (people.entities.human > POSSIBLY_HUMAN)
        name &= ~tokens.word_in(lexicon.TO_SEVERAL | lexicon.BINDERS | lexicon.HEADINGS)[head]
        name &= (people.quoted_in < 0) & ~self.is_label & ~tokens.entity_in("DATE TIME NORP")[head]
        first = mentions.name_start
        opens = tokens.starts_sentence[first] | (line[first] != line[first - 1])
        opens |= (
            tokens.tag_in(", : UH . CC")[tokens.previous[first]] | tokens.starts_sentence[before]
        )
        closes = tokens.tag_in(", . : HYPH -LRB-")[after] | (line[after] != line[head])
        greeted = tokens.word_in(lexicon.GREETINGS)
        greeted = (
            greeted[tokens.previous[first]]
            | greeted[first]
            | self._at_sign[first]
            | self._at_sign[tokens.previous[first]]
        )
        to_you = tokens.group == lexicon.ADDRESSEE
        to_you = to_you[after] | to_you[tokens.next[after]] | to_you[before]
        possesses = tokens.tag_in("POS")[after]
        addressed = ((opens | to_you) & closes) | (opens & to_you) | greeted
        presented = tokens.word_in(lexicon.BEFORE_OWN_NAME)[before] | people.names_itself
        presented |= tokens.word_in({"here", "speaking", "again", "calling"})[after]
        presented |= tokens.word_in({","})[before] & tokens.word_in({"me"})[tokens.previous[before]]
        alone = np.bincount(line)[line[head]] <= (mentions.end - mentions.start) + _BESIDE_A_NAME
        signed = (
            alone
            | (opens & (line[after] != line[head]))
            | (closes & (line[first] != line[first - 1]))
        )
        sign_offs = running_count(tokens.word_in(lexicon.SIGN_OFFS))
        follows_sign_off = sign_offs[first] > sign_offs[np.maximum(first - 3, 0)]
        writer = np.flatnonzero(tokens.group == lexicon.SPEAKER)
        next_i = np.append(writer, -1)[writer.searchsorted(head)]
        says_more = (tokens.doc[next_i] == mentions.doc) & (
            self.turns.of_token[next_i] == self.turn
        )
        return {
            "name": name,
            "addressed": name & addressed & ~possesses,
            "greeted": name & greeted,
            "called": name & people.called,
            "presented": name & presented & ~possesses,
            "names_itself": name & people.names_itself,
            "signed": name & signed,
            "signed_off": name
            & signed
            & (follows_sign_off | tokens.word_in({"-", "--", "—"})[before]),
            "closes": name & signed & ~says_more & ~people.subject,
            "known": name & is_known,
        }

    def _pools(self, group: int) -> list[_Pool]:
        signs, mentions = self.signs, self.mentions
        if group == lexicon.ADDRESSEE:
            return [_Pool(signs["addressed"], 4, 2), _Pool(signs["greeted"], 2, 0)]
        if group == lexicon.SPEAKER:
            return [
                _Pool(signs["presented"], 3, 2),
                _Pool(signs["names_itself"], 1, 1),
                _Pool(signs["signed_off"] | signs["closes"], 1, 3),
            ]
        names = signs["name"] & (mentions.kind == NAME)
        firms = names & self.tokens.entity_in("ORG")[mentions.head]
        return [_Pool(names, 5, 3), _Pool(firms, 3, 2), _Pool(names & signs["signed"], 2, 3)]

    def _named(self) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of a pronoun and a name in the text."""
        mentions, found = self.mentions, [(self.pronouns[:0], self.pronouns[:0])]
        groups = mentions.group[self.pronouns]
        for group in np.unique(groups).tolist():
            pronouns = self.pronouns[groups == group]
            for flags, before, after in self._pools(group):
                pool = np.flatnonzero(flags)
                which, near = nearest_in(pool, pool.searchsorted(pronouns), before, after)
                found.append((pronouns[which], near))
        pronoun, name = map(np.concatenate, zip(*found, strict=True))
        keep = mentions.doc[pronoun] == mentions.doc[name]
        keep &= np.abs(mentions.head[pronoun] - mentions.head[name]) < _FARTHEST
        # Another's turn may name the firm, but it shows nobody's I or you.
        voice, turn = self.turns.voice, self.turn
        is_own = (turn[pronoun] == turn[name]) | (
            (voice[turn[pronoun]] == voice[turn[name]]) & (voice[turn[name]] >= 0)
        )
        keep &= is_own | (mentions.group[pronoun] == lexicon.SPEAKERS)
        keep &= (mentions.group[pronoun] != lexicon.SPEAKER) | ~self._has_named_speaker[
            turn[pronoun]
        ]
        return pronoun[keep], name[keep]

    @cached_property
    def _has_named_speaker(self) -> np.ndarray:
        """By turn. An e-mail's sender may be a firm, for which somebody signs."""
        turns = self.turns
        has_name = (turns.speaker >= 0) & ~self.mentions.is_role[turns.speaker]
        return turns.sure & has_name & (turns.n_hearers == 0)

    def _labelled(self) -> list[tuple[int, int]]:
        """Pairs of a pronoun and a label."""
        turns, pairs = self.turns, []
        speaker, voice = turns.speaker.tolist(), turns.voice.tolist()
        sides = turns.before.tolist(), turns.after.tolist()
        inside = self.pronouns[self.turn[self.pronouns] >= 0]
        rows = (
            column.tolist() for column in (inside, self.turn[inside], self.mentions.group[inside])
        )
        for pronoun, turn, group in zip(*rows, strict=True):
            if group != lexicon.ADDRESSEE:
                found = [speaker[turn]]
            elif turns.hearers[turn]:
                found = turns.hearers[turn] if len(turns.hearers[turn]) == 1 else []
            elif speaker[turn] < 0:
                found = []
            elif self.tokens.words[self.mentions.head[speaker[turn]]] in ("q", "q."):
                found = [speaker[sides[1][turn]]]  # whoever answers
            else:
                near, nearest = [turn, turn], {voice[turn]: -1}
                for _ in range(_TURNS_AROUND):
                    near = [side[each] for side, each in zip(sides, near, strict=True)]
                    for each in near:
                        nearest.setdefault(voice[each], speaker[each])
                found = list(nearest.values())
            pairs += [(pronoun, label) for label in found if label >= 0]
        return pairs

    def _greets_another(self, pronoun: np.ndarray, label: np.ndarray) -> np.ndarray:
        """After "Hi Carl" or "@carl", a "you" is not the one whom the header or the order gives."""
        mentions, turn = self.mentions, self.turn[pronoun]
        thanked = self.tokens.word_in({"thanks", "sorry"})[self.people.before]
        greeted = np.flatnonzero(self.signs["greeted"] & ~thanked)
        last = np.append(-1, greeted)[greeted.searchsorted(pronoun)]
        is_near = self.turns.n_hearers[turn] > 0
        is_near |= mentions.sentence[last] == mentions.sentence[pronoun]
        is_you = mentions.group[pronoun] == lexicon.ADDRESSEE
        is_other = (last >= 0) & (self.turn[last] == turn) & (self.party[last] != self.party[label])
        return is_you & is_near & is_other

    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Each pronoun with each of its candidates, in order."""
        if not len(self.pronouns):
            return self.pronouns, self.pronouns
        labelled = np.array(self._labelled(), np.int64).reshape(-1, 2).T
        pairs = np.hstack([self._named(), labelled[:, ~self._greets_another(*labelled)]])
        return np.divmod(np.unique(pairs[0] << 32 | pairs[1]), 1 << 32)
