"""Which converted corpora each shipped model is trained on."""

from typing import NamedTuple

from .examples import Coverage

# Each has a training and a dev split.
WRITTEN_FIELDS = ("clinical", "contracts", "reviews", "talk", "tickets")
FIELDS = ("manuals", "licences", *WRITTEN_FIELDS)
HARD_KINDS = ("kinds", "meaning", "roles")

PUBLIC_CORPORA = ("gum-train", "litbank-train", "anc-train", "gap-train")
PRONOUN_CORPORA = (
    *PUBLIC_CORPORA,
    "passages-train",
    "written-train",
    *(f"{name}-train" for name in FIELDS + HARD_KINDS),
)
# The written texts count three times: they are few, and like what users try first.
ONE_CORPORA = tuple(
    f"one-{name}-train"
    for name in ("random", "hard", "extra", "treebank", "written", "written", "written")
) + tuple(f"{name}-train" for name in WRITTEN_FIELDS)

# The others count once. GAP has one pronoun a text, and each is hard.
WEIGHTS = {"gap-train": 2.5, "gum-train": 1.3, "gum-noncommercial-train": 1.3, "anc-train": 1.5}
# For entities, the written texts hold the hard kinds, and the novels the links that matter most.
WEIGHTS |= {"written-entities-train": 2.0, "written-names-train": 1.5, "novels-train": 2.0}
# Nothing else shows a surname that stays with one person while relatives come and go.
WEIGHTS |= {"biographies-train": 2.0}

# By corpus, without its split.
COVERAGE = {
    **dict.fromkeys(("novels", "biographies"), Coverage.ALIASES),
    **dict.fromkeys(("litbank", "passages"), Coverage.SOME_ENTITIES),
    **dict.fromkeys(
        ("gum", "articles", "stories", "manual-entities", "written-entities", "written-names"),
        Coverage.ALL,
    ),
}
ENTITY_CORPORA = tuple(f"{name}-train" for name in COVERAGE)
SPEECH_CORPORA = ("novels-train", "litbank-train", "articles-train")
# With their weights, beside the written texts. The last three have no labels for I, you and we, and
# count as naming nobody, which is nearly always so.
PARTY_CORPORA = {"gum-train": 0.5, "litbank-train": 0.3} | dict.fromkeys(
    ("manuals-train", "reviews-train", "passages-train"), 0.5
)
WRITTEN_PARTIES = 3.0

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
    swap_genders: bool = False


# Each round is shuffled by itself. The rate falls in the last, which has some of everything.
ENCODER_ROUNDS = (
    (
        Portion("gum-train"),
        Portion("litbank-train", end=0.7, weight=0.7),
        Portion("anc-train"),
        Portion("gap-train", end=0.4, weight=3.0),
        Portion("written-train", end=0.5, run=2),
    ),
    (
        Portion("passages-train", end=0.06),
        Portion("litbank-train", start=0.7, weight=0.7),
        Portion("gap-train", start=0.4, end=0.6, weight=3.0),
        Portion("manuals-train", end=0.5),
        *(Portion(f"{name}-train", run=2) for name in HARD_KINDS),
        Portion("one-extra-train", end=0.25, weight=1.5),
        Portion("one-written-train"),
    ),
    (
        Portion("passages-train", start=0.06, end=0.13),
        Portion("gum-train", end=0.5),
        Portion("gap-train", start=0.6, weight=3.0),
        Portion("written-train", start=0.5, run=2),
        Portion("manuals-train", start=0.5),
        Portion("licences-train"),
        *(Portion(f"{name}-train") for name in WRITTEN_FIELDS),
        *(Portion(f"{name}-train", run=2, swap_genders=True) for name in HARD_KINDS),
        Portion("one-hard-train", weight=1.5),
        Portion("one-treebank-train", weight=1.5),
    ),
)


# A last round, from the stored model, adds names, descriptions and quotations. It repeats some of
# the rest, so that nothing is forgotten.
ENTITY_ROUND = (
    Portion("articles-train", end=0.6),
    Portion("stories-train", end=0.5),
    Portion("novels-train", end=0.33),
    Portion("manual-entities-train", end=0.5),
    Portion("written-entities-train"),
    Portion("gum-train"),
    Portion("litbank-train", end=0.85),
    Portion("gap-train", end=0.5, weight=3.0),
    Portion("passages-train", start=0.13, end=0.16),
    Portion("anc-train", end=0.3),
    Portion("written-train", end=0.5, run=2),
    *(Portion(f"{name}-train", end=0.3) for name in WRITTEN_FIELDS),
    *(Portion(f"{name}-train", end=0.5, run=2, swap_genders=True) for name in HARD_KINDS),
    *(Portion(f"{name}-train", start=0.5, run=2) for name in HARD_KINDS),
    Portion("one-extra-train", start=0.25, end=0.37, weight=1.5),
    Portion("one-written-train", end=0.5),
)


def coverage_of(corpus: str) -> Coverage:
    return COVERAGE.get(corpus.rpartition("-")[0], Coverage.NOTHING)


def is_for_blending(corpus: str, number: int) -> bool:
    """An eighth of the pronoun texts is kept from the encoder, to learn how far to trust it."""
    return not corpus.startswith("one-") and number // 2 % 8 == 0
