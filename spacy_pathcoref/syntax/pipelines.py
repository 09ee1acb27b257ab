"""Loading a spaCy pipeline, and checking that it gave what the components read."""

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import PathcorefError

DEFAULT_PIPELINE = "en_core_web_sm"

_NEEDED = {
    "DEP": "dependency parse (from `parser`)",
    "TAG": "tags (from `tagger`)",
    "LEMMA": "lemmas (from `attribute_ruler` and `lemmatizer`)",
}


def load_pipeline(name: str) -> Language:
    try:
        nlp = spacy.load(name)
    except OSError as error:
        raise PathcorefError(
            f"Cannot load the spaCy pipeline {name!r}. Install it with `python -m spacy download "
            f"{name}`, or name another with --pipeline."
        ) from error
    require_english(str(nlp.lang))
    return nlp


def require_english(language: str) -> None:
    if language != "en":
        raise PathcorefError(
            f"spacy-pathcoref reads only English, but the pipeline's language is {language!r}. "
            f"Use an English pipeline, such as {DEFAULT_PIPELINE}."
        )


def missing_annotations(doc: Doc) -> list[str]:
    # The attribute ruler gives some lemmas, so only a full set shows that the lemmatizer ran.
    return [
        description
        for attribute, description in _NEEDED.items()
        if not doc.has_annotation(attribute, require_complete=attribute == "LEMMA")
    ]
