"""A batch of parsed Docs, read once into arrays."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import cached_property, partial

import numpy as np
from spacy.attrs import DEP, ENT_IOB, ENT_TYPE, HEAD, LEMMA, ORTH, SENT_START, SPACY, TAG
from spacy.tokens import Doc

from ..layout.prose import prose_doc
from ..layout.stored import layout_of
from . import labels, lexicon
from .hashing import combine, find, hash_words
from .labels import DEPS, ENTITIES, TAGS
from .plain_text import count_newlines, straighten

_COLUMNS = [ORTH, LEMMA, TAG, DEP, HEAD, ENT_TYPE, ENT_IOB, SENT_START, SPACY]
_INSIDE_ENTITY = 1
_LONGEST_PHRASE = 8
_ENDS_A_NAME = re.compile(r'["“”;?—]|--')
_SPACES = np.array(["", " "], dtype=object)


def follow(pointers: np.ndarray) -> np.ndarray:
    """Where each pointer ends up if it is followed to one that points at itself."""
    for _ in range(len(pointers).bit_length()):
        jumped = pointers[pointers]
        if np.array_equal(jumped, pointers):
            break
        pointers = jumped
    return pointers


def running_count(flags: np.ndarray, dtype: type = np.int64) -> np.ndarray:
    """How many flags are set before each position, and one past the last."""
    counts: np.ndarray = np.zeros(len(flags) + 1, dtype)
    np.cumsum(flags, out=counts[1:])
    return counts


def expand_ranges(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every number of every range, as (which range, number)."""
    sizes = np.maximum(ends - starts, 0)
    owner = np.repeat(np.arange(len(starts)), sizes)
    return owner, np.arange(len(owner)) + (starts - running_count(sizes)[:-1])[owner]


def _heads_among(kept: np.ndarray, dropped: np.ndarray, relative: np.ndarray) -> np.ndarray:
    index = np.arange(len(relative))
    head = follow(np.where(dropped, index + relative, index))[index + relative][kept]
    return np.where((head == kept) | dropped[head], -1, running_count(~dropped)[head])


class _Numbered:
    """Each token's string as a number, so that a short list is quick to look for."""

    def __init__(self, strings: list[str], of_token: np.ndarray) -> None:
        self._numbers = dict(zip(strings, range(len(strings)), strict=True))
        self._size = len(strings)
        self._of_token = np.fromiter(map(self._numbers.get, strings), np.int64)[of_token]

    def among(self, strings: Collection[str]) -> np.ndarray:
        listed = np.zeros(self._size + 1, bool)
        listed[[self._numbers.get(string, -1) for string in strings]] = True
        return listed[self._of_token]


