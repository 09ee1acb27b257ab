"""Our CPU time as a share of the pipeline's in the same run, and how it and the memory grow."""

import gc
import json
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..components.sources import OUR_FACTORIES
from ..encoding.stage import forget_encodings
from ..errors import PathcorefError
from ..extensions.coref import Coref
from ..syntax.pipelines import load_pipeline
from ..syntax.plain_text import pieces
from .figures import Figures, table

_REPEATS = 3
_SHORT_TEXTS = 1000
_ODD_SHAPES = {
    "One sentence of 5,000 words": ("Ann gave the key to her son and he kept one and ", 420),
    "10,000 pronouns in a row": ("he she it they ", 2500),
    "A list of 10,000 names": ("Ann Lee{}, ", 10_000),
}


def _seconds(work: Callable[[], object], repeats: int = _REPEATS) -> float:
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return median(times)


def _pipe(component: Any, docs: Sequence[Doc]) -> None:
    list(component.pipe(docs))


def _read_referents(docs: Sequence[Doc]) -> None:
    for coref in map(Coref, docs):
        _ = [pronoun.referent for pronoun in coref.pronouns], [one.antecedent for one in coref.ones]


class Benchmark:
    def __init__(self, pipeline: str, model: str) -> None:
        self.pipeline, self.model = pipeline, model
        self.nlp: Language = load_pipeline(pipeline)
        if not set(self.nlp.pipe_factories.values()).isdisjoint(OUR_FACTORIES):
            raise PathcorefError(
                f"{pipeline} has our components already, so there is nothing to compare them with. "
                "Give --pipeline one without them, and choose the model with --model."
            )
        self.components: list[Any] = [
            self.nlp.add_pipe(name, config={"model": model}) for name in OUR_FACTORIES
        ]
        Coref(self.nlp("Ann had two red cups. She sold the old one.")).resolved_text()

    def _parse(self, texts: Sequence[str], batch_size: int) -> tuple[list[Doc], float]:
        start = time.process_time()
        docs = list(self.nlp.pipe(texts, batch_size=batch_size, disable=OUR_FACTORIES))
        return docs, time.process_time() - start

    def cost(self, texts: Sequence[str]) -> float:
        """Of all the components, in one pass."""
        docs, parsing = self._parse(texts, 16)
        return sum(_seconds(partial(_pipe, each, docs), 1) for each in self.components) / parsing

    def _shares(self, name: str, docs: list[Doc], pipeline_seconds: float) -> list[str]:
        """Each repeat starts from bare parses, so that no cache of results is warm."""
        steps = [partial(_pipe, component, docs) for component in self.components]
        trials = []
        for _ in range(_REPEATS):
            forget_encodings()
            for doc in docs:
                doc.user_data = {}
            trials.append([_seconds(step, 1) for step in (*steps, partial(_read_referents, docs))])
        times = [median(column) for column in zip(*trials, strict=True)]
        n_words = sum(len(doc.text.split()) for doc in docs)
        shares = [f"{seconds / pipeline_seconds:.3f}" for seconds in (*times, sum(times))]
        return [name, f"{n_words:,}", f"{n_words / pipeline_seconds:,.0f}", *shares]

    def _everything(self, doc: Doc) -> None:
        forget_encodings()
        for component in self.components:
            component(doc)
        coref = Coref(doc)
        _ = coref.to_json(), coref.resolved_text()

    def _growth(self, name: str, small: Doc, large: Doc) -> list[str]:
        times, peaks = [], []
        for doc in (small, large):
            times.append(_seconds(partial(self._everything, doc)))
            doc.user_data = {}
            tracemalloc.start()
            self._everything(doc)
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
        return [
            name,
            *(
                f"{second / first:.1f}"
                for first, second in ((len(small), len(large)), times, peaks)
            ),
        ]

    def run(self, articles: Sequence[str], novel: str, n_in_zones: int) -> Figures:
        docs, seconds = self._parse(articles, 16)
        sentences = [s.text for s in islice((s for doc in docs for s in doc.sents), _SHORT_TEXTS)]
        rows = [self._shares("Articles", docs, seconds)]
        rows.append(self._shares("One-sentence texts", *self._parse(sentences, 256)))
        parts, seconds = self._parse(list(pieces(novel)), 1)
        whole = Doc.from_docs(parts, exclude=["tensor", "user_data"])  # type: ignore[call-arg]
        rows.append(self._shares("One long Doc", [whole], seconds))
        header = [
            "Texts",
            "Words",
            "Pipeline's words a second",
            *(f"`{name}`" for name in OUR_FACTORIES),
            "Reading referents",
            "All",
        ]
        yield "speed", table(header, rows)

        # The same text ten times, because a novel's pronouns are not evenly spread.
        tenth = whole[: len(whole) // 10].as_doc()
        rows = [
            self._growth("A tenth of the long Doc, repeated", tenth, Doc.from_docs([tenth] * 10))
        ]
        for name, (unit, n_units) in _ODD_SHAPES.items():
            texts = [
                "".join(map(unit.format, range(n))) + "He left." for n in (n_units // 10, n_units)
            ]
            rows.append(self._growth(name, *self._parse(texts, 1)[0]))
        yield "growth", table(["Against a tenth of it", "Tokens", "Time", "Peak memory"], rows)
        yield "start-up", self._start_up(articles, sentences, n_in_zones)

    def _probe(self, *arguments: object, texts: Sequence[Sequence[str]] = ()) -> Any:
        # Run as a file, so that our package is not imported before it is timed.
        probe = Path(__file__).with_name("start_up_probe.py")
        command = [sys.executable, "-P", str(probe), *map(str, arguments)]
        return json.loads(
            subprocess.run(
                command, input=json.dumps(texts), capture_output=True, text=True, check=True
            ).stdout
        )

    def loaded(self, articles: Sequence[str], sentences: Sequence[str], n_in_zones: int) -> Any:
        probe = partial(self._probe, "loaded", self.pipeline, self.model)
        found = probe(n_in_zones, texts=[list(articles), list(sentences)])
        # The first start may be the one that reads the files from the disk.
        again = [probe(1, texts=[[], sentences[:1]])["start"] for _ in range(_REPEATS - 1)]
        return found | {"start": median([found["start"], *again])}

    def _start_up(self, articles: Sequence[str], sentences: Sequence[str], n_in_zones: int) -> str:
        unused = median(self._probe("unused") for _ in range(_REPEATS))
        loaded = self.loaded(articles[:30], sentences, n_in_zones)
        rows = [
            (
                'Installed but unused, over `import spacy; spacy.blank("en")`',
                f"{100 * unused:.2f}%",
            ),
            (
                "Adding the components and resolving a first sentence, over `spacy.load`",
                f"{loaded['start']:.2f}",
            ),
            (
                "Peak memory on top of the pipeline, mapped tables included",
                f"{loaded['memory']:.0f} MB",
            ),
            (
                f"Growth over {n_in_zones:,} texts in memory zones, after the first tenth",
                f"{loaded['growth']:.1f} MB",
            ),
        ]
        return table(["Measure", "Value"], rows)
