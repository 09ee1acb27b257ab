"""The default pronoun model behind other parsers."""

import warnings

from spacy.util import is_package

from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import pronoun_scores
from spacy_pathcoref.training.examples import Parsed

from .workbench import DEV_SETS, Workbench, headline


def _without_entities(example: Parsed) -> Parsed:
    doc = example.doc.copy()
    doc.set_ents([], default="missing")
    return example._replace(doc=doc)


def run(bench: Workbench) -> Figures:
    names = DEV_SETS[:3]
    variants = {
        f"`{pipeline}`": [bench.examples(name, pipeline=pipeline) for name in names]
        for pipeline in ("en_core_web_sm", "en_core_web_md", "en_core_web_lg")
        if is_package(pipeline)
    }
    variants["`en_core_web_sm` without `ner`"] = [
        list(map(_without_entities, bench.examples(n))) for n in names
    ]
    with warnings.catch_warnings(action="ignore"):
        rows = [
            (
                pipeline,
                *(percent(headline(pronoun_scores(bench.run(examples)))) for examples in sets),
            )
            for pipeline, sets in variants.items()
        ]
    yield "pipelines", table(["Pipeline", *names], rows)
