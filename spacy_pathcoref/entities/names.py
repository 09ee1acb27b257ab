"""Joins the repeats and short forms of a name within one Doc."""

from collections import defaultdict
from dataclasses import dataclass, field

from ..syntax import lexicon
from ..tables.gender import Headword

_RECENT_BEARERS = 8
_HERO_USES = 5
_MAIDEN, _MARRIED = {"miss", "mademoiselle"}, {"mrs", "madame", "lady"}


@dataclass
class Name:
    """A mention's name, or all that is known of an entity's."""

    entity: int
    words: tuple[str, ...]  # the fullest form, without titles
    title: str
    person: bool
    place: bool
    sex: int  # lexicon.MASC or FEM where a title or first name tells; else -1
    uses: dict[tuple[str, ...], int] = field(default_factory=dict)


def plain_words(phrase: Headword) -> tuple[str, ...]:
    words = phrase.whole.split() if phrase.first else [phrase.last]
    while len(words) > 1 and words[-1] in lexicon.COMPANY_SUFFIXES:
        words.pop()
    return tuple(words)


class NameBook:
    def __init__(self) -> None:
        self.joined: list[tuple[int, int]] = []  # entities that turned out to be one
        self._exact: dict[tuple[str, tuple[str, ...]], Name] = {}
        self._bearers: dict[str, list[Name]] = defaultdict(list)  # by word, the latest last

    def add(self, name: Name) -> int:
        """The entity that the name belongs to: an earlier one, or its own."""
        words = name.words
        known = self._exact.get((name.title, words)) if len(words) > 1 else None
        if known is None:
            recent = self._bearers[words[0]][-_RECENT_BEARERS:]
            if len(words) > 1:
                recent = recent + self._bearers[words[-1]][-_RECENT_BEARERS:]
            fitting = [bearer for bearer in recent if _same(bearer, name)]
            known = max(
                reversed(fitting), key=lambda bearer: _preference(bearer, name), default=name
            )
            if len(words) > 1:
                self._exact[name.title, words] = known
                # "Ruth Okafor" shows that an earlier "Ruth" and "Miss Okafor" are one person.
                parts: dict[tuple, Name] = {
                    bearer.words: bearer for bearer in fitting if len(bearer.words) == 1
                }
                if parts.keys() == {words[:1], words[-1:]} and len(known.words) == 1:
                    self.joined.append((parts[words[:1]].entity, parts[words[-1:]].entity))
        known.uses[words] = known.uses.get(words, 0) + 1
        if len(words) > len(known.words):
            known.words = words
        if name.title in lexicon.GENDERED_TITLES and known.title not in lexicon.GENDERED_TITLES:
            known.title = name.title
        known.sex = max(known.sex, name.sex)
        known.person |= name.person and bool(name.title or len(words) > 1)
        keys = {known.words[0], known.words[-1]}
        if len(known.words) > 2 and not known.person:
            keys.add(_initials(known.words))
        for key in keys:
            bearers = self._bearers[key]
            if not bearers or bearers[-1] is not known:
                bearers[-_RECENT_BEARERS:] = [
                    b for b in bearers[-_RECENT_BEARERS:] if b is not known
                ] + [known]
        return known.entity


def _preference(bearer: Name, name: Name) -> tuple[bool, int, bool]:
    """The same title first. A bare name usually means whom it meant before, and a bare surname
    seldom someone whom the text calls "Mrs."."""
    same_title = bool(name.title) and bearer.title == name.title
    titled_woman = bearer.title in lexicon.FEMALE_TITLES and bearer.words[-1] == name.words[0]
    return same_title, bearer.uses.get(name.words, 0), bool(name.title) or not titled_woman


def _initials(words: tuple[str, ...]) -> str:
    return "".join(word[:1] for word in words if word not in ("of", "and", "for", "the", "&"))


def _same(known: Name, name: Name) -> bool:
    if min(known.sex, name.sex) >= 0 and known.sex != name.sex:
        return False
    titles = {known.title, name.title}
    if titles & _MAIDEN and titles & _MARRIED:
        return False
    # "Senator Nixon" is not "Mrs. Nixon", unless the full name says so.
    if titles & _MARRIED and titles & lexicon.NEUTRAL_TITLES and len(name.words) == 1:
        return False
    # Nor is "Mrs. Nixon" the "Nixon" of whom nothing else is known.
    if name.title in _MARRIED and known.words == name.words and not known.title and known.sex < 0:
        return False
    if known.words == name.words:
        return not (name.place and known.title) and not (known.place and name.title)
    short, full = sorted((known, name), key=lambda each: len(each.words))
    if len(short.words) == len(full.words):
        return False
    if not full.person:
        if full is name or short.title:
            return False
        if short.words == (_initials(full.words),):
            return True
        return not (short.place or full.place) and full.words[: len(short.words)] == short.words
    if len(short.words) > 1:
        ends = short.words[-1] == full.words[-1]
        return ends and (short.words[0] == full.words[0] or full.words[1:] == short.words)
    by_first_name = short.words[0] == full.words[0] and short.title not in ("mr", "mrs", "dr")
    # A first name that turns up after a bare surname usually brings in a relative, unless the
    # text has long gone by that surname alone.
    hero = short.uses.get(short.words, 0) >= _HERO_USES and full.sex != lexicon.FEM
    by_surname = short.words[0] == full.words[-1] and (short is name or bool(short.title) or hero)
    return by_first_name or by_surname
