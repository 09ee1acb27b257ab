"""From coreference chains to pronoun labels, in the same way for every format."""

from collections.abc import Collection, Iterable

from ..syntax.lexicon import GROUP_OF, PLUR
from .labels import MentionLabel, PronounKind, PronounLabel

THIRD_PERSON = frozenset(form for form, group in GROUP_OF.items() if group <= PLUR)
_OTHER_PRONOUNS = frozenset(
    {"i", "me", "my", "mine", "myself", "we", "us", "our", "ours", "ourselves"}
    | {"you", "your", "yours", "yourself", "yourselves", "thou", "thee", "thy", "thine"}
    | {"this", "that", "these", "those", "who", "whom", "whose", "which", "'em", "’em"}
)


def is_third_person(words: str) -> bool:
    return words.lower() in THIRD_PERSON


def is_pronoun(words: str) -> bool:
    """For formats without tags. "US" is taken for the country."""
    return is_third_person(words) or (words != "US" and words.lower() in _OTHER_PRONOUNS)


def first_nouns(mentions: Iterable[MentionLabel]) -> dict[str, int]:
    """For each chain that has a noun, the offset at which one first names it."""
    firsts: dict[str, int] = {}
    for mention in mentions:
        if mention.noun:
            start = mention.heads[0][0] if mention.heads else mention.start
            firsts[mention.chain] = min(start, firsts.get(mention.chain, start))
    return firsts


def label_pronouns(
    text: str,
    mentions: list[MentionLabel],
    *,
    without_noun: PronounKind = "unlinked",
    split_chains: Collection[str] = (),
) -> list[PronounLabel]:
    """A label for each mention that is a third-person pronoun, in the text's order.

    without_noun: The kind of a pronoun whose chain has no noun.
    split_chains: Chains that join earlier ones. Until a noun names one, its pronouns are split.
    """
    firsts = first_nouns(mentions)
    labels = []
    for mention in mentions:
        start, end, chain = mention.start, mention.end, mention.chain
        if mention.noun or not is_third_person(text[start:end]):
            continue
        if firsts.get(chain, start) < start:
            labels.append(PronounLabel(start, end, "anaphoric", chain))
        elif chain in split_chains:
            labels.append(PronounLabel(start, end, "split"))
        elif chain in firsts:
            labels.append(PronounLabel(start, end, "cataphoric", chain))
        else:
            labels.append(PronounLabel(start, end, without_noun))
    return in_order(labels)


def in_order(pronouns: Iterable[PronounLabel]) -> list[PronounLabel]:
    return sorted(pronouns, key=lambda pronoun: pronoun.start)
