"""Stored evidence as text."""

from collections.abc import Mapping, Sequence
from typing import Any

from spacy.tokens import Token


def describe(
    token: Token, kind: str, answer: object, confidence: float, stored: Mapping[str, Any]
) -> str:
    arrow = f' -> "{one_line(answer)}"' if answer else ""
    lines = [f'"{token.text}"{arrow} ({kind}, confidence {confidence:.2f})']
    if uses := stored.get("uses"):
        lines.append("  uses: " + ", ".join(f"{use} {share:.2f}" for use, share in uses))
    candidates = stored.get("candidates", ())
    evidence = [candidate["evidence"] for candidate in candidates]
    for number, candidate in enumerate(candidates):
        lines.append(f'  {candidate["probability"]:.2f} "{one_line(candidate["span"][1])}"')
        if repeats_link(evidence, number):
            lines.append(f'       through the same "{one_line(evidence[number]["via"])}"')
        else:
            lines += [f"       {line}" for line in _evidence_lines(evidence[number])]
    return "\n".join(lines)


def repeats_link(evidence: Sequence[Mapping[str, Any]], number: int) -> bool:
    """Whether a candidate rests on the same mention as a better one, and so has its evidence."""
    links = [(each.get("via"), each["tokens"]) for each in evidence]
    return "via" in evidence[number] and links[number] in links[:number]


def one_line(text: object) -> str:
    return " ".join(str(text).split())


def _evidence_lines(evidence: Mapping[str, Any]) -> list[str]:
    via = f'through "{one_line(evidence["via"])}"; ' if "via" in evidence else ""
    lines = [f"{via}distance: sentences {evidence['sentences']}, tokens {evidence['tokens']}"]
    if "remembered" in evidence:
        lines.append("remembered: this answer was a label in training")
    if "path" in evidence:
        lines.append(
            f"path: {evidence['path']}; same {evidence['same']}, "
            f"different {evidence['different']}, C(p) {evidence['coreference']:.2f}"
        )
    if "gender" in evidence:
        lines.append(
            f"gender: {evidence['gender']:.2f}; MI: {evidence['mi']:+.2f} in the pronoun's slot, "
            f"{evidence['reverse_mi']:+.2f} in the candidate's"
        )
    if "encoder" in evidence:
        lines.append(f"encoder: {evidence['encoder']:.2f} that the two are one entity")
    if "modifier_mi" in evidence:
        lines.append(
            f"MI: {evidence['mi']:+.2f} in the anaphor's slot, "
            f"{evidence['modifier_mi']:+.2f} with its modifier"
        )
    return lines
