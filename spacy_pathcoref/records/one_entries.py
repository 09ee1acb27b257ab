"""From the decisions on "one" to the entries stored on each Doc, and back."""

from collections.abc import Sequence

import numpy as np

from ..ones.features import Fit
from ..ones.occurrences import USES, Occurrences, OneDecision
from ..syntax.mentions import Mentions
from ..syntax.tokens import Tokens
from ..tables.association import Association
from .storage import Entry, stored_part

PARTS = ("one",)


def _stored(tokens: Tokens, part: str, at: np.ndarray) -> list[Entry | None]:
    offsets = (tokens.char_start[at] - tokens.doc_offsets[tokens.doc[at]]).tolist()
    docs = tokens.doc[at].tolist()
    return [
        stored_part(tokens.docs[doc], offset, part)
        for doc, offset in zip(docs, offsets, strict=True)
    ]


def stored_uses(occurrences: Occurrences) -> np.ndarray | None:
    """The classifier's probabilities, or None if it has not seen every "one"."""
    rows = [
        dict(entry["uses"]) if entry else None
        for entry in _stored(occurrences.tokens, "one", occurrences.ones)
    ]
    if None in rows:
        return None
    return np.array([[row.get(use, 0.0) for use in USES] for row in rows if row is not None])


def read_referents(occurrences: Occurrences) -> None:
    """Fill in what `pronoun_resolver` found, if it ran."""
    tokens, mentions = occurrences.tokens, occurrences.mentions
    pronouns = np.flatnonzero(mentions.third_person)
    heads = mentions.head[pronouns]
    starts, ends = (
        tokens.char_start[mentions.start].tolist(),
        tokens.char_end[mentions.end - 1].tolist(),
    )
    by_place = dict(zip(zip(starts, ends, strict=True), range(len(starts)), strict=True))
    for pronoun, entry in zip(pronouns.tolist(), _stored(tokens, "pronoun", heads), strict=True):
        if entry and entry["referent"]:
            start = starts[pronoun] + entry["referent"][0]
            referent = by_place.get((start, start + len(entry["referent"][1])), -1)
            occurrences.referents[pronoun] = (
                referent if mentions.doc[referent] == mentions.doc[pronoun] else -1
            )


def _pointer(tokens: Tokens, origin: int, first: int, last: int) -> list[object]:
    start = int(tokens.char_start[first])
    return [start - int(tokens.char_start[origin]), tokens.text[start : tokens.char_end[last]]]


def _phrase(mentions: Mentions, origin: int, mention: int) -> list[object]:
    return _pointer(mentions.tokens, origin, mentions.start[mention], mentions.end[mention] - 1)


def antecedent_fields(mentions: Mentions, one: int, antecedent: int) -> Entry:
    """The pointers from the token `one` to the mention that gives its sense."""
    head = mentions.head[antecedent]
    return {
        "antecedent": _phrase(mentions, one, antecedent),
        "head": _pointer(mentions.tokens, one, head, head),
    }


def one_entries(
    occurrences: Occurrences,
    uses: np.ndarray,
    decisions: Sequence[OneDecision],
    association: Association | None = None,
) -> list[dict[int, Entry]]:
    """By Doc and character offset. The evidence for candidates needs the `association`."""
    tokens = occurrences.tokens
    by_doc: list[dict[int, Entry]] = [{} for _ in tokens.docs]
    evidence = iter(_evidence(occurrences, decisions, association) if association else ())
    for one, shares, decision in zip(
        occurrences.ones.tolist(), uses.tolist(), decisions, strict=True
    ):
        origin = int(tokens.char_start[one])
        ranked_uses = sorted(zip(USES, shares, strict=True), key=lambda pair: -pair[1])
        entry: Entry = {
            "text": tokens.text[origin : tokens.char_end[one]],
            "use": USES[decision.use],
            "confidence": min(decision.confidence, 1.0),
            "uses": list(map(list, ranked_uses)),
            "candidates": [
                {
                    "span": _phrase(occurrences.mentions, one, sense.mention),
                    "probability": sense.probability,
                    "evidence": next(evidence),
                }
                for sense in decision.candidates
            ],
        }
        if decision.antecedent >= 0:
            entry |= antecedent_fields(occurrences.mentions, one, decision.antecedent)
        by_doc[tokens.doc[one]][origin - int(tokens.doc_offsets[tokens.doc[one]])] = {"one": entry}
    return by_doc


def _evidence(
    occurrences: Occurrences, decisions: Sequence[OneDecision], association: Association
) -> list[Entry]:
    rows = [
        (one, s.mention, s.via)
        for one, r in zip(occurrences.ones, decisions, strict=True)
        for s in r.candidates
    ]
    if not rows:
        return []
    tokens, mentions = occurrences.tokens, occurrences.mentions
    one, noun, via = np.array(rows).T
    fit = Fit(occurrences, one, noun, association)
    columns = {
        "sentences": np.abs(tokens.sentence[one] - mentions.sentence[via]),
        "tokens": np.abs(one - mentions.head[via]),
        "mi": fit.with_slot.round(3),
        "modifier_mi": fit.with_modifier.round(3),
    }
    return [
        {name: column[row].item() for name, column in columns.items()}
        | ({"via": mentions.text(via[row])} if via[row] != noun[row] else {})
        for row in range(len(rows))
    ]
