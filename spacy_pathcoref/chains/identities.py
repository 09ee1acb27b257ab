"""Whom each mention may stand for, from the entities and the pronouns' links."""

from collections.abc import Iterable

import numpy as np

from ..pronouns.discourse import Discourse
from ..pronouns.links import Link
from ..speech.identities import Identities
from ..speech.model import Parties
from ..syntax.mentions import PRONOUN

_CANDIDATES = 3


def find_identities(discourse: Discourse, links: Iterable[Link], narrators: Parties) -> Identities:
    """`narrators` is by Doc. An unresolved pronoun is an entity of its own."""
    mentions, entity = discourse.mentions, discourse.entities.of_mention
    rows = []
    for link in links:
        # A row holds a referent, whose entity is looked up below. A split plural has none.
        if link.entity >= 0 and link.referent < 0:
            rows.append((link.pronoun, link.entity, link.confidence))
        elif link.kind == "unresolved":
            rows.append((link.pronoun, link.pronoun, link.confidence))
        rows += [
            (link.pronoun, c.referent, c.probability)
            for c in link.candidates[:_CANDIDATES]
            if c.referent >= 0
        ]
    pronoun, referent, share = np.array(rows).reshape(-1, 3).T
    nouns, narrating = np.flatnonzero(mentions.kind != PRONOUN), discourse.speech.narrating()
    mention = np.concatenate([nouns, narrating, pronoun.astype(np.int64)])
    stands_for = np.concatenate(
        [
            entity[nouns],
            narrators.entity[mentions.doc[narrating]],
            entity[referent.astype(np.int64)],
        ]
    )
    order = np.argsort(mention, kind="stable")
    shares = np.concatenate([np.ones(len(nouns) + len(narrating)), share])
    return Identities(mention[order], stands_for[order], shares[order])


def find_narrators(discourse: Discourse) -> Parties:
    """By Doc: the narrator's entity, which is the first "I" if the text gives no name."""
    mentions, reading, listed = discourse.mentions, discourse.reading, discourse.entities.listed
    n_docs = len(discourse.tokens.docs)
    narrators = Parties(np.full(n_docs, -1), np.ones(n_docs))
    if not len(discourse.speech.narrating()):
        return narrators
    first, named = reading.speech_model.narrators(discourse.speech, reading.threshold)
    docs, is_named = mentions.doc[first], (named.entity >= 0) & (reading.cast.narrator < 0)
    narrators.entity[docs] = np.where(is_named, named.entity, first)
    narrators.confidence[docs[is_named]] = named.confidence[is_named]
    if reading.cast.narrator >= 0:
        own = np.flatnonzero((listed == reading.cast.narrator) & np.isin(mentions.doc, docs))
        narrators.entity[mentions.doc[own]] = discourse.entities.of_mention[own]
    return narrators
