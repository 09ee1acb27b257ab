"""Mends the parse of a list's entry that is a name or a title, such as "Of Mice and Men"."""

from spacy.tokens import Doc, Span

from ..syntax import lexicon

_LONGEST = 9  # tokens
_SMALL_WORDS = lexicon.PHRASE_BREAKS | lexicon.PHRASE_OPENERS | lexicon.INSIDE_NAMES | {"and"}


def mend_entry(entry: Doc) -> None:
    """An entry of one word stays as it is, since its capital shows nothing."""
    words = [token for token in entry if not token.is_space]
    while words and words[-1].is_punct:
        words.pop()
    words = words[1:] if words and words[0].lower_ == "the" else words
    small = [word for word in words if word.is_lower or word.is_punct]
    if not 1 < len(words) <= _LONGEST or words[-1] in small or words[0] in small:
        return
    if any(word.lower_ not in _SMALL_WORDS for word in small):
        return
    head = words[-1]
    head.head = head
    for word in (token for token in entry if token != head):
        word.head = head
        word.dep_ = "compound" if word in words else "det" if word.i < head.i else "punct"
    for word in words:
        word.tag_, word.pos_ = ("HYPH", "PUNCT") if word.is_punct else ("NNP", "PROPN")
    head.dep_ = "ROOT"
    label = head.ent_type_ if head.ent_type_ == words[0].ent_type_ != "" else "PRODUCT"
    entry.set_ents([Span(entry, words[0].i, head.i + 1, label)])
