"""The second step to a speaker: each entity near a quotation, and its part in the turns around."""

from typing import NamedTuple

import numpy as np

from ..encoding.evidence import Heard
from ..models.features import Choices, Features, damped, nearest_in
from ..syntax import lexicon
from ..syntax.hashing import find
from ..syntax.mentions import NAME
from ..syntax.tokens import expand_ranges
from .cues import NOT_SPEECH, quotation_features
from .identities import Identities
from .quotations import REACH
from .stage import Speech

_NEAR = np.array([-4, -3, -2, -1, 0, 1, 2, 3, 4])  # turns whose values are read one by one
_OFFSETS = np.arange(-REACH, REACH + 1)
_CUED_TURNS, _CALLED_TURNS, _PEOPLE_BEFORE, _PEOPLE_AFTER = 8, 4, 8, 2
_FAINTEST = 0.1
_FAR = 2000  # tokens
_FADING, _FADING_TOKENS = 0.9, 60  # of a turn's evidence: by turn, and by narration between
_FLOOR = 1e-3


class Tally(NamedTuple):
    """Evidence that a quotation has to do with an entity."""

    quotation: np.ndarray
    entity: np.ndarray
    value: np.ndarray

    def where(self, kept: np.ndarray) -> "Tally":
        return Tally(*(column[kept] for column in self))


