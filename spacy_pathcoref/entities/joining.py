"""The rules that join names, appositions, repeats and descriptions into entities."""

from collections import deque

import numpy as np

from ..syntax import labels, lexicon
from ..syntax.hashing import combine
from ..syntax.mentions import COMMON, COORDINATION, NAME, Mentions
from ..syntax.tokens import running_count
from ..tables.gender import Headword
from .names import Name, NameBook, plain_words
from .personhood import CLEARLY_HUMAN, PLAUSIBLY_HUMAN, human_share

_REPEAT_TOKENS = 400
_DESCRIPTION_SENTENCES = 2
_RECENT_NAMES = 12
_HINT = 0.3  # what the label PERSON adds to a name's human share, and what "the" takes from it
_CLEAR_SEX = 0.85
_LEAST_AGREEMENT = 0.12  # the overlap in gender of a phrase and its apposition


def join_mentions(
    mentions: Mentions, phrases: dict[int, Headword], gender: np.ndarray
) -> np.ndarray:
    """By mention: the first mention of its entity. `phrases` has those of the names."""
    parent = list(range(len(mentions)))

    def root(mention: int) -> int:
        while parent[mention] != mention:
            parent[mention] = mention = parent[parent[mention]]
        return mention

    names = _names(mentions, phrases, gender)
    name_links = _name_links(mentions, names)
    repeats = _repeats(mentions)
    appositions = _appositions(mentions, gender)
    for pair in name_links:
        first, second = sorted(map(root, pair))
        parent[second] = first
    named = {root(mention) for mention in names}
    joined = {later for _, later in repeats} | {m for pair in appositions for m in pair}
    descriptions = _descriptions(mentions, names, phrases, [root(m) for m in names], joined)
    for pair in appositions + repeats + descriptions:
        first, second = sorted(map(root, pair))
        # Two names are never joined through a description that both were given.
        if first != second and not (first in named and second in named):
            parent[second] = first
            if second in named:
                named.add(first)
    return np.array([root(mention) for mention in range(len(parent))], dtype=np.int64)


def _names(mentions: Mentions, phrases: dict[int, Headword], gender: np.ndarray) -> dict[int, Name]:
    tokens, head = mentions.tokens, mentions.head
    chosen = np.flatnonzero((mentions.kind == NAME) & ~tokens.entity_in("DATE TIME NORP")[head])
    human = human_share(gender[chosen])
    tagged = tokens.entity_in("PERSON")[head[chosen]]
    article = tokens.word_in(lexicon.DEFINITE)[mentions.determiner[chosen]]
    person = human + _HINT * tagged - _HINT * article > CLEARLY_HUMAN
    place = tokens.entity_in(labels.PLACE)[head[chosen]] & ~person
    by_sex = gender[chosen, : lexicon.NEUT]
    sexes = np.where(person & (by_sex.max(axis=1) > _CLEAR_SEX * human), by_sex.argmax(axis=1), -1)
    names = {}
    rows = zip(chosen.tolist(), person.tolist(), place.tolist(), sexes.tolist(), strict=True)
    for mention, is_person, is_place, sex in rows:
        phrase = phrases[mention]
        if phrase.title in lexicon.GENDERED_TITLES:
            sex = lexicon.FEM if phrase.title in lexicon.FEMALE_TITLES else lexicon.MASC
        elif not phrase.first:
            sex = -1
        names[mention] = Name(mention, plain_words(phrase), phrase.title, is_person, is_place, sex)
    return names


def _name_links(mentions: Mentions, names: dict[int, Name]) -> list[tuple[int, int]]:
    links, docs = [], mentions.doc.tolist()
    book, doc = NameBook(), 0
    for mention, name in names.items():
        if docs[mention] != doc:
            book, doc = NameBook(), docs[mention]
        links.append((book.add(name), mention))
        links += book.joined
        book.joined.clear()
    return links


