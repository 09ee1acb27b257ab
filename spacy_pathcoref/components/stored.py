"""The half of a component that holds its model and tables, and saves and loads them."""

from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, Self

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe

from ..bundles import Bundle, reading
from ..errors import PathcorefError
from ..extensions.registration import register_extensions
from ..models.encoder.options import EncoderOptions
from ..models.encoder.runtime import Encoder, encoder_of
from ..models.protocol import Model
from ..tables.lookup import TableLookup, load_bundle
from .assembly import Assembly
from .sources import Sources, load_source, read_sources, same_source, sources_in, write_sources

_DERIVED = {"model": ("_model", "_encoder", "_reading"), "tables": ("_tables",)}


class StoredPipe(Pipe):
    FACTORY: ClassVar[str]
    ARCHITECTURES: ClassVar[dict[str, type[Model]]]
    TABLES: ClassVar[tuple[str, ...]]  # the prefixes of the arrays that it reads and saves

    def __init__(
        self, nlp: Language, name: str, *, model: str, tables: str | None, **encoder: Any
    ) -> None:
        register_extensions()
        self.name, self._encoder_options = name, EncoderOptions(**encoder)
        self._sources: Sources = {"model": model, "tables": tables}
        self._bundles: dict[str, Bundle] = {}
        self._assembly: Assembly | None = Assembly(nlp)
        # A saved pipeline is built from its config before its own copies are read, and the
        # folders that the config names may be long gone by then.
        if self._assembly.finished:
            self._load_rest()

    def _load_rest(self) -> None:
        """Read what is not held yet, so that a bad setting is reported now."""
        self._bundle("tables")
        _ = self._model, self._encoder

    def _bundle(self, kind: str) -> Bundle:
        if kind not in self._bundles:
            self.adopt(load_source(kind, self._sources[kind], self.FACTORY))
        return self._bundles[kind]

    def adopt(self, bundle: Bundle) -> None:
        """Work with this model, or these tables, from now on. Not part of the public API."""
        self._bundles[bundle.kind] = bundle
        for name in _DERIVED[bundle.kind]:
            self.__dict__.pop(name, None)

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
    def _encoder(self) -> Encoder | None:
        return encoder_of(self._bundle("model"), self._encoder_options)

    @cached_property
    def _tables(self) -> TableLookup:
        return TableLookup(self._bundle("tables"))

    def _stored(self, exclude: Iterable[str]) -> dict[str, Bundle]:
        bundles = {
            "model": self._bundle("model"),
            "tables": self._bundle("tables").only(self.TABLES),
        }
        return {kind: bundle for kind, bundle in bundles.items() if kind not in exclude}

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        for kind, bundle in self._stored(exclude).items():
            bundle.to_disk(Path(path, kind))
        write_sources(Path(path), self._sources)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        kinds = [kind for kind in self._sources if kind not in exclude]
        copies = {kind: partial(Bundle.from_disk, kind, Path(path, kind)) for kind in kinds}
        self._restore(copies, read_sources(Path(path)) if self._completing() else None)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({k: b.to_bytes() for k, b in self._stored(exclude).items()})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with reading("component", "the given bytes"):
            parts = dict(srsly.msgpack_loads(data))
        kinds = [kind for kind in parts if kind not in exclude]
        copies = {kind: partial(Bundle.from_bytes, kind, parts[kind]) for kind in kinds}
        assembly = self._completing()
        saved = assembly.last_read_settings(self.name) if assembly else None
        self._restore(copies, sources_in(saved))
        return self

    def _completing(self) -> Assembly | None:
        """Only the load that completes a pipeline has overrides; any other asks for the copies."""
        return self._assembly if self._assembly and self._assembly.came_from_config() else None

    def _restore(self, copies: dict[str, partial[Bundle]], saved: Sources | None) -> None:
        """Take the saved copies, except where a setting has changed since they were saved."""
        changed = [
            kind
            for kind in copies
            if saved and not same_source(saved.get(kind), self._sources[kind])
        ]
        bundles = [
            load_source(kind, self._sources[kind], self.FACTORY) if kind in changed else read()
            for kind, read in copies.items()
        ]
        for bundle in bundles:
            self.adopt(bundle)
        self._assembly = None
        if changed:
            self._load_rest()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process maps the shipped tables again, and so shares their memory."""
        derived = _DERIVED["model"] + _DERIVED["tables"]
        state = {k: v for k, v in self.__dict__.items() if k not in derived}
        state |= {"_assembly": None, "_bundles": {"model": self._bundle("model")}}
        if self._sources["tables"] or self._bundle("tables") is not load_bundle():
            state["_bundles"]["tables"] = self._bundle("tables").only(self.TABLES)
        return _unpickle, (type(self), self.name, state)


def _unpickle(kind: type[StoredPipe], name: str, state: dict[str, Any]) -> StoredPipe:
    register_extensions()
    component = kind.__new__(kind)
    component.name = name  # a slot of spaCy's class, which `__dict__` lacks
    component.__dict__.update(state)
    return component
