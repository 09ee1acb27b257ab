"""Checks that a text's labels fit it."""

from collections.abc import Iterator
from typing import NoReturn

from ..errors import PathcorefError
from .chains import is_third_person
from .labels import LabelledText, Offsets

ONE_USES = ("numeric", "partitive", "anaphoric", "generic", "idiomatic", "unclassifiable")
OFFSETS_FIX = "Count characters from 0, with the end exclusive."


def checked(labelled: LabelledText) -> LabelledText:
    """Return the text, or raise a PathcorefError for the first label that does not fit it."""
    for start, end in _all_offsets(labelled):
        if not 0 <= start < end <= len(labelled.text):
            cause = f"is not a span of the text's {len(labelled.text)} characters"
            refuse(labelled, (start, end), cause, OFFSETS_FIX)
        if labelled.text[start].isspace() or labelled.text[end - 1].isspace():
            refuse(labelled, (start, end), "starts or ends with white space", OFFSETS_FIX)
    _check_pronouns(labelled)
    _check_ones(labelled)
    return labelled


def refuse(labelled: LabelledText, offsets: Offsets, cause: str, fix: str) -> NoReturn:
    start, end = offsets
    raise PathcorefError(
        f"{labelled.place or labelled.id}: the label at [{start}, {end}], "
        f"{labelled.text[start:end][:60]!r}, {cause}. {fix}"
    )


def _all_offsets(labelled: LabelledText) -> Iterator[Offsets]:
    for mention in labelled.mentions:
        yield from [(mention.start, mention.end), *mention.heads]
    for pronoun in labelled.pronouns:
        yield from filter(None, [(pronoun.start, pronoun.end), pronoun.picked])
    for choice in labelled.choices:
        yield from [choice.pronoun, (choice.start, choice.end)]
    for quote in labelled.quotes:
        yield quote.start, quote.end
    for one in labelled.ones:
        yield one.start, one.end
        if one.antecedent:
            yield one.antecedent


def _check_pronouns(labelled: LabelledText) -> None:
    chains = {mention.chain for mention in labelled.mentions}
    seen = set()
    for pronoun in labelled.pronouns:
        offsets = pronoun.start, pronoun.end
        if offsets in seen:
            refuse(labelled, offsets, "is given twice", "Keep one label for each pronoun.")
        seen.add(offsets)
        if (pronoun.kind in ("anaphoric", "cataphoric")) != (pronoun.chain is not None):
            cause = f"is {pronoun.kind} and has the chain {pronoun.chain!r}"
            refuse(labelled, offsets, cause, "Give a chain to anaphors and cataphors only.")
        if pronoun.chain is not None and pronoun.chain not in chains:
            cause = f"is in the chain {pronoun.chain!r}, which has no mentions"
            refuse(labelled, offsets, cause, "Add its antecedent to the mentions.")
    for start, end in sorted(seen | {choice.pronoun for choice in labelled.choices}):
        if not is_third_person(labelled.text[start:end]):
            fix = "Move the label onto the pronoun, or remove it."
            refuse(labelled, (start, end), "is not a third-person pronoun", fix)


def _check_ones(labelled: LabelledText) -> None:
    for one in labelled.ones:
        offsets = one.start, one.end
        if labelled.text[one.start : one.end].lower() not in ("one", "ones"):
            refuse(labelled, offsets, 'is not "one" or "ones"', "Label that word alone.")
        if one.use not in ONE_USES:
            refuse(labelled, offsets, f"has the use {one.use!r}", f"Use {', '.join(ONE_USES)}.")
        if one.antecedent and one.use != "anaphoric":
            cause = f"is {one.use} but has an antecedent"
            refuse(labelled, offsets, cause, "Make it anaphoric, or remove the antecedent.")
