"""From a pronoun's links to the entities that they support.

A link to an earlier pronoun passes on that pronoun's whole belief, not only its best guess.
"""

from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from ..entities.personhood import HUMAN_IN_A_PAIR
from ..syntax import lexicon
from ..syntax.mentions import NAME
from .discourse import Discourse
from .link_scores import MISSING, NOUNLESS, OPTIONS, PLEONASTIC, SPLIT, LinkScores

_MOST_ENTITIES = 5
_SMALLEST_BELIEF = 0.01
_NEXT_TO_NOTHING = 1e-9
_SPLIT_MENTIONS, _SPLIT_SENTENCES = 12, 2  # how far back the members of a split plural may be


class Belief(NamedTuple):
    """A split plural's `entity` is its first pronoun, and it has no referent."""

    probability: float
    entity: int
    referent: int
    antecedent: int


class Beliefs(NamedTuple):
    """Of one pronoun. They add up to 1."""

    entities: list[Belief]  # the likeliest first
    options: dict[int, float]


@dataclass(slots=True)
class Support:
    """What a pronoun's links give one entity or one option."""

    mass: float = 0.0
    best: float = 0.0  # the largest single link
    direct: float = 0.0  # the part that comes through no other pronoun
    entity: int = -1
    referent: int = -1  # of the largest link
    antecedent: int = -1


class Contenders(NamedTuple):
    entities: list[Support]  # the strongest first
    options: dict[int, Support]

    def supports(self) -> list[Support]:
        return [*self.entities, *self.options.values()]


@dataclass
class BeliefState:
    """The beliefs of the pronouns so far, in the order of the text."""

    discourse: Discourse
    links: LinkScores
    by_pronoun: dict[int, Beliefs] = field(default_factory=dict)
    members: dict[int, list[int]] = field(default_factory=dict)  # by split plural

    def __post_init__(self) -> None:
        mentions, tokens = self.discourse.mentions, self.discourse.tokens
        self._entity: list[int] = self.discourse.entities.of_mention.tolist()
        self._preferred: list[int] = self.discourse.entities.preferred.tolist()
        self._group: list[int] = mentions.group.tolist()
        columns = self.links.candidates.tolist(), self.links.probabilities.tolist()
        self._links: list[tuple[int, float]] = list(zip(*columns, strict=True))
        self._options: list[list[float]] = self.links.options.tolist()
        self._may_be_member = (
            tokens.dep_in("nsubj nsubjpass dobj dative pobj") & ~tokens.entity_in("DATE TIME")
        )[mentions.head] & (~mentions.plural & (mentions.group <= lexicon.FEM))

    def contenders(self, place: int, pronoun: int) -> Contenders:
        group, (links, given) = self._group[pronoun], self._weighed(place, pronoun)
        offered = (NOUNLESS, MISSING, PLEONASTIC) if group == lexicon.NEUT else (NOUNLESS, MISSING)
        options = {
            option: Support(given[option], given[option], given[option]) for option in offered
        }
        entities: dict[int, Support] = {}
        if group == lexicon.PLUR and given[SPLIT] > _SMALLEST_BELIEF:
            if members := self._find_members(pronoun):
                self.members[pronoun] = members
                entities[pronoun] = Support(given[SPLIT], given[SPLIT], entity=pronoun)
            else:
                options[NOUNLESS].mass += given[SPLIT]

        for candidate, probability in links:
            through = self.by_pronoun.get(candidate)
            for share, entity, referent, _ in (
                through.entities if through else self._noun(candidate)
            ):
                if share < _SMALLEST_BELIEF:
                    break
                if (support := entities.get(entity)) is None:
                    support = entities[entity] = Support(entity=entity)
                mass = probability * share
                support.mass += mass
                if not through:
                    support.direct += mass
                if mass > support.best:
                    support.best, support.referent, support.antecedent = mass, referent, candidate
            for option, share in through.options.items() if through else ():
                # A pronoun that links to another is not pleonastic, whatever the other seemed.
                if share >= _SMALLEST_BELIEF:
                    options[MISSING if option == PLEONASTIC else option].mass += probability * share
        strongest = sorted(entities.values(), key=attrgetter("mass"), reverse=True)
        return Contenders(strongest[:_MOST_ENTITIES], options)

    def settle(self, pronoun: int, contenders: Contenders, odds: list[float]) -> Beliefs:
        """`odds` are in the order of the contenders' `supports`."""
        total, n_entities = sum(odds), len(contenders.entities)
        entities = [
            Belief(odd / total, support.entity, support.referent, support.antecedent)
            for odd, support in zip(odds, contenders.entities, strict=False)
        ]
        entities.sort(reverse=True)
        options = {
            option: odd / total
            for option, odd in zip(contenders.options, odds[n_entities:], strict=True)
        }
        self.by_pronoun[pronoun] = beliefs = Beliefs(entities, options)
        return beliefs

    def shares(self, mention: int) -> dict[int, float]:
        """By entity: how likely the mention is to stand for it."""
        if beliefs := self.by_pronoun.get(mention):
            return {belief.entity: belief.probability for belief in beliefs.entities}
        return {self._entity[mention]: 1.0} if mention >= 0 and self._group[mention] < 0 else {}

    def _weighed(self, place: int, pronoun: int) -> tuple[list[tuple[int, float]], list[float]]:
        """The pronoun's links, and the probabilities of its options."""
        if (answer := self.discourse.remembered.get(pronoun)) is None:
            start, end = self.links.bounds[place : place + 2]
            return self._links[start:end], self._options[place]
        options = [_NEXT_TO_NOTHING] * len(OPTIONS)
        if answer.mention >= 0:
            return [(answer.mention, 1.0)], options
        options[answer.choice] = 1.0
        return [], options

    def _noun(self, mention: int) -> list[Belief]:
        referent = self._preferred[mention]
        return [Belief(1.0, self._entity[referent], referent, mention)]

    def _find_members(self, pronoun: int) -> list[int]:
        """The two latest people, or else the two latest names, if they are near."""
        mentions = self.discourse.mentions
        people: dict[int, int] = {}
        names: dict[int, int] = {}
        for mention in reversed(range(max(pronoun - _SPLIT_MENTIONS, 0), pronoun)):
            far = mentions.sentence[pronoun] - mentions.sentence[mention] > _SPLIT_SENTENCES
            if far or mentions.doc[mention] != mentions.doc[pronoun]:
                break
            if not self._may_be_member[mention]:
                continue
            entity, referent = self._entity[mention], mention
            if beliefs := self.by_pronoun.get(mention):
                best = next(iter(beliefs.entities), None)
                if (
                    not best
                    or best.referent < 0
                    or best.probability < max(beliefs.options.values())
                ):
                    continue
                entity, referent = best.entity, best.referent
            if self.discourse.entities.human[referent] > HUMAN_IN_A_PAIR:
                people.setdefault(entity, referent)
            elif mentions.kind[referent] == NAME:
                names.setdefault(entity, referent)
        return next(
            (sorted(list(found.values())[:2]) for found in (people, names) if len(found) > 1), []
        )
