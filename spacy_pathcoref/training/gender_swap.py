"""Copies of labelled texts with "he" and "she" exchanged, so that occupations stop deciding."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from spacy.attrs import DEP, ENT_IOB, ENT_TYPE, HEAD, POS, TAG
from spacy.tokens import Doc, Token

from ..corpora.labels import LabelledText
from ..syntax import lexicon
from .examples import Parsed

_GENDERED = lexicon.MALE_NOUNS | lexicon.FEMALE_NOUNS
_SWAPS = {"he": "she", "him": "her", "she": "he", "himself": "herself", "herself": "himself"}
_SWAPS |= {"hers": "his"}
_KEPT = [TAG, POS, DEP, HEAD, ENT_TYPE, ENT_IOB]


def swapped(example: Parsed) -> Parsed | None:
    """None unless "he" and "she" stand only for nouns that do not tell their gender.

    The parse is kept, so the copy differs from the text in nothing but the pronouns.
    """
    doc, labels = example.doc, example.labels
    personal = [token for token in doc if token.lower_ in (*_SWAPS, "his", "her")]
    chain_at = {pronoun.start: pronoun.chain for pronoun in labels.pronouns}
    chains = {chain_at.get(token.idx) for token in personal}
    if not personal or None in chains or labels.choices or labels.ones:
        return None
    for mention in labels.mentions:
        if mention.noun and mention.chain in chains:
            span = doc.char_span(mention.start, mention.end, alignment_mode="expand")
            if span is None or not span[-1].is_lower or span[-1].tag_ != "NN":
                return None
    # Any other person whose gender is told would change what the pronoun can stand for.
    if any(t.lemma_.lower() in _GENDERED or t.ent_type_ == "PERSON" for t in doc):
        return None

    words, lemmas = [token.text for token in doc], [token.lemma_ for token in doc]
    for token in personal:
        lemmas[token.i] = word = _opposite(token)
        words[token.i] = word.capitalize() if token.is_title else word
    copy = Doc(doc.vocab, words=words, spaces=[bool(t.whitespace_) for t in doc], lemmas=lemmas)
    copy.from_array(_KEPT, doc.to_array(_KEPT))  # type: ignore[arg-type]
    return example._replace(labels=_moved(labels, doc, copy), doc=copy)


def with_swaps(examples: Iterable[Parsed]) -> Iterator[Parsed]:
    """Each text, and after it its copy if it can have one."""
    for example in examples:
        yield example
        if (copy := swapped(example)) is not None:
            yield copy


def _opposite(token: Token) -> str:
    possessive = token.dep_ == "poss"
    if token.lower_ == "her":
        return "his" if possessive else "him"
    if token.lower_ == "his":
        return "her" if possessive else "hers"
    return _SWAPS[token.lower_]


def _moved(labels: LabelledText, doc: Doc, copy: Doc) -> LabelledText:
    old_ends, new_ends = (np.array([0, *(t.idx + len(t) for t in each)]) for each in (doc, copy))

    def at(offset: int) -> int:
        return offset + int((new_ends - old_ends)[old_ends.searchsorted(offset, "right") - 1])

    mentions = [
        replace(
            m, start=at(m.start), end=at(m.end), heads=tuple((at(s), at(e)) for s, e in m.heads)
        )
        for m in labels.mentions
    ]
    pronouns = [replace(p, start=at(p.start), end=at(p.end)) for p in labels.pronouns]
    return replace(labels, text=copy.text, mentions=mentions, pronouns=pronouns)
