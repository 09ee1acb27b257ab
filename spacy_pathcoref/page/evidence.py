"""A candidate's stored evidence in plain words."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..records.explanation import one_line, repeats_link
from ..syntax.lexicon import GROUP_OF, ONES


def reasons(evidence: Sequence[Mapping[str, Any]], number: int) -> list[str]:
    """For one of an anaphor's candidates."""
    own = evidence[number]
    if "remembered" in own:
        return ["Remembered: this answer was a label in training."]
    via = one_line(own.get("via", ""))
    if repeats_link(evidence, number):
        return [f"Only if that “{via}” stands for this instead."]
    lines = [f"Through “{via}”, {_distance(own)}." if via else f"{_distance(own).capitalize()}."]
    if "path" in own:
        lines.append(f"Grammar: in this construction, {own['coreference']:.0%} are the same thing.")
    # Between two pronouns, these would tell nothing of the noun that the card names.
    if via.lower() not in GROUP_OF and via.lower() not in ONES:
        if "gender" in own:
            lines.append(f"Gender and number fit: {own['gender']:.0%}.")
        fits = {"mi": "Word fit here", "modifier_mi": "Word fit with the adjective"}
        lines += [f"{name}: {_fit(own[key])}." for key, name in fits.items() if own.get(key)]
    if "encoder" in own:
        lines.append(f"Meaning: {own['encoder']:.0%} that the two are the same thing.")
    return lines


def _distance(evidence: Mapping[str, Any]) -> str:
    n_sentences = evidence["sentences"]
    if not n_sentences:
        return "in the same sentence"
    return f"{n_sentences} sentence{'s' * (n_sentences > 1)} away"


def _fit(mutual_information: float) -> str:
    word = "good" if mutual_information > 0.5 else "poor" if mutual_information < -0.5 else "usual"
    return f"{word} ({mutual_information:+z.1f})"
