"""What the three components share: settings, batching, checks and training."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.training import Example

from .. import registry
from ..errors import PathcorefError
from ..records.collector import collector_paused
from ..records.explanation import one_line
from ..records.views import record_of
from ..syntax.mentions import Mentions
from ..syntax.misfits import misfits
from ..syntax.pipelines import missing_annotations, require_english
from .blas import one_blas_thread
from .sources import load_model
from .stored import StoredPipe

_BATCH_TOKENS = 20_000


class Component(StoredPipe):
    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        threshold: float,
        top_n: int,
        **sources: Any,
    ) -> None:
        require_english(str(nlp.lang))
        if not 0 <= threshold <= 1:
            raise PathcorefError(f"threshold is {threshold}. Give a probability from 0 to 1.")
        if top_n < 1:
            raise PathcorefError(f"top_n is {top_n}. Give 1 or more.")
        super().__init__(nlp, name, **sources)
        self.threshold, self.top_n = threshold, top_n
        self._reported_misfits: set[str] = set()

    def _annotate(self, docs: Sequence[Doc]) -> None:
        raise NotImplementedError

    def _effects(self, token: Token) -> dict[str, dict[str, float]]:
        raise NotImplementedError

    @staticmethod
    def _name_link(mentions: Mentions, mention: int) -> str:
        start = mentions.tokens.char_start[mentions.start[mention]]
        return f'the link to "{mentions.text(mention)}" at character {start}'

    def _check(self, doc: Doc) -> Doc:
        if missing := missing_annotations(doc):
            raise PathcorefError(
                f"{self.name} got a Doc with no {' and no '.join(missing)}. Use a trained English "
                "pipeline with those components enabled, and add this one last: "
                f'nlp.add_pipe("{self.FACTORY}").'
            )
        for misfit in misfits(doc):
            if misfit not in self._reported_misfits:
                warnings.warn(misfit, stacklevel=1)  # one place, so Python shows it once for all
                self._reported_misfits.add(misfit)
        return doc

    def _run(self, docs: Sequence[Doc]) -> None:
        self._load_rest()
        with one_blas_thread(), collector_paused():
            self._annotate(list(map(self._check, docs)))

    def __call__(self, doc: Doc) -> Doc:
        self._run([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        batch: list[Doc] = []
        n_tokens = 0
        for doc in stream:
            batch.append(doc)
            n_tokens += len(doc)
            if len(batch) >= batch_size or n_tokens >= _BATCH_TOKENS:
                yield from self._process(batch)
                batch, n_tokens = [], 0
        if batch:
            yield from self._process(batch)

    def _process(self, batch: list[Doc]) -> list[Doc]:
        try:
            self._run(batch)
        except Exception as error:
            self.get_error_handler()(self.name, self, batch, error)
            return []
        return batch

    def explain(self, token: Token) -> str:
        """The token's stored evidence, and what each kind of evidence did to the scores."""
        record = record_of(token)
        if record is None:
            raise PathcorefError(
                f"{token.text!r} has no record. Give a token of doc._.coref.pronouns or .ones."
            )
        lines = [record.explain()]
        for choice, effects in self._effects(token).items():
            lines.append(f"Effects on {one_line(choice)}:")
            lines += [f"  {effect:+7.2f} {name}" for name, effect in effects.items()]
        return "\n".join(lines)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        trainer: str | None = None,
        base: str | None = None,
        settings: str | None = None,
    ) -> None:
        """With a `trainer`, fit a model to the examples; without, keep the one that is loaded."""
        if trainer is not None:
            start = None if base is None else load_model(base, self.FACTORY)
            fit = registry.trainers.get(trainer)
            tables = self._bundle("tables")
            self.adopt(fit(self.FACTORY, get_examples(), nlp, tables, start, settings))
        self._load_rest()

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return registry.scorers.get(f"pathcoref.{self.FACTORY}.v1")(examples)
