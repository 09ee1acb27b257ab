"""Which converted corpora each shipped model is trained on."""

from typing import NamedTuple

PRONOUN_CORPORA = (
    "gum-train",
    "litbank-train",
    "anc-train",
    "gap-train",
    "passages-train",
    "written-train",
)
# The written texts count three times: they are few, and like what users try first.
ONE_CORPORA = tuple(
    f"one-{name}-train"
    for name in ("random", "hard", "extra", "treebank", "written", "written", "written")
)

# The others count once. GAP has one pronoun a text, and each is hard.
WEIGHTS = {"gap-train": 2.5, "gum-train": 1.3, "gum-noncommercial-train": 1.3, "anc-train": 1.5}

RECIPES: dict[str, dict[str, tuple[str, ...]]] = {
    "default": {
        "pronoun_resolver": PRONOUN_CORPORA,
        "one_classifier": ONE_CORPORA,
        "one_anaphor_resolver": ONE_CORPORA,
    },
    "paper": {
        "pronoun_resolver": ("anc-train",),
        "one_classifier": ("one-random-train",),
        "one_anaphor_resolver": ("one-random-train",),
    },
}


class Portion(NamedTuple):
    """The texts of a corpus between two shares of it, in a fixed random order."""

    corpus: str
    start: float = 0.0
    end: float = 1.0
    weight: float = 1.0
    run: int = 1  # so many neighbouring texts stay together, which keeps minimal pairs in one step


ENCODER_ROUNDS = (
    (
        Portion("gum-train"),
        Portion("litbank-train", end=0.7, weight=0.7),
        Portion("anc-train"),
        Portion("gap-train", end=0.4, weight=3.0),
        Portion("written-train", end=0.5, run=2),
    ),
)


def is_for_blending(corpus: str, number: int) -> bool:
    """An eighth of the pronoun texts is kept from the encoder, to learn how far to trust it."""
    return not corpus.startswith("one-") and number // 2 % 8 == 0
