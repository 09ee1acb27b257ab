"""What the three components share: settings, batching, checks and serialisation."""

import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Token
from spacy.training import Example
from threadpoolctl import ThreadpoolController

from .. import locations, registry
from ..bundles import Bundle, reading
from ..errors import PathcorefError
from ..extensions.registration import register_extensions
from ..records.collector import collector_paused
from ..records.explanation import one_line
from ..records.views import record_of
from ..syntax.mentions import Mentions
from ..syntax.pipelines import missing_annotations, require_english
from ..tables.lookup import TableLookup, load_bundle

SHIPPED_MODELS = ("default", "paper")
_BATCH_TOKENS = 20_000
_thread_pools = cache(ThreadpoolController)


def load_model(model: str | Path, factory: str) -> Bundle:
    """A shipped model, or one from a folder that holds it or has a subfolder for each component."""
    folder = locations.MODELS / model if model in SHIPPED_MODELS else Path(model)
    if not folder.is_dir():
        raise PathcorefError(
            f'Unknown model {str(model)!r}: it is not "default", "paper" or a folder. Give one of '
            "those names, or a folder that `pathcoref train` wrote."
        )
    inner = (folder / factory / "model", folder / factory)
    return Bundle.from_disk("model", next((path for path in inner if path.is_dir()), folder))


def _built_from_config() -> bool:
    """spaCy calls a factory alike from `add_pipe` and while loading: only the callers differ."""
    from_config = Language.from_config.__code__
    return any(frame.f_code is from_config for frame, _ in traceback.walk_stack(None))


class Component(Pipe):
    FACTORY: ClassVar[str]
    ARCHITECTURES: ClassVar[dict[str, Callable[[Bundle], Any]]]
    TABLES: ClassVar[tuple[str, ...]]  # the prefixes of the arrays that it reads and saves

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        model: str,
        threshold: float,
        top_n: int,
        tables: str | None,
    ) -> None:
        require_english(str(nlp.lang))
        if not 0 <= threshold <= 1:
            raise PathcorefError(f"threshold is {threshold}. Give a probability from 0 to 1.")
        if top_n < 1:
            raise PathcorefError(f"top_n is {top_n}. Give 1 or more.")
        register_extensions()
        self.name, self.threshold, self.top_n = name, threshold, top_n
        self._sources = {"model": model, "tables": tables}
        self._bundles: dict[str, Bundle] = {}
        # A saved pipeline is built from its config before its own copies are read, and the
        # folders that the config names may be long gone by then.
        if not _built_from_config():
            self._bundle("tables")
            _ = self._model

    def _bundle(self, kind: str) -> Bundle:
        if kind not in self._bundles:
            source: Any = self._sources[kind]
            self.adopt(load_model(source, self.FACTORY) if kind == "model" else load_bundle(source))
        return self._bundles[kind]

    def adopt(self, bundle: Bundle) -> None:
        """Work with this model, or these tables, from now on. Not part of the public API."""
        self._bundles[bundle.kind] = bundle
        self.__dict__.pop("_model" if bundle.kind == "model" else "_evidence", None)

    @cached_property
    def _model(self) -> Any:
        bundle = self._bundle("model")
        architecture = bundle.meta.get("architecture")
        if architecture not in self.ARCHITECTURES:
            raise PathcorefError(
                f"{self.FACTORY} cannot run the model {self._sources['model']!r}, whose "
                f"architecture is {architecture!r}. Give a model for this component, or upgrade "
                "spacy-pathcoref."
            )
        return self.ARCHITECTURES[architecture](bundle)

    @cached_property
    def _evidence(self) -> TableLookup:
        return TableLookup(self._bundle("tables"))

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
        return doc

    def _run(self, docs: Sequence[Doc]) -> None:
        # Our matrices are small: more BLAS threads would only spin, and double the CPU time.
        with _thread_pools().limit(limits=1, user_api="blas"), collector_paused():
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

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return registry.scorers.get(f"pathcoref.{self.FACTORY}.v1")(examples)

    def _stored(self, exclude: Iterable[str]) -> dict[str, Bundle]:
        bundles = {
            "model": self._bundle("model"),
            "tables": self._bundle("tables").only(self.TABLES),
        }
        return {kind: bundle for kind, bundle in bundles.items() if kind not in exclude}

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for kind, bundle in self._stored(exclude).items():
            bundle.to_disk(Path(path, kind))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        for kind in self._sources.keys() - set(exclude):
            self.adopt(Bundle.from_disk(kind, Path(path, kind)))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({k: b.to_bytes() for k, b in self._stored(exclude).items()})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        with reading("component", "the given bytes"):
            parts = srsly.msgpack_loads(data).items()
        for kind, stored in parts:
            if kind not in exclude:
                self.adopt(Bundle.from_bytes(kind, stored))
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process maps the shipped tables again, and so shares their memory."""
        state = {k: v for k, v in self.__dict__.items() if k not in ("_model", "_evidence")}
        state["_bundles"] = {"model": self._bundle("model")}
        if self._sources["tables"] or self._bundle("tables") is not load_bundle():
            state["_bundles"]["tables"] = self._bundle("tables").only(self.TABLES)
        return _restore, (type(self), self.name, state)


def _restore(kind: type[Component], name: str, state: dict[str, Any]) -> Component:
    register_extensions()
    component = kind.__new__(kind)
    component.name = name  # a slot of spaCy's class, which `__dict__` lacks
    component.__dict__.update(state)
    return component
