"""Labels for names that cost no reading: in an encyclopaedia's biography, the surname alone means
its subject, however many relatives are named."""

import re

from spacy.lang.en.stop_words import STOP_WORDS

from ..syntax import lexicon
from .checks import checked
from .labels import LabelledText, MentionLabel

_FEWEST_USES = 4
_LONGEST = 7000  # characters
_WORD = r"[A-Z][^\W\d_]*(?:['’-][A-Z]?[^\W\d_]{2,})?"
_NAME_WORD = rf"(?:[A-Z]\.|(?:Mrs?|Dr)\.|\"?{_WORD}\"?)"
# "Ada Mary Hale (1815 – 1852) was", and no place or firm.
_OPENING = re.compile(
    rf"((?:{_NAME_WORD} )+{_WORD})(?:,[^()\n]{{1,30}})? "
    r"\([^\n]{0,200}?(?:born|\d{4} ?[–—-] ?\w)[^\n]{0,80}?\),? (?:was|is) "
)
_PERSONAL = re.compile(r"\b(?:[Hh]e|[Ss]he)\b")
SUBJECT = "subject"


def biography(text_id: str, whole: str) -> LabelledText | None:
    """Its first paragraphs. None if the text is no plain biography."""
    if not (opening := _OPENING.match(whole)):
        return None
    text = whole if len(whole) <= _LONGEST else whole[:_LONGEST].rpartition("\n\n")[0]
    *given, surname = opening[1].split()
    if surname.lower() in lexicon.GENERATIONS or surname.isupper():
        return None
    mentions, n_alone = [], 0
    pattern = rf"(?<![\w-])((?:{_NAME_WORD} )*){re.escape(surname)}(?![\w-]|,? [JS]r\b| [A-Z])"
    for found in re.finditer(pattern, text):
        start, before = found.start(), found[1].split()
        while before and _is_ordinary(before[0], text):
            start += len(before.pop(0)) + 1
        if not before and text.endswith(("the ", "The ", " of "), 0, start):
            continue  # a thing that is named after somebody, or a title's place
        n_alone += not before
        if chain := _bearer(before, given):
            mentions.append(MentionLabel(start, found.end(), chain))
    if n_alone < _FEWEST_USES or len(_PERSONAL.findall(text)) < _FEWEST_USES:
        return None
    return checked(LabelledText(text_id, text, text_id, "biography", mentions))


def _is_ordinary(word: str, text: str) -> bool:
    """Its capital is the sentence's."""
    lower = word.lower()
    return lower not in lexicon.WRITTEN_TITLES and (lower in STOP_WORDS or f" {lower} " in text)


def _bearer(before: list[str], subjects: list[str]) -> str | None:
    """The chain of a name with these words before the surname, if they tell."""
    given, own = (
        [word.strip('"') for word in words if word.lower() not in lexicon.WRITTEN_TITLES]
        for words in (before, subjects)
    )
    if not given or not own:
        return None if before else SUBJECT
    called = {own[0], *(word.strip('"') for word in subjects if word[0] == '"')}
    known = {*own, *(f"{word[0]}." for word in own)}
    if given[0] in called and known.issuperset(given):
        return SUBJECT
    # A middle name may be the father's first, and a like initial a nickname's.
    return None if given[0] in known or given[0][0] == own[0][0] else given[0]
