"""The turns of a batch: those that a layout gives, else those that a transcript's labels open."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..layout.result import NOBODY, Layout, Range
from ..layout.transcript import find_labels
from . import lexicon
from .labels import ENTITIES
from .tokens import Tokens

_NO_SPEAKERS = lexicon.HEADINGS | lexicon.SALUTATIONS
_PERSON = ENTITIES.names.index("PERSON")
_LONGEST_TURN = 3000  # tokens
_OPENING = 60  # the tokens of a turn that show whether it is talk
_TALK = 0.2  # the share of a transcript's turns that ask something, or say "I"


class Turn(NamedTuple):
    """Ranges of tokens, with exclusive ends. A party who is not named has an empty one."""

    start: int
    end: int
    speaker: range
    hearers: tuple[range, ...]
    label: range  # the speaker's name, with the time and the colon around it
    sure: bool  # False if the label may be a heading, as in "Kindle: I love it"
    answered: bool = True
    given: bool = False  # by a layout, which leaves no doubt


def find_turns(tokens: Tokens) -> list[Turn]:
    turns: list[Turn] = []
    for doc, layout in enumerate(tokens.layouts):
        if layout and layout.turns:
            turns += _of_layout(tokens, doc, layout)
        else:
            turns += _of_labels(tokens, doc)
    return turns


def mark_turns(tokens: Tokens, turns: list[Turn]) -> None:
    """Mends the parse, which runs on from one turn into the next, and knows no label."""
    edges = [
        edge for turn in turns if turn.answered for edge in (turn.label.start, turn.label.stop)
    ]
    tokens.begin_sentences_at(np.array(edges, np.int64))
    names = {name for turn in turns if turn.sure for name in (turn.speaker, *turn.hearers) if name}
    words = np.zeros(len(tokens.index), bool)
    words[[token for name in names for token in name]] = True
    tokens.take_for_names(words & tokens.by_form(lambda form: any(map(str.isalnum, form))))
    for name in names:
        tokens.take_for_one_name(name.start, name.stop)


def spelling(tokens: Tokens, name: range) -> str:
    """What is the same in all the labels of one speaker."""
    return " ".join(tokens.words[name.start : name.stop]).strip("@.")


def is_role(name: str) -> bool:
    """Whether a label only numbers or describes its speaker: "Speaker 2", "A", "user"."""
    words = name.lower().replace("_", " ").removeprefix("the ").strip("@.").split()
    return (
        not words
        or len(words[0]) == 1 == len(words)
        or words[0].rstrip("0123456789") in lexicon.ROLES
    )


def _between(tokens: Tokens, doc: int, start: int, end: int) -> range:
    """The tokens that overlap these characters of a Doc's prose."""
    offset, limit = tokens.doc_offsets[doc : doc + 2]
    first = int(tokens.char_end[:-1].searchsorted(offset + start, side="right"))
    return range(first, max(first, int(tokens.char_start.searchsorted(min(offset + end, limit)))))


def _of_layout(tokens: Tokens, doc: int, layout: Layout) -> Iterator[Turn]:
    def within(source: Range) -> range:
        start, end = (max(edge, 0) for edge in source)
        is_empty = source == NOBODY or start == end
        return range(0) if is_empty else _between(tokens, doc, *layout.prose_range(start, end))

    for turn in layout.turns:
        if words := within((turn.start, turn.end)):
            speaker, hearers = within(turn.speaker), tuple(map(within, turn.hearers))
            label = range(words.start, words.start)
            yield Turn(words.start, words.stop, speaker, hearers, label, sure=True, given=True)


class _Labelled(NamedTuple):
    """What a label opens, up to the next."""

    label: range
    name: range
    timed: bool
    limit: int


def _labelled(tokens: Tokens, doc: int) -> list[_Labelled]:
    """A heading such as "Note:" ends a turn, and opens none."""
    start, end = tokens.doc_offsets[doc : doc + 2].tolist()
    found = find_labels(tokens.text[start:end])
    if not found:
        return []
    labels = [_between(tokens, doc, label.line, label.words) for label in found]
    limits = [*(label.start for label in labels[1:]), int(tokens.doc.searchsorted(doc + 1))]
    names = (_between(tokens, doc, label.start, label.end) for label in found)
    return [
        _Labelled(
            label,
            name if written.start < written.end else range(0),
            written.timed,
            max(limit, label.stop),
        )
        for written, label, name, limit in zip(found, labels, names, limits, strict=True)
        if not name or tokens.words[name[0]] not in _NO_SPEAKERS
    ]


def _of_labels(tokens: Tokens, doc: int) -> Iterator[Turn]:
    found = _labelled(tokens, doc)
    keys = [spelling(tokens, each.name) for each in found]
    openings = [
        set(tokens.words[e.label.stop : min(e.label.stop + _OPENING, e.limit)]) for e in found
    ]
    says_i = [not words.isdisjoint(("i", "me", "my")) for words in openings]
    talks = [says or "?" in words for says, words in zip(says_i, openings, strict=True)]
    is_talk, counts = sum(talks) >= _TALK * len(talks), Counter(keys)
    answered = {
        key
        for each, pair in zip(found, pairwise(keys), strict=False)
        if pair[0] != pair[1] and all(pair) and each.limit - each.label.stop < _LONGEST_TURN
        for key in pair
    }
    answered |= {""} if answered else set()  # a label that cannot be read
    people = {
        key
        for key, each in zip(keys, found, strict=True)
        if key and tokens.entity[each.name[-1]] == _PERSON and tokens.capitalised[each.name[-1]]
    }
    paragraph = tokens.paragraph
    has_paragraphs = any(
        paragraph[each.label.stop] < paragraph[each.limit - 1] for each in found[:-1]
    )
    for number, (key, (label, name, timed, limit)) in enumerate(zip(keys, found, strict=True)):
        is_answered = key in answered
        # The tagger often takes one of two names for a noun.
        takes_turns = bool(people and name) and counts[key] > 1 and tokens.capitalised[name[0]]
        is_party = key in people or (is_talk and (takes_turns or is_role(key)))
        sure = is_answered and (timed or is_party)
        sure = bool(key) and (sure or (timed and talks[number]))
        is_named = says_i[number] and bool(name) and tokens.capitalised[name[0]]
        may_speak = (is_answered and (is_talk or counts[key] > 1)) or is_named
        if key in lexicon.GROUP_OF and key not in lexicon.ROLES:
            name, sure = range(0), False
        if sure or (may_speak and key not in lexicon.ROLES & lexicon.GROUP_OF.keys()):
            # A label that nobody answers holds only for its paragraph, and so may the last.
            runs_on = is_answered and (has_paragraphs or number + 1 < len(found))
            last = min(label.stop + _LONGEST_TURN * runs_on, limit - 1)
            stop = int(paragraph.searchsorted(paragraph[last], side="right"))
            label = label if name or timed else range(label.start, label.start)
            yield Turn(label.stop, min(stop, limit), name, (), label, sure, sure or is_answered)
