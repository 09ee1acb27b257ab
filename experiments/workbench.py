"""What the experiments share: the converted corpora and their parses."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import spacy

from spacy_pathcoref.bootstrap.driver import collect, count_shards
from spacy_pathcoref.bootstrap.parsing import fast_pipeline, read_json
from spacy_pathcoref.bootstrap.runner import Runner
from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.corpora.reading import read_labelled
from spacy_pathcoref.errors import PathcorefError
from spacy_pathcoref.evaluation.figures import percent
from spacy_pathcoref.evaluation.pronoun_scores import Scored, pronoun_scores
from spacy_pathcoref.files.decoding import json_objects, read_lines
from spacy_pathcoref.settings import load_settings
from spacy_pathcoref.syntax.pipelines import DEFAULT_PIPELINE
from spacy_pathcoref.tables.lookup import PRIORS, load_bundle
from spacy_pathcoref.training.examples import Parsed, parse
from spacy_pathcoref.training.recipes import WEIGHTS, coverage_of

DEV_SETS = ("gum-dev", "litbank-dev", "gap-dev", "passages-dev")
# An encoder that stays loaded does not read a Doc again, and many tables use the same sets.
_ENCODERS: set[object] = set()


class Workbench:
    """`data` has the sources, `work` what project.yml made of them, and `docs` gets the figures."""

    def __init__(self, data: Path, work: Path, docs: Path | None) -> None:
        self.data, self.work, self.docs = data, work, docs
        self.untaught = work / "untaught"  # the default models, from the labels alone
        self.tables = load_bundle()
        self._parsed: dict[tuple[str, str], list[Parsed]] = {}

    def examples(self, *names: str, pipeline: str = DEFAULT_PIPELINE) -> list[Parsed]:
        for name in names:
            if (name, pipeline) not in self._parsed:
                texts = read_labelled(self.work / "corpus" / f"{name}.jsonl")
                self._parsed[name, pipeline] = parse(
                    texts, fast_pipeline(pipeline), self.work / "parsed"
                )
        return [
            example._replace(weight=WEIGHTS.get(name, 1.0), coverage=coverage_of(name))
            for name in names
            for example in self._parsed[name, pipeline]
        ]

    def shards(self) -> list[dict[str, str]]:
        """The raw corpus's parses: each one's `name`, `path` and source `file`."""
        return read_json(self.work / "shards.json")

    def count(self, shards: list[dict[str, str]], base: Path | None = None) -> tuple[Bundle, int]:
        """Tables from some of the shards, with the shipped priors, and their number of words."""
        paths = {shard["name"]: Path(shard["path"]) for shard in shards}
        work = (self.work / "bootstrap/work").resolve()
        folder = count_shards(paths, work, load_settings("bootstrap.cfg"), Runner(), base)
        n_words = sum(int(folder.read_pairs(name, ("n_words",))[0]) for name in paths)
        return collect(folder, {}, load_bundle(base) if base else None, self.tables), n_words

    @staticmethod
    def settings(**changes: dict[str, Any]) -> dict[str, dict[str, Any]]:
        return load_settings("training.cfg", changes)

    @staticmethod
    def run(
        examples: Sequence[Parsed],
        *bundles: Bundle,
        components: Sequence[str] = ("pronoun_resolver",),
        **config: Any,
    ) -> Scored:
        """Annotate the parsed Docs in place. `bundles` replace the components' model or tables."""
        nlp, docs = spacy.blank("en"), [example.doc for example in examples]
        for name in components:
            component: Any = nlp.add_pipe(name, config=config)
            for bundle in bundles:
                component.adopt(bundle)
            docs = list(component.pipe(docs))
            _ENCODERS.add(component._encoder)
        return [(example.labels, doc) for example, doc in zip(examples, docs, strict=True)]

    def f_scores(self, names: Iterable[str], *bundles: Bundle, **config: Any) -> list[str]:
        return [
            percent(headline(pronoun_scores(self.run(self.examples(n), *bundles, **config))))
            for n in names
        ]

    def save_plot(self, figure: Any, name: str) -> None:
        figure.savefig((self.docs or self.work) / f"{name}.png", dpi=110, bbox_inches="tight")


def our_labels(name: str) -> list[dict[str, Any]]:
    """The rows of a file in assets/labels, which only a checkout has."""
    path = Path(__file__).parents[1] / "assets/labels" / f"{name}.jsonl"
    return [row for _, row in json_objects(read_lines(path), str(path))]


def without_priors(tables: Bundle) -> Bundle:
    return tables.only(name for name in tables.arrays if not name.startswith(PRIORS))


def new_plot(n_panels: int = 1) -> tuple[Any, Any]:
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise PathcorefError("This experiment draws a plot. Install the extra `plots`.") from error
    figure = Figure(figsize=(5.2 * n_panels, 3.8), layout="constrained")
    return figure, figure.subplots(1, n_panels)


def headline(scores: dict[str, float]) -> float:
    return scores["gap_f"] if "gap_f" in scores else scores["referent_f"]
