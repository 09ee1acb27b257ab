"""The factories that spaCy loads whenever any pipeline is made.

They stand outside the package, so that a program that does not add our components never imports
it and keeps `Doc._.coref` free.
"""

from typing import Any

from spacy.language import Language

_CONFIG = {
    "model": "default",
    "threshold": 0.0,
    "top_n": 3,
    "tables": None,
    "encoder_folder": None,
    "provider": "CPUExecutionProvider",
    "threads": 1,
}
_REQUIRES = ["token.dep", "token.head", "token.tag", "token.lemma"]
_ASSIGNS = ["doc._.coref", "token._.coref", "token._.coref_data"]


@Language.factory(
    "pronoun_resolver",
    default_config={**_CONFIG, "genders": None, "cast": None},
    requires=_REQUIRES,
    assigns=_ASSIGNS,
    default_score_weights={"referent_f": 1.0, "antecedent_acc": 0.0},
)
def make_pronoun_resolver(
    nlp: Language,
    name: str,
    model: str,
    threshold: float,
    top_n: int,
    tables: str | None,
    encoder_folder: str | None,
    provider: str,
    threads: int,
    genders: dict[str, str] | None,
    cast: Any = None,
) -> Any:
    from spacy_pathcoref.components.pronoun_resolver import PronounResolver

    return PronounResolver(
        nlp,
        name,
        model=model,
        threshold=threshold,
        top_n=top_n,
        tables=tables,
        encoder_folder=encoder_folder,
        provider=provider,
        threads=threads,
        genders=genders,
        cast=cast,
    )


@Language.factory(
    "one_classifier",
    default_config=_CONFIG,
    requires=_REQUIRES,
    assigns=_ASSIGNS,
    default_score_weights={"one_use_acc": 1.0, "one_anaphoric_f": 0.0},
)
def make_one_classifier(
    nlp: Language,
    name: str,
    model: str,
    threshold: float,
    top_n: int,
    tables: str | None,
    encoder_folder: str | None,
    provider: str,
    threads: int,
) -> Any:
    from spacy_pathcoref.components.one_classifier import OneClassifier

    return OneClassifier(
        nlp,
        name,
        model=model,
        threshold=threshold,
        top_n=top_n,
        tables=tables,
        encoder_folder=encoder_folder,
        provider=provider,
        threads=threads,
    )


@Language.factory(
    "one_anaphor_resolver",
    default_config=_CONFIG,
    requires=[*_REQUIRES, "token._.coref_data"],
    assigns=_ASSIGNS,
    default_score_weights={"one_end_to_end_f": 1.0},
)
def make_one_anaphor_resolver(
    nlp: Language,
    name: str,
    model: str,
    threshold: float,
    top_n: int,
    tables: str | None,
    encoder_folder: str | None,
    provider: str,
    threads: int,
) -> Any:
    from spacy_pathcoref.components.one_anaphor_resolver import OneAnaphorResolver

    return OneAnaphorResolver(
        nlp,
        name,
        model=model,
        threshold=threshold,
        top_n=top_n,
        tables=tables,
        encoder_folder=encoder_folder,
        provider=provider,
        threads=threads,
    )


def make_corpus(path: str | None, reader: str | None = None) -> Any:
    """The `pathcoref.Corpus.v1` reader of a training config."""
    from spacy_pathcoref.training.spacy_train import labelled_corpus

    return labelled_corpus(path, reader)
