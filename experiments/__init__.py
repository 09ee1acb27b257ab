"""The experiments behind the manual's figures. Each yields named Markdown tables."""

NAMES = (
    "bergsma_lin",
    "ng",
    "ones",
    "pronouns",
    "entities",
    "parties",
    "conversations",
    "pipelines",
    "seeds",
    "bias",
    "encoder_speed",
    "replacements",
    "ablations",
    "corpus_size",
    "adapting",
    "published_gender",
    "teaching",
    "corrections",
)