class Tokens:
    """The tokens of several Docs, end to end, without those that are white space.

    Each array has one more row, a blank token, so that the index -1 means "none" and needs no
    test. A root's head is -1. Of a Doc with a layout there is only the prose, and character
    offsets count in that: `at` and `records.storage` lead from and to the source's.
    """

    def __init__(self, docs: Sequence[Doc]) -> None:
        self.docs = docs
        self.layouts = list(map(layout_of, docs))
        docs = list(map(prose_doc, docs, self.layouts))
        blank = np.zeros((1, len(_COLUMNS)), dtype=np.uint64)
        columns = np.concatenate([*(doc.to_array(_COLUMNS) for doc in docs), blank]).T
        sizes = np.array([*map(len, docs), 1])
        self.doc = np.repeat(np.arange(len(sizes)), sizes)
        self._forms, self._form = self._read_strings(columns[0])
        lemmas, self._lemma = self._read_strings(columns[1])
        self._lemmas = [lemma.lower() for lemma in lemmas]
        self._lower_forms = [straighten(form.lower()) for form in self._forms]

        self._pieces = (self._form, columns[-1].astype(np.int64))
        length = self.by_form(len, int)
        offsets = running_count(length + self._pieces[1])
        self.doc_offsets = offsets[running_count(sizes)]
        is_space = self.by_form(lambda form: form.isspace() or form == "\ufeff")
        kept = np.flatnonzero(~is_space)
        newlines = np.zeros(len(is_space), dtype=np.int64)
        newlines[is_space] = [count_newlines(self._forms[f]) for f in self._form[is_space]]
        self.newlines_before = np.diff(np.cumsum(newlines)[kept], prepend=0)
        self.char_start = offsets[kept]
        self.char_end = self.char_start + length[kept]
        self.doc, self._form, self._lemma = self.doc[kept], self._form[kept], self._lemma[kept]
        self._word_numbers = _Numbered(self._lower_forms, self._form)
        self._lemma_numbers = _Numbered(self._lemmas, self._lemma)

        _, _, tag, dep, _, entity, iob, _, _ = columns[:, kept]
        self.index = np.arange(len(kept))
        self.tag, self.dep = TAGS.encode(tag), DEPS.encode(dep)
        self.entity, self.entity_id = ENTITIES.encode(entity), entity
        self.head = _heads_among(kept, is_space, columns[4].astype(np.int64))
        self.starts_doc = np.diff(self.doc, prepend=-1) > 0
        sentence = np.cumsum(columns[7] == 1)[kept]
        self.starts_sentence = (np.diff(sentence, prepend=-1) > 0) | self.starts_doc
        self.sentence = np.cumsum(self.starts_sentence) - 1
        # The recogniser sometimes takes a heading with its text, or "Byron wrote Lara", for a name.
        verb = self.tag_in("VBD VBZ VBP MD") & ~self.capitalised
        # In dialogue it runs on over the end of the quotation.
        stop = verb | self.matches(_ENDS_A_NAME)
        broken = (self.newlines_before > 1) | self.starts_doc | stop | stop[self.previous]
        self.inside_entity = (iob == _INSIDE_ENTITY) & ~broken
        self.part_of_listed_name = np.zeros_like(broken)  # all but its head
        self.word_hash = hash_words(self._lower_forms)[self._form]
        self._part_familiar_names()
        self.lemma_hash = hash_words(self._lemmas)[self._lemma]

    def _part_familiar_names(self) -> None:
        """In a Doc that knows Sam or Dora as a person, "Sam to Dora" is not one name."""
        alone = self.entity_in("PERSON") & ~self.inside_entity & ~self.inside_entity[self.next]
        key = combine(self.doc, self.word_hash)
        known, counts = np.unique(key[alone & self.capitalised], return_counts=True)
        # By token: a word that its Doc has several times as a person's whole name.
        self.familiar = self.capitalised.copy()
        self.familiar[self.capitalised] = find(known[counts > 1], key[self.capitalised]) >= 0
        gap = self.inside_entity & ~self.capitalised & ~self.word_in(lexicon.INSIDE_NAMES)
        gap &= self.familiar[self.previous] | self.familiar[self.next]
        self.inside_entity &= ~(gap | gap[self.previous])
        self.entity, self.entity_id = self.entity * ~gap, self.entity_id * ~gap

    def at(self, doc: int, char: np.ndarray | int) -> np.ndarray:
        """The token at or before a character of one of the Docs."""
        if (layout := self.layouts[doc]) is not None:
            char = np.vectorize(layout.in_prose, otypes=[np.int64])(char)
        return self.char_start.searchsorted(self.doc_offsets[doc] + char, side="right") - 1

    def forget_entities(self, docs: np.ndarray) -> None:
        """Read the flagged Docs as if no entity recogniser had run."""
        kept = ~np.append(docs, False)[self.doc]
        self.entity, self.entity_id = self.entity * kept, self.entity_id * kept
        self.inside_entity &= kept

    def forget_paragraphs(self, docs: np.ndarray) -> None:
        """Read the flagged Docs as if each stood on one line."""
        self.newlines_before = self.newlines_before * ~np.append(docs, False)[self.doc]

    def begin_sentences_at(self, starts: np.ndarray) -> None:
        """No arc and no name crosses into one of these tokens."""
        opens = np.zeros(len(self.index), bool)
        opens[starts] = True
        stretch = np.cumsum(opens)
        cut = (self.head >= 0) & (stretch[self.head] != stretch)
        # In "the box Ann:" the box has lost its place, and its article, to the name.
        last = np.append(opens[1:], False) & cut & self.dep_in("compound nmod")
        for noun in np.flatnonzero(last).tolist():
            name = self.head[noun]
            before = np.arange(max(noun - _LONGEST_PHRASE, 0), noun)
            self.head[before[self.head[before] == name]] = noun
            self.head[noun], self.dep[noun] = self.head[name], self.dep[name]
        cut = (self.head >= 0) & (stretch[self.head] != stretch)
        self.head[cut], self.dep[cut] = -1, DEPS.names.index("ROOT")
        self.inside_entity &= ~opens
        self.starts_sentence |= opens
        self.sentence = np.cumsum(self.starts_sentence) - 1

    def take_for_names(self, words: np.ndarray) -> None:
        """Read the flagged words as proper nouns."""
        self.tag = np.where(words & ~self.tag_in(labels.PROPER), TAGS.names.index("NNP"), self.tag)

    def take_for_one_name(self, first: int, end: int) -> None:
        """Read these tokens as a person's name, however they were parsed."""
        own = self.index[first:end]
        outside = (self.head[own] < first) | (self.head[own] >= end)
        top = own[(outside * (1 + ~DEPS.among("compound nmod punct")[self.dep[own]])).argmax()]
        others = own[own != top]
        # Only a word that hangs inside the name can be moved without making a cycle.
        inner = others[~outside[own != top]]
        self.head[inner], self.dep[others] = top, DEPS.names.index("compound")
        self.tag[own[self.capitalised[own]]] = TAGS.names.index("NNP")
        self.entity[own], self.part_of_listed_name[others] = ENTITIES.names.index("PERSON"), True
        self.inside_entity[first : end + 1] = [False, *[True] * (end - first - 1), False]

    def _read_strings(self, string_ids: np.ndarray) -> tuple[list[str], np.ndarray]:
        distinct, first, which = np.unique(string_ids, return_index=True, return_inverse=True)
        # Docs of one batch may come from different vocabularies.
        stores = [doc.vocab.strings for doc in self.docs] + [{0: ""}]
        pairs = zip(self.doc[first].tolist(), distinct.tolist(), strict=True)
        return [stores[doc][string_id] for doc, string_id in pairs], which

    def by_form(self, function: Callable[[str], object], dtype: type = bool) -> np.ndarray:
        """The function of each token's text, computed once for each distinct text."""
        return np.fromiter(map(function, self._forms), dtype, len(self._forms))[self._form]

    def word_in(self, words: Collection[str]) -> np.ndarray:
        return self._word_numbers.among(words)

    def lemma_in(self, lemmas: Collection[str]) -> np.ndarray:
        return self._lemma_numbers.among(lemmas)

    def matches(self, pattern: re.Pattern[str]) -> np.ndarray:
        """For a pattern that no word of letters alone has, which saves searching those."""
        found = np.zeros(len(self._forms), bool)
        found[[n for n in self._odd_forms if pattern.search(self._forms[n])]] = True
        return found[self._form]

    @cached_property
    def _odd_forms(self) -> list[int]:
        return [number for number, form in enumerate(self._forms) if not form.isalpha()]

    def tag_in(self, names: str) -> np.ndarray:
        return TAGS.among(names)[self.tag]

    def dep_in(self, names: str) -> np.ndarray:
        return DEPS.among(names)[self.dep]

    def entity_in(self, names: str) -> np.ndarray:
        return ENTITIES.among(names)[self.entity]

    @cached_property
    def words(self) -> list[str]:
        """In lower case, with straight quotes."""
        return np.array(self._lower_forms, dtype=object)[self._form].tolist()

    @cached_property
    def lemmas(self) -> list[str]:
        return np.array(self._lemmas, dtype=object)[self._lemma].tolist()

    @cached_property
    def text(self) -> str:
        """The Docs' prose end to end; `char_start` and `char_end` point into it."""
        form, space_after = self._pieces
        pieces = np.empty((len(form), 2), dtype=object)
        pieces[:, 0] = np.array(self._forms, dtype=object)[form]
        pieces[:, 1] = _SPACES[space_after]
        return "".join(pieces.ravel().tolist())

    @cached_property
    def capitalised(self) -> np.ndarray:
        return self.by_form(lambda form: form[:1].isupper())

    @cached_property
    def paragraph(self) -> np.ndarray:
        return np.cumsum(self.starts_doc | (self.newlines_before > 1))

    @cached_property
    def previous(self) -> np.ndarray:
        return np.where(self.starts_doc, -1, self.index - 1)

    @cached_property
    def next(self) -> np.ndarray:
        return np.where(np.append(self.starts_doc[1:], True), -1, self.index + 1)

    @cached_property
    def sentence_starts(self) -> np.ndarray:
        """By sentence, and one past the last."""
        return np.append(np.flatnonzero(self.starts_sentence), len(self.index))

    @cached_property
    def group(self) -> np.ndarray:
        """The pronoun group, or -1."""
        groups = np.array([lexicon.GROUP_OF.get(form, -1) for form in self._lower_forms])
        group = groups[self._form]
        # "IT", "US", "Henry I" and "a gold mine" are no pronouns; "It" is one in any case.
        lookalike = (group >= lexicon.SPEAKER) | self.by_form(lambda form: form == "IT")
        before = self.previous
        regnal = self.word_in({"i"}) & (self.newlines_before == 0) & ~self.starts_sentence
        regnal &= (self.tag_in("NNP") & self.entity_in("PERSON EVENT"))[before]
        regnal &= self.inside_entity | self.starts_sentence[before]
        regnal &= ~self.word_in({"am", "'m", "'ve", "'ll", "'d", "have", "do", "said"})[self.next]
        return np.where((lookalike & ~self.tag_in("PRP PRP$")) | regnal, -1, group)

    @cached_property
    def reflexive(self) -> np.ndarray:
        return self.word_in(lexicon.REFLEXIVES)

    def child(self, chosen: np.ndarray | str, *, last: bool = False) -> np.ndarray:
        """Each token's first or last child among the chosen tokens or dependency labels."""
        mask = self.dep_in(chosen) if isinstance(chosen, str) else chosen
        children = np.flatnonzero(mask & (self.head >= 0))[:: 1 if last else -1]
        found = np.full(len(self.index), -1)
        found[self.head[children]] = children
        return found

    def nearest_ancestor(self, chosen: np.ndarray) -> np.ndarray:
        """The nearest chosen token above each token, else the root; -1 for a root."""
        return follow(np.where(chosen | (self.head < 0), self.index, self.head))[self.head]

    @cached_property
    def left_edge(self) -> np.ndarray:
        leftmost = self.child(self.index < self.head)
        return follow(np.where(leftmost < 0, self.index, leftmost))

    @cached_property
    def right_edge(self) -> np.ndarray:
        rightmost = self.child(self.index > self.head, last=True)
        return follow(np.where(rightmost < 0, self.index, rightmost))

    @cached_property
    def first_conjunct(self) -> np.ndarray:
        return follow(np.where(self.dep_in("conj") & (self.head >= 0), self.head, self.index))

    @cached_property
    def clause(self) -> np.ndarray:
        """The verb that governs each token."""
        full_verb = self.tag_in(labels.VERB) & ~self.dep_in(labels.AUXILIARY)
        return np.where(self.head < 0, -1, self.nearest_ancestor(full_verb))

    @cached_property
    def subject(self) -> np.ndarray:
        """Each verb's subject, also where it is shared, controlled or a relative pronoun's noun."""
        subject = self.child(labels.SUBJECT)
        # The parser sometimes hangs a subject on the auxiliary.
        subject = np.where(subject < 0, subject[self.child(labels.AUXILIARY)], subject)
        modifies_noun = self.dep_in("relcl acl")
        relative = self.tag_in("WP WDT")[subject] | (subject < 0)
        subject = np.where(modifies_noun & relative, self.head, subject)
        controller = np.where(self.dep_in("xcomp"), self.child("dobj")[self.head], -1)
        subject = np.where(subject < 0, controller, subject)
        inherits = (subject < 0) & self.dep_in("conj xcomp advcl pcomp") & (self.clause >= 0)
        return subject[follow(np.where(inherits, self.clause, self.index))]

    @cached_property
    def preposition(self) -> np.ndarray:
        """The preposition whose object each token is, or is coordinated with."""
        first = self.first_conjunct
        return np.where(self.dep_in("pobj")[first], self.head[first], -1)

    @cached_property
    def governor(self) -> np.ndarray:
        """The head, looking past coordination and a preposition."""
        head = self.head[self.first_conjunct]
        return np.where(self.preposition >= 0, self.head[head], head)

    def _nodes(
        self, lemmas: np.ndarray, convert: Callable[[Sequence[str]], np.ndarray]
    ) -> np.ndarray:
        category = convert([name or "NAME" for name in ENTITIES.names])[self.entity]
        node = np.where(self.tag_in(labels.PROPER), category, lemmas)
        return np.where(self.group >= 0, convert(lexicon.GROUP_NAMES)[self.group], node)

    @cached_property
    def node_texts(self) -> np.ndarray:
        """What paths and relations call a token: its lemma, pronoun group or entity category."""
        as_array = partial(np.array, dtype=object)
        return self._nodes(as_array(self._lemmas)[self._lemma], as_array)

    @cached_property
    def node_hash(self) -> np.ndarray:
        return self._nodes(self.lemma_hash, hash_words)