class Dialogue:
    """Pairs of a quotation (`query_of`) and an `entity` that may say or hear it."""

    def __init__(self, speech: Speech, identities: Identities, heard: Heard | None) -> None:
        self._speech, self._identities = speech, identities
        people, cues = speech.people, speech.cues
        self._mentions, self._quotations = mentions, quotations = people.mentions, people.quotations
        quoted = people.quoted_in >= 0

        def inside(flags: np.ndarray) -> Tally:
            chosen = np.flatnonzero(flags & quoted)
            return self._tally(people.quoted_in[chosen], chosen, np.ones(len(chosen)))

        is_name = mentions.kind == NAME
        self._cued = self._tally(cues.quotation, cues.mention, cues.probability)
        called, named = inside(people.called), inside(is_name & people.names_itself)
        spoken_of = inside(is_name & people.person & ~people.called & ~people.names_itself)
        told = self._told()
        self._narrated = np.flatnonzero(people.person & ~quoted)
        encoded = None
        if heard:
            encoded = self._tally(*heard.links_of(quotations.start, _FLOOR))
        self.query_of, self.entity = self._candidates(
            called, [named, told, *([encoded] if encoded else [])]
        )
        self._keys = self.query_of << 32 | self.entity

        self._turn = turn = quotations.turn[self.query_of]
        self._turn_keys, self._turn_row = np.unique(turn << 32 | self.entity, return_inverse=True)
        turns, entities = np.divmod(self._turn_keys, 1 << 32)
        # By turn and entity, and by offset: the row of that entity so many turns away, or -1.
        self._around = find(self._turn_keys, (turns[:, None] + _OFFSETS) << 32 | entities[:, None])
        self._gaps = self._narration_between()
        self._fading = (_FADING ** np.abs(_OFFSETS) * 0.5 ** (self._gaps / _FADING_TOKENS))[turns]

        cue = self._own(self._cued)
        self._pairs = {"cue.own": cue, "cue.log_own": np.log(cue + 0.01)}
        self._pairs |= self._in_turns("cue", cue)
        for name, tally in (
            ("called", called),
            ("spoken_of", spoken_of),
            ("told", told),
            ("names_itself", named),
        ):
            own = self._own(tally)
            self._pairs[f"{name}.own"] = own
            self._pairs[f"{name}.turns"] = self._by_turn(own)[:, REACH - 3 : REACH + 4][
                self._turn_row
            ]
        self._sex = self._sexes()
        self._pairs |= self._agreement() | self._presence()
        self._queries = self._query_features()
        if heard and encoded:
            own, options = self._own(encoded), heard.options_of(quotations.start)
            self._pairs |= {"encoder.share": own, "encoder.link": np.log(own + _FLOOR)}
            self._pairs |= self._in_turns("encoder", own)
            self._queries.numbers["encoder.options"] = np.log(options + _FLOOR)
        distinct, self._item_of = np.unique(self.entity, return_inverse=True)
        self._items = self._entity_features(distinct)

    def choices(self, beliefs: np.ndarray | None) -> Choices:
        """`beliefs` are by pair: what the round before made of the speakers."""
        pairs = dict(self._pairs)
        if beliefs is not None:
            pairs |= {"belief.own": beliefs} | self._in_turns("belief", beliefs)
        return Choices(
            self._queries,
            self._items,
            Features(len(self.entity), pairs),
            self.query_of,
            self._item_of,
        )

    def _tally(self, quotation: np.ndarray, mention: np.ndarray, value: np.ndarray) -> Tally:
        which, entity, share = self._identities.of(mention)
        return Tally(quotation[which], entity, value[which] * share)

    def _told(self) -> Tally:
        """In the narration of a quotation's paragraph: "she said to Tom"."""
        people, quotations = self._speech.people, self._quotations
        chosen = np.flatnonzero(people.told & (people.quoted_in < 0))
        heads, paragraph = self._mentions.head[chosen], quotations.tokens.paragraph
        which, row = expand_ranges(*heads.searchsorted([quotations.start - 20, quotations.start]))
        later, next_row = expand_ranges(*heads.searchsorted([quotations.end, quotations.end + 12]))
        which, row = np.concatenate([which, later]), np.concatenate([row, next_row])
        kept = paragraph[heads[row]] == paragraph[quotations.start[which]]
        return self._tally(which[kept], chosen[row[kept]], np.ones(kept.sum()))

    def _candidates(self, called: Tally, own: list[Tally]) -> tuple[np.ndarray, np.ndarray]:
        quotations, mentions = self._quotations, self._mentions
        order = np.argsort(quotations.turn, kind="stable")
        found = []
        for tally, reach in (
            (self._cued, _CUED_TURNS),
            (called, _CALLED_TURNS),
            *((t, 0) for t in own),
        ):
            strong = tally.where(tally.value > _FAINTEST)
            turn, entity = np.divmod(
                np.unique(quotations.turn[strong.quotation] << 32 | strong.entity), 1 << 32
            )
            which, row = expand_ranges(
                *quotations.turn[order].searchsorted([turn - reach, turn + reach + 1])
            )
            found.append(order[row] << 32 | entity[which])
        at = mentions.head[self._narrated].searchsorted(quotations.start)
        which, person = nearest_in(self._narrated, at, _PEOPLE_BEFORE, _PEOPLE_AFTER)
        near = self._tally(which, person, np.ones(len(person)))
        near = near.where((near.value > 0.4) & (self._speech.people.person[near.entity]))
        narrating = self._speech.narrating()
        _, first = np.unique(mentions.doc[narrating], return_index=True)
        narrator = find(mentions.doc[narrating[first]], quotations.doc)
        own_voice = self._tally(
            quotations.index[narrator >= 0],
            narrating[first][narrator[narrator >= 0]],
            np.ones(len(quotations)),
        )
        found += [each.quotation << 32 | each.entity for each in (near, own_voice)]
        query_of, entity = np.divmod(np.unique(np.concatenate(found)), 1 << 32)
        kept = mentions.doc[entity] == quotations.doc[query_of]
        return query_of[kept], entity[kept]

    def _own(self, tally: Tally) -> np.ndarray:
        row = find(self._keys, tally.quotation << 32 | tally.entity)
        return np.minimum(np.bincount(row + 1, tally.value, len(self._keys) + 1)[1:], 1)

    def _by_turn(self, values: np.ndarray) -> np.ndarray:
        """By turn and entity, and by offset: the highest value of the turn's quotations."""
        highest = np.zeros(len(self._turn_keys) + 1, np.float32)
        np.maximum.at(highest, self._turn_row, values.astype(np.float32))
        return highest[self._around]

    def _in_turns(self, name: str, values: np.ndarray) -> dict[str, np.ndarray]:
        """Two people take turns, so far turns count by whether their offset is even."""
        around = self._by_turn(values)
        faded, even = around * self._fading, _OFFSETS % 2 == 0
        sides = [side & parity for side in (_OFFSETS < 0, _OFFSETS > 0) for parity in (even, ~even)]
        neighbours = []
        for step in (-1, 1):
            row = find(self._keys, self._keys + (step << 32))
            neighbours.append(np.append(values, 0)[row] * (self._turn[row] == self._turn))
        return {
            f"{name}.turns": around[:, REACH + _NEAR][self._turn_row],
            f"{name}.by_parity": np.stack([faded[:, s].max(axis=1) for s in sides], 1)[
                self._turn_row
            ],
            f"{name}.in_scene": np.log1p(around @ np.stack(sides, 1))[self._turn_row],
            f"{name}.same_turn": np.stack(neighbours, 1),
        }

    def _narration_between(self) -> np.ndarray:
        """By turn and offset: tokens of narration between the two, beyond a short tag in each."""
        quotations = self._quotations
        size = quotations.turn.max() + REACH + 2
        first, last = np.full(size, 1 << 40), np.full(size, -(1 << 40))
        np.minimum.at(first, quotations.turn, quotations.narrated[quotations.start])
        np.maximum.at(last, quotations.turn, quotations.narrated[quotations.end])
        before = np.cumsum(np.clip(first - np.roll(last, 1) - 8, 0, _FAR))
        turns = np.arange(size)[:, None]
        return np.abs(before[np.clip(turns + _OFFSETS, 0, size - 1)] - before[turns]).astype(
            np.float32
        )

    def _sexes(self) -> np.ndarray:
        """By entity: how masculine and how feminine it is, by its nouns and its pronouns."""
        mention, entity, share = self._identities
        group, size = self._mentions.group[mention], len(self._mentions)
        votes = np.stack(
            [
                np.bincount(entity, share * (group == sex), size)
                for sex in (lexicon.MASC, lexicon.FEM)
            ],
            1,
        )
        by_table = (
            self._speech.people.entities.gender[:, : lexicon.NEUT]
            * (self._mentions.group < 0)[:, None]
        )
        return (votes + 2 * by_table + 0.05) / (
            votes.sum(axis=1, keepdims=True) + 2 * by_table.sum(axis=1, keepdims=True) + 0.3
        )

    def _agreement(self) -> dict[str, np.ndarray]:
        """With the sex of whoever the cue names, and of "sir" or "mother" in the turns around."""
        people, cues, mentions = self._speech.people, self._speech.cues, self._mentions
        gender, sex = people.entities.own.gender, self._sex[self.entity]
        size = self._quotations.turn.max() + 3
        nouns = np.flatnonzero(people.called & (people.quoted_in >= 0) & (mentions.kind != NAME))
        unnamed = (
            cues.probability
            * ~people.entities.history.named[cues.mention]
            * (mentions.group[cues.mention] < lexicon.NEUT)
        )
        found = {}
        for name, quotation, mention, value, offsets in (
            ("cue", cues.quotation, cues.mention, unnamed, (0, -1, 1, -2, 2)),
            ("called", people.quoted_in[nouns], nouns, np.ones(len(nouns)), (0, -1, 1)),
        ):
            turn = self._quotations.turn[quotation]
            told = np.stack(
                [np.bincount(turn, value * gender[mention, s], size) for s in (0, 1)], 1
            ).clip(0, 1)
            near = told[self._turn[:, None] + np.array(offsets)]
            found[f"{name}.same_sex"] = np.einsum("ijk,ik->ij", near, sex)
            found[f"{name}.other_sex"] = np.einsum("ijk,ik->ij", near, sex[:, ::-1])
        return found

    def _presence(self) -> dict[str, np.ndarray]:
        """How far the entity's nearest mentions in the narration are."""
        people, quotations, found = self._speech.people, self._quotations, {}
        asked = self.entity << 32 | quotations.start[self.query_of]
        for name, chosen in (
            ("narrated", self._narrated),
            ("acts", self._narrated[people.subject[self._narrated]]),
        ):
            which, entity, share = self._identities.of(chosen)
            sure = share > 0.4
            keys = np.sort(entity[sure] << 32 | self._mentions.head[chosen[which[sure]]])
            padded, at = np.concatenate([[-1 << 40], keys, [1 << 62]]), keys.searchsorted(asked)
            found[f"{name}.before"] = damped(asked - padded[at], _FAR)
            found[f"{name}.after"] = damped(padded[at + 1] - asked, _FAR)
            found[f"{name}.nearby"] = damped(
                np.diff(keys.searchsorted([asked - 400, asked + 400]), axis=0)[0], 20
            )
            latest = np.full(len(quotations), np.inf, np.float32)
            np.minimum.at(latest, self.query_of, found[f"{name}.before"])
            found[f"{name}.latest"] = found[f"{name}.before"] == latest[self.query_of]
        return found

    def _query_features(self) -> Features:
        quotations, cues, tokens = self._quotations, self._speech.cues, self._mentions.tokens
        features, turn = quotation_features(quotations), quotations.turn
        size, near = turn.max() + 4, turn[:, None] + np.arange(-2, 3)

        def around(by_quotation: np.ndarray) -> np.ndarray:
            highest = np.zeros(size, np.float32)
            np.maximum.at(highest, turn, by_quotation.astype(np.float32))
            return highest[near]

        def cued(flags: np.ndarray) -> np.ndarray:
            return np.bincount(cues.quotation, cues.probability * flags[cues.mention], len(turn))

        unnamed = ~self._speech.people.entities.history.named & (self._mentions.group < 0)
        features.numbers |= {
            "cue.options": cues.options,
            "cue.pronoun": cued(self._mentions.third_person),
            "cue.unnamed": cued(unnamed),
            "turns.cued": around(1 - cues.options.sum(axis=1)),
            "turns.speech": around(1 - cues.options[:, NOT_SPEECH]),
            "turns.asks": around(tokens.word_in({"?"})[quotations.end - 1]),
            "turns.paragraphs": around(features.numbers["quotation.paragraphs"]),
            "turns.length": around(features.numbers["quotation.length"]),
            "turns.narration": damped(self._gaps[turn][:, REACH - 3 : REACH + 4], 300),
        }
        return features

    def _entity_features(self, distinct: np.ndarray) -> Features:
        people, mentions, size = self._speech.people, self._mentions, len(self._mentions)
        narrator = np.zeros(size, bool)
        narrator[self._identities.of(self._speech.narrating())[1]] = True
        cued = np.bincount(self._cued.entity, self._cued.value, size)
        by_doc = np.bincount(mentions.doc, cued)[mentions.doc]
        numbers = {
            "entity.named": people.entities.history.named,
            "entity.narrator": narrator,
            "entity.pronoun": mentions.third_person,
            "entity.human": people.entities.human,
            "entity.plural": mentions.plural,
            "entity.size": damped(
                np.bincount(self._identities.entity, self._identities.share, size), 100
            ),
            "entity.speaks": damped(cued, 30),
            "entity.share_of_speech": cued / (by_doc + 1),
        }
        return Features(len(distinct), {name: column[distinct] for name, column in numbers.items()})
