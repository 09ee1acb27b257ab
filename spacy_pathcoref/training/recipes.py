"""Which converted corpora each shipped model is trained on."""

PRONOUN_CORPORA = (
    "gum-train",
    "litbank-train",
    "anc-train",
    "gap-train",
    "passages-train",
    "written-train",
)
ONE_CORPORA = tuple(
    f"one-{name}-train" for name in ("random", "hard", "extra", "treebank", "written")
)

RECIPES = {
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