def _repeats(mentions: Mentions) -> list[tuple[int, int]]:
    """ "A violent storm ... the storm": a definite repeat that brings no other modifier."""
    tokens, head = mentions.tokens, mentions.head
    chosen = np.flatnonzero(np.isin(mentions.kind, (COMMON, COORDINATION)))
    chosen = chosen[~tokens.word_in(lexicon.ONES)[head[chosen]]]
    head, determiner = head[chosen], mentions.determiner[chosen]
    grouped = mentions.kind[chosen] == COORDINATION
    last = tokens.word_hash[mentions.end[chosen] - 1]
    key = combine(mentions.doc[chosen], tokens.word_hash[head], last * grouped)
    order = np.argsort(key, kind="stable")
    earlier, later = order[:-1], order[1:]
    sums = running_count(tokens.word_hash * ~tokens.dep_in("det"), np.uint64)
    modifiers = sums[mentions.end[chosen]] - sums[mentions.start[chosen]]
    bare = modifiers == tokens.word_hash[head]
    definite = tokens.word_in(lexicon.DEFINITE)[determiner]
    # "Her brother" twice is one man only while "her" is one woman, so it must be near.
    possessed = tokens.dep_in("poss")[determiner]
    reach = np.where(possessed, _REPEAT_TOKENS // 8, _REPEAT_TOKENS)
    generic = (determiner < 0) & mentions.plural[chosen]
    alike = (modifiers[earlier] == modifiers[later]) & (definite | possessed | generic)[later]
    alike |= (bare & definite)[later]
    alike &= (key[earlier] == key[later]) & (head[later] - head[earlier] < reach[later])
    return list(zip(chosen[earlier[alike]].tolist(), chosen[later[alike]].tolist(), strict=True))


def _appositions(mentions: Mentions, gender: np.ndarray) -> list[tuple[int, int]]:
    tokens = mentions.tokens
    nominal = np.isin(mentions.kind, (NAME, COMMON))
    second = np.flatnonzero(nominal & tokens.dep_in("appos")[mentions.head])
    first = mentions.at[tokens.head[mentions.head[second]]]
    second, first = second[first >= 0], first[first >= 0]
    gap = tokens.previous[mentions.start[second]]
    agree = mentions.plural[first] == mentions.plural[second]
    agree &= np.minimum(gender[first], gender[second]).sum(axis=1) > _LEAST_AGREEMENT
    human = human_share(gender)
    for name, noun in ((first, second), (second, first)):
        # After a name, the parser takes many a stray noun for an apposition.
        stray = (human[name] > CLEARLY_HUMAN) & (human[noun] < PLAUSIBLY_HUMAN)
        stray &= mentions.kind[noun] == COMMON
        agree &= ~(stray & (mentions.kind[name] == NAME))
    near = mentions.start[second] - mentions.end[first] <= 4
    chosen = nominal[first] & agree & near & ~tokens.word_in({":", ";"})[gap]
    chosen &= tokens.paragraph[mentions.head[first]] == tokens.paragraph[mentions.head[second]]
    # In "Ann, the cook and the driver" the parser's apposition is a list.
    chosen &= (tokens.child("cc")[mentions.head[second]] < 0) | (mentions.kind[first] == NAME)
    return list(zip(first[chosen].tolist(), second[chosen].tolist(), strict=True))


def _descriptions(
    mentions: Mentions,
    names: dict[int, Name],
    phrases: dict[int, Headword],
    entities: list[int],
    joined: set[int],
) -> list[tuple[int, int]]:
    """ "The company" goes to the one recent name that it fits."""
    tokens, head = mentions.tokens, mentions.head
    plain = (mentions.kind == COMMON) & (mentions.end - mentions.start == 2) & ~mentions.plural
    plain &= tokens.word_in({"the"})[mentions.determiner] & (tokens.child("relcl acl")[head] < 0)
    wanted = set(np.flatnonzero(plain).tolist()) - joined
    entity_of = dict(zip(names, entities, strict=True))
    words, heads = tokens.words, head.tolist()
    sentences, docs = mentions.sentence.tolist(), mentions.doc.tolist()
    organisation = tokens.entity_in("ORG")[head] | (tokens.entity[head] == 0)
    predicate = tokens.child("attr")[np.where(tokens.dep_in(labels.SUBJECT), tokens.head, -1)][head]
    recent: deque[int] = deque(maxlen=_RECENT_NAMES)
    links = []
    for mention in sorted(wanted | names.keys()):
        if mention in names:
            recent.append(mention)
            continue
        noun = words[heads[mention]]
        called, fitting = {}, {}
        for other in reversed(recent):
            if (
                sentences[mention] - sentences[other] > _DESCRIPTION_SENTENCES
                or docs[other] != docs[mention]
            ):
                break
            name, phrase = names[other], phrases[other]
            if (
                sentences[other] == sentences[mention]
                and tokens.clause[heads[other]] == tokens.clause[heads[mention]]
            ):
                continue
            if noun in (phrase.title, words[predicate[other]]) or (
                noun == phrase.last and not name.person
            ):
                called[entity_of[other]] = other
            elif (noun in lexicon.PLACE_NOUNS and name.place) or (
                noun in lexicon.GENERAL_ORGANISATION_NOUNS
                and organisation[other]
                and not name.person
            ):
                fitting[entity_of[other]] = other
        if len(called or fitting) == 1:
            links.append((*(called or fitting).values(), mention))
    return links  # type: ignore[return-value]
