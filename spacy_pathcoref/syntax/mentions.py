"""The noun phrases and pronouns of a batch, with their boundaries."""

import re
from functools import cached_property

import numpy as np

from . import labels, lexicon
from .hashing import combine
from .letters import mark_signatures
from .tokens import Tokens, follow, running_count
from .turns import Turn, find_turns, is_role, mark_turns

PRONOUN, NAME, COMMON, COORDINATION, QUANTIFIER = range(5)
_LONGEST_NAME = 12
_LONGEST_PHRASE = 40
_INNER_BREAK = re.compile(r'.(["“”—]|--).')
# "4.2 Supplier" and "(b) Tenant", but neither "4.2 Million" nor "1.5 GB".
_LIST_NUMBER = re.compile(
    r"(?:(?:Section |Article |Clause |§ ?)?\d{1,3}(?:\.\d{1,3})+\.?|"
    r"\d{1,3}\.|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\))"
    r"(?:\([a-z]\))?[ \t]+(?!(?:[MB]|Tr)illion)(?=[A-Z][a-z ]|(?<=\) )\w)"
)


class Mentions:
    """Mentions in the order of their heads; a coordination comes just before its first member.

    `start` and `end` bound the referent's phrase: determiner, premodifiers, the whole name and
    any "of" phrase, without an apposition, bracket or relative clause.
    """

    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self.turns = tokens, find_turns(tokens)
        if self.turns:
            mark_turns(tokens, self.turns)
        mark_signatures(tokens)
        self._proper = _proper_words(tokens)
        is_head = _heads(tokens, self._proper, self.turns)
        start, name_end, end = _bounds(tokens, self._proper, self.turns)

        simple = np.flatnonzero(is_head)
        members = np.flatnonzero(is_head & tokens.dep_in("conj") & is_head[tokens.first_conjunct])
        group_end = np.zeros_like(end)
        joined = members[tokens.child(tokens.word_in({"and", "&"}))[tokens.head[members]] >= 0]
        group_end[tokens.first_conjunct[joined]] = end[joined]
        grouped = np.flatnonzero((group_end > end) & (group_end - start <= _LONGEST_PHRASE))

        kind = np.select(
            [tokens.group >= 0, self._proper, tokens.tag_in(labels.NOUN)],
            [PRONOUN, NAME, COMMON],
            QUANTIFIER,
        )
        heads = np.concatenate([grouped, simple])
        order = np.argsort(heads, kind="stable")
        self.head = heads[order]
        self.kind = np.concatenate([np.full(len(grouped), COORDINATION), kind[simple]])[order]
        self.start = start[self.head]
        self.end = np.concatenate([group_end[grouped], end[simple]])[order]
        self.base_end = name_end[self.head]
        self.group = np.where(self.kind == PRONOUN, tokens.group[self.head], -1)
        self.third_person = (self.group >= 0) & (self.group <= lexicon.PLUR)
        self.doc = tokens.doc[self.head]
        self.sentence = tokens.sentence[self.head]
        self.index = np.arange(len(self.head))
        # By token: the mention that it heads, and the largest one that it heads.
        self.at = np.full(len(tokens.index), -1)
        self.at[self.head] = self.index
        self.widest_at = self.at.copy()
        self.widest_at[grouped] -= 1

    def __len__(self) -> int:
        return len(self.head)

    @cached_property
    def plural(self) -> np.ndarray:
        tokens = self.tokens
        counted = tokens.word_in(lexicon.PLURAL_QUANTIFIERS) | (
            tokens.tag_in("CD") & ~tokens.word_in({"one"}) & ~tokens.entity_in("DATE TIME")
        )
        plural = (tokens.tag_in(labels.PLURAL) | counted)[self.head]
        return plural | (self.kind == COORDINATION) | (self.group == lexicon.PLUR)

    @cached_property
    def determiner(self) -> np.ndarray:
        """The token of the determiner or possessor, or -1."""
        return self.tokens.child("det poss")[self.head]

    @cached_property
    def name_start(self) -> np.ndarray:
        """Where a name starts, with its titles; the head for other mentions."""
        tokens = self.tokens
        before = tokens.previous
        hyphen = tokens.tag_in("HYPH") & self._proper[before]
        modifier = tokens.dep_in("compound nmod") | tokens.inside_entity[tokens.next]
        extends = ((self._proper & modifier) | hyphen)[before] | tokens.inside_entity
        first = follow(np.where(extends & (before >= 0), before, tokens.index))[self.head]
        first = np.maximum(first, np.maximum(self.start, self.head - _LONGEST_NAME))
        first += tokens.word_in({"the"})[first] & (first < self.head)
        return np.where(self.kind == NAME, first, self.head)

    def named_by(self, name: range) -> int:
        """The mention of a party's name, or -1."""
        return int(self.at[name.start : name.stop].max(initial=-1))

    @cached_property
    def is_label(self) -> np.ndarray:
        """Whether it opens a turn of an exchange, and so is no thing that is talked of."""
        flags = np.zeros(len(self) + 1, bool)
        own = (turn for turn in self.turns if turn.answered)
        flags[[self.named_by(name) for t in own for name in (t.speaker, *t.hearers)]] = True
        return flags[:-1]

    @cached_property
    def is_role(self) -> np.ndarray:
        """Whether it is a label such as "Speaker 2", which is nobody's name."""
        flags = self.is_label.copy()
        flags[flags] = [is_role(self.text(label)) for label in np.flatnonzero(flags).tolist()]
        return flags

    def key_phrases(self, chosen: np.ndarray) -> list[str]:
        """What the gender table calls these mentions: the whole name, or the head word."""
        tokens = self.tokens
        last = np.where(self.kind == NAME, self.base_end - 1, self.head)[chosen]
        starts = tokens.char_start[self.name_start[chosen]].tolist()
        text = tokens.text
        return [text[s:e] for s, e in zip(starts, tokens.char_end[last].tolist(), strict=True)]

    def text(self, mention: int) -> str:
        tokens = self.tokens
        return tokens.text[
            tokens.char_start[self.start[mention]] : tokens.char_end[self.end[mention] - 1]
        ]

    def members(self, coordination: int) -> list[int]:
        tokens, first = self.tokens, self.head[coordination]
        inside = np.arange(first, self.end[coordination])
        found = self.at[inside[tokens.first_conjunct[inside] == first]]
        return found[found >= 0].tolist()


