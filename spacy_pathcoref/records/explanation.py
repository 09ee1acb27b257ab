"""Stored evidence as text."""

from collections.abc import Mapping
from typing import Any

from spacy.tokens import Token


def describe(
    token: Token, kind: str, answer: object, confidence: float, stored: Mapping[str, Any]
) -> str:
    arrow = f' -> "{one_line(answer)}"' if answer else ""
    lines = [f'"{token.text}"{arrow} ({kind}, confidence {confidence:.2f})']
    if uses := stored.get("uses"):
        lines.append("  uses: " + ", ".join(f"{use} {share:.2f}" for use, share in uses))
    for candidate in stored.get("candidates", ()):
        lines.append(f'  {candidate["probability"]:.2f} "{one_line(candidate["span"][1])}"')
        lines += [f"       {line}" for line in evidence_lines(candidate["evidence"])]
    return "\n".join(lines)


def one_line(text: object) -> str:
    return " ".join(str(text).split())


def evidence_lines(evidence: Mapping[str, Any]) -> list[str]:
    via = f'through "{one_line(evidence["via"])}"; ' if "via" in evidence else ""
    lines = [f"{via}distance: sentences {evidence['sentences']}, tokens {evidence['tokens']}"]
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
