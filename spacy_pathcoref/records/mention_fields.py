"""The fields of a stored mention that format version 1 lacks, with what stands in for them."""

from collections.abc import Sequence

from ..chains.ranks import NAME_RANK
from ..doc_data import Entry


def stored_alias(mention: Entry) -> str | None:
    if "confidence" in mention:
        return mention.get("alias")
    return " ".join(mention["text"].split()) if mention["rank"] >= NAME_RANK else None


def stored_name(chain: Sequence[tuple[int, Entry]]) -> str | None:
    if "name" in (first := chain[0][1]):
        return first["name"]
    return stored_alias(max((mention for _, mention in chain), key=lambda m: m["rank"]))


def stored_confidence(mention: Entry, entry: Entry) -> float:
    """`entry` is that of the mention's first token. Version 1 was sure of every noun."""
    if "confidence" in mention:
        return mention["confidence"]
    pronoun = entry.get("pronoun")
    return pronoun["confidence"] if pronoun and pronoun["text"] == mention["text"] else 1.0