def _proper_words(tokens: Tokens) -> np.ndarray:
    """Words of names, including those that the tagger took for something else."""
    named = tokens.entity_in("PERSON ORG GPE") & ~tokens.tag_in("DT IN CC POS")
    bare = tokens.child("det poss amod") < 0
    lone = tokens.dep_in(labels.ARGUMENT) & bare & tokens.tag_in("NN JJ RB FW UH VB")
    opens = tokens.starts_sentence | tokens.tag_in(labels.PUNCTUATION)[tokens.previous]
    proper = tokens.tag_in(labels.PROPER) | (tokens.capitalised & (named | (lone & ~opens)))
    proper |= tokens.familiar & (~opens | tokens.tag_in("NN NNS JJ RB UH"))
    proper &= (tokens.group < 0) & ~_glued(tokens) & ~_greets(tokens)
    return proper | _named_elsewhere(tokens, proper & ~opens, tokens.tag_in("NN NNS JJ") & ~proper)


def _greets(tokens: Tokens) -> np.ndarray:
    """The recogniser takes "Hi Nora" for one name."""
    opens = tokens.starts_sentence | (tokens.newlines_before > 0)
    return opens & tokens.word_in(lexicon.SALUTATIONS)


def _glued(tokens: Tokens) -> np.ndarray:
    """Two words that the tokenizer left as one, such as `No"--said`."""
    return tokens.matches(_INNER_BREAK)


