"""Which converted corpora each shipped model is trained on."""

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
