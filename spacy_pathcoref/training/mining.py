"""Examples that raw text gives for nothing."""

from collections.abc import Iterator, Sequence

import numpy as np
from spacy.tokens import Doc

from ..corpora.labels import LabelledText, OneLabel
from ..syntax.hashing import combine
from ..syntax.tokens import Tokens
from .examples import Parsed
from .ones import MASKED

_FARTHEST = 45  # tokens


def masked_ones(docs: Sequence[Doc]) -> Iterator[Parsed]:
    """ "The northern route ... the southern route": a repeated noun with another modifier could
    have been "one", and then the first mention is its antecedent."""
    tokens = Tokens(docs)
    nouns = np.flatnonzero(tokens.tag_in("NN NNS") & ~tokens.dep_in("compound nmod npadvmod"))
    key = combine(tokens.doc[nouns], tokens.lemma_hash[nouns])
    order = np.argsort(key, kind="stable")
    first, second = nouns[order[:-1]], nouns[order[1:]]
    before = tokens.previous
    contrasts = tokens.tag_in("JJ JJR JJS")[before[second]] & (
        tokens.head[before[second]] == second
    )
    contrasts &= tokens.lemma_hash[before[first]] != tokens.lemma_hash[before[second]]
    contrasts &= (tokens.child("det")[second] >= 0) | tokens.tag_in("NNS")[second]
    contrasts &= ~tokens.word_in({"of"})[tokens.next[second]] & (tokens.entity[second] == 0)
    chosen = contrasts & (key[order[1:]] == key[order[:-1]]) & (second - first <= _FARTHEST)
    texts = [LabelledText("mined", "") for _ in docs]
    for pair in zip(first[chosen], second[chosen], strict=True):
        offset = tokens.doc_offsets[tokens.doc[pair[0]]]
        antecedent, anaphor = (
            (int(tokens.char_start[t] - offset), int(tokens.char_end[t] - offset)) for t in pair
        )
        texts[tokens.doc[pair[0]]].ones.append(OneLabel(*anaphor, MASKED, antecedent))
    return (Parsed(text, doc) for text, doc in zip(texts, docs, strict=True) if text.ones)