def _named_elsewhere(tokens: Tokens, sure: np.ndarray, doubtful: np.ndarray) -> np.ndarray:
    """The doubtful words with a capital that their Doc has as a name, and never without one."""
    key = combine(tokens.doc, tokens.word_hash)
    found = doubtful & tokens.capitalised
    found[found] = np.isin(key[found], key[sure & tokens.capitalised])
    if found.any():
        found[found] = ~np.isin(key[found], key[~tokens.capitalised])
    return found


def entity_starts(tokens: Tokens) -> np.ndarray:
    return follow(np.where(tokens.inside_entity, tokens.previous, tokens.index))


def _heads(tokens: Tokens, proper: np.ndarray, turns: list[Turn]) -> np.ndarray:
    modifier = tokens.dep_in("compound nmod amod nummod quantmod det case punct")
    noun = (tokens.tag_in(labels.NOUN) | proper) & ~modifier
    # "The Obama administration said that he ...": a name may modify a common noun.
    ends_name = proper & ~proper[tokens.next] & ~tokens.inside_entity[tokens.next]
    modifying_name = ends_name & tokens.dep_in("compound nmod") & ~proper[tokens.head]
    modifying_name |= ends_name & modifier & tokens.familiar
    modifying_name &= ~tokens.tag_in("HYPH")[tokens.next]
    modifying_name &= ~(tokens.inside_entity & (tokens.head < tokens.index) & proper[tokens.head])
    quantifier = tokens.tag_in("CD DT JJ JJR JJS") & tokens.dep_in(
        "nsubj nsubjpass dobj dative pobj"
    )
    quantifier &= ~tokens.word_in(lexicon.DEMONSTRATIVES) & ~tokens.entity_in("DATE TIME")
    heads = noun | modifying_name | quantifier | (tokens.word_in(lexicon.ONES) & ~modifier)
    heads &= tokens.by_form(lambda form: form[:1].isalnum()) & ~_glued(tokens)
    # The parts of one name or hyphenated word are no mentions of their own.
    entity_start = entity_starts(tokens)
    heads &= ~(
        proper
        & proper[tokens.governor]
        & (entity_start[tokens.governor] == entity_start)
        & (tokens.governor >= 0)
    )
    hyphen = tokens.word_in({"-"}) & (tokens.char_start == tokens.char_end[tokens.previous])
    heads &= ~(hyphen[tokens.next] & (tokens.dep == tokens.dep[tokens.next]))
    # Nor are "Jr." after a comma, and the "Mrs." of "Mrs. Lund".
    comma = tokens.word_in({","})[tokens.previous]
    heads &= ~(
        tokens.word_in(lexicon.JUNIOR_AND_SENIOR) & comma & proper[tokens.previous[tokens.previous]]
    )
    heads &= ~(
        tokens.word_in({"mr.", "mrs.", "ms.", "dr."}) & heads[tokens.next] & proper[tokens.next]
    )
    heads &= ~_greets(tokens)
    for turn in turns:
        heads[turn.label.start : turn.label.stop] = False
        for name in filter(None, (turn.speaker, *turn.hearers)):
            heads[name.start if turn.sure else name[-1] : name.stop] = True
    return (heads | (tokens.group >= 0)) & ~tokens.part_of_listed_name


