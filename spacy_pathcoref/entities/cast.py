"""The people whom a user lists, with the mentions that stand for each."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Final, NamedTuple
from unicodedata import normalize

import numpy as np

from ..errors import PathcorefError
from ..syntax import lexicon
from ..syntax.mentions import COMMON, Mentions
from ..syntax.tokens import Tokens
from .forms import Forms, Spelling

NARRATOR = "I"  # as an alias
_EXAMPLE = '{"name": "Philip Orr", "aliases": ["Pip"], "gender": "masc"}'
_UNICODE_FORMS: Final = ("NFC", "NFD")
COLUMNS = ("name", "aliases", "gender", "mentions", "quotations")  # `cast` adds the counts


class Member(NamedTuple):
    name: str
    aliases: tuple[str, ...]
    gender: int  # a place in `lexicon.GENDERS`, or -1

    @staticmethod
    def read(given: Any, place: str) -> "Member":
        def refuse(cause: str) -> PathcorefError:
            return PathcorefError(f"{place} {cause}. Write each as {_EXAMPLE}.")

        if not isinstance(given, Mapping):
            raise refuse(f"is {given!r:.60}")
        if unknown := [key for key in given if key not in COLUMNS]:
            raise refuse(f"has the unknown key {unknown[0]!r}")
        name, aliases, gender = given.get("name"), given.get("aliases") or [], given.get("gender")
        if not isinstance(name, str) or not name.strip():
            raise refuse("has no name")
        if not isinstance(aliases, list | tuple) or not all(isinstance(a, str) for a in aliases):
            raise refuse(f"has the aliases {aliases!r:.60}, which are no list of strings")
        gender = None if gender == lexicon.UNKNOWN_GENDER else gender
        if gender and gender not in lexicon.GENDERS:
            raise PathcorefError(
                f"{place} has the gender {gender!r}. Use one of {', '.join(lexicon.GENDERS)}."
            )
        kept = tuple(alias.strip() for alias in aliases if alias.strip())
        # spaCy doubles a $ when it saves a config, and does not halve it again.
        name = re.sub(r"\$+", "$", name)
        return Member(" ".join(name.split()), kept, lexicon.GENDERS.index(gender) if gender else -1)

    def to_json(self) -> dict[str, Any]:
        gender = lexicon.GENDERS[self.gender] if self.gender >= 0 else None
        return {"name": self.name, "aliases": list(self.aliases), "gender": gender}


class Cast:
    """Case, stops and a leading "the" do not count in an alias."""

    def __init__(self, members: Sequence[Member] = ()) -> None:
        self.members = list(members)
        self._by_spelling: dict[Spelling, int] = {}
        names = [member.name for member in members]
        for number, member in enumerate(members):
            if member.name in names[:number]:
                raise PathcorefError(f"The cast lists {member.name!r} twice. Make the two one.")
            for alias in (member.name, *member.aliases):
                if (other := self._by_spelling.setdefault(Spelling.of(alias), number)) != number:
                    raise PathcorefError(
                        f"The cast gives {alias!r} to both {members[other].name!r} and "
                        f"{member.name!r}. Keep it for one of them, or for neither."
                    )
        self.narrator = self._by_spelling.pop(Spelling.of(NARRATOR), -1)
        aliases = [alias for member in members for alias in (member.name, *member.aliases)]
        proper = [alias.split() for alias in aliases if alias.split()[-1][0].isupper()]
        self._name_words = {words[-1].lower() for words in proper} - lexicon.GROUP_OF.keys()
        longer = sorted((words for words in proper if words[1:] and words[0][0].isupper()), key=len)
        forms = (
            r"\s+".join(re.escape(normalize(form, word)) for word in words)
            for words in reversed(longer)
            for form in _UNICODE_FORMS
        )
        self._longer_names = re.compile(rf"(?<!\w)(?:{'|'.join(forms) or '(?!)'})(?!\w)")
        # "Rose" does not list "the rose".
        self._descriptions = {
            Spelling.of(alias)
            for alias in aliases
            if alias.split()[-1].islower() or alias.lower().startswith("the ")
        }

    @staticmethod
    def read(given: Sequence[Any] | None) -> "Cast":
        if given is not None and not isinstance(given, list | tuple):
            raise PathcorefError(f"cast is {given!r:.60}. Give a list, such as [{_EXAMPLE}].")
        numbered = enumerate(given or (), 1)
        return Cast([Member.read(each, f"Member {n} of the cast") for n, each in numbered])

    def mark_names(self, tokens: Tokens) -> None:
        """A listed name is a name, whatever the tagger took it for. "Will you" is none."""
        if not self.members:
            return
        verb = tokens.starts_sentence | tokens.tag_in("``")[tokens.previous]
        verb &= tokens.tag_in("MD VB") & tokens.tag_in("PRP PRP$ DT")[tokens.next]
        tokens.take_for_names(tokens.word_in(self._name_words) & tokens.capitalised & ~verb)
        for found in self._longer_names.finditer(tokens.text):
            first, end = tokens.char_start.searchsorted(found.span()).tolist()
            goes_on = tokens.inside_entity[end] and tokens.capitalised[end]  # "Simon Lund Street"
            if end - first > 1 and tokens.doc[first] == tokens.doc[end - 1] and not goes_on:
                tokens.take_for_one_name(first, end)

    def match(self, mentions: Mentions, forms: Forms) -> np.ndarray:
        """By mention: the number of the member, or -1."""
        listed = np.full(len(mentions), -1)
        if not self._by_spelling:
            return listed
        last_words = {spelling.words[-1] for spelling in self._descriptions}
        nouns = (mentions.kind == COMMON) & mentions.tokens.word_in(last_words)[mentions.end - 1]
        for mention in np.flatnonzero(nouns).tolist():
            if (spelling := Spelling.of(mentions.text(mention))) in self._descriptions:
                listed[mention] = self._by_spelling.get(spelling, -1)
        by_form = np.array([self._member(spelling) for spelling in forms.spellings], np.int64)
        listed[forms.names] = by_form[forms.of_name]
        return listed

    def _member(self, spelling: Spelling) -> int:
        """ "Dr. Philip Orr" is Philip Orr, but "Mrs. Philip Orr" and "Dr. Orr" may not be."""
        if spelling in self._by_spelling:
            return self._by_spelling[spelling]
        is_full = len(spelling.words) > 1 and spelling.title not in lexicon.MARRIED_TITLES
        return self._by_spelling.get(Spelling("", spelling.words), -1) if is_full else -1


def groups_of(mentions: Mentions, listed: np.ndarray) -> list[list[int]]:
    """Each member's mentions in each Doc."""
    groups = defaultdict(list)
    for mention in np.flatnonzero(listed >= 0).tolist():
        groups[mentions.doc[mention], listed[mention]].append(mention)
    return list(groups.values())