def _bounds(
    tokens: Tokens, proper: np.ndarray, turns: list[Turn]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By token, as if it were a head: its phrase's start, its name's end and its phrase's end."""
    index = tokens.index
    first = tokens.child(tokens.dep_in(labels.PREMODIFIER) & (index < tokens.head))
    start = np.where(first < 0, index, tokens.left_edge[first])
    named = proper & ~tokens.dep_in("conj") & ~tokens.entity_in("DATE TIME")
    start = np.where(named, np.minimum(start, entity_starts(tokens)), start)
    # The parser glues headings, speakers' labels and clauses onto a phrase.
    opens = tokens.word_in({":", ";", "--", "—"})[tokens.previous] | (tokens.newlines_before > 1)
    opens |= tokens.starts_sentence & ~tokens.inside_entity
    opens |= _glued(tokens)[tokens.previous]
    opens |= _greets(tokens)[tokens.previous]
    opens[[turn.speaker.start for turn in turns if turn.speaker]] = True
    opens[_after_list_numbers(tokens)] = True
    start = np.maximum(start, np.maximum.accumulate(np.where(opens, index, 0)))
    start = np.where(index - start > _LONGEST_PHRASE, index, np.minimum(start, index))
    start = _skip_loose_punctuation(tokens, start)
    start = np.where(tokens.group >= 0, index, start)

    after, timed = tokens.next, np.zeros(len(index), bool)
    timed[[turn.speaker.stop for turn in turns if turn.speaker]] = True  # what follows a label
    in_name = tokens.inside_entity & ~tokens.tag_in("POS , : -LRB- -RRB- `` ''")
    in_name &= ~tokens.entity_in("DATE TIME") & ~(tokens.entity_in("PERSON") & tokens.tag_in("CC"))
    numbered = tokens.dep_in("nummod") & (tokens.head == tokens.previous)
    numbered &= ~tokens.word_in(lexicon.ONES) & ~timed
    extends = (in_name[after] & (proper | tokens.inside_entity)) | numbered[after]
    last = np.minimum(follow(np.where(extends, after, index)), index + _LONGEST_NAME)
    name_end = np.where(tokens.group >= 0, index, last) + 1

    of_object = tokens.child("pobj")[
        tokens.child(tokens.word_in({"of"}) & (tokens.head == index - 1))
    ]
    of_object = np.where((of_object > index) & (of_object - index < 10), of_object, -1)
    clause_words = running_count(tokens.tag_in("WDT WP , : -LRB-"))
    of_object[clause_words[of_object + 1] > clause_words[index]] = -1
    tail = follow(np.where(of_object < 0, index, of_object))
    tail = np.where(tail - index > _LONGEST_PHRASE, index, tail)
    tail_end = np.where(tail == index, name_end, _with_spouse(tokens, proper, name_end)[tail])
    return start, name_end, np.maximum(name_end, tail_end)


def _with_spouse(tokens: Tokens, proper: np.ndarray, name_end: np.ndarray) -> np.ndarray:
    """The ends of names, where that of "Mr." in "Mr. and Mrs. Finch" is after the surname."""
    title, after = tokens.word_in(lexicon.WRITTEN_TITLES), tokens.next
    first = np.flatnonzero(title & tokens.word_in({"and", "&"})[after] & title[after[after]])
    ends = name_end.copy()
    for word in first.tolist():
        last = word + 2
        while last - word < _LONGEST_NAME and proper[after[last]] and tokens.capitalised[last + 1]:
            last += 1
        ends[word] = last + 1
    return ends


def _after_list_numbers(tokens: Tokens) -> np.ndarray:
    after_stop = tokens.tag_in(". :")[tokens.previous]
    after_heading = tokens.capitalised[tokens.previous] & (tokens.newlines_before > 0)
    opens = tokens.starts_doc | (tokens.newlines_before > 1) | after_stop | after_heading
    may_number = ~tokens.capitalised | tokens.word_in({"section", "article", "clause"})
    starts = tokens.char_start[opens & may_number].tolist()
    ends = [match.end() for start in starts if (match := _LIST_NUMBER.match(tokens.text, start))]
    return tokens.char_start.searchsorted(ends)


def _skip_loose_punctuation(tokens: Tokens, start: np.ndarray) -> np.ndarray:
    loose = tokens.tag_in(", . : -LRB- -RRB- '' `` HYPH NFP") & (tokens.next >= 0)
    return np.minimum(follow(np.where(loose, tokens.next, tokens.index))[start], tokens.index)
