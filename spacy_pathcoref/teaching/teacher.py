"""The teacher: which model it is, and what it says of a batch of Docs."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..bootstrap.parsing import digest
from ..bundles import Bundle
from ..components.blas import one_blas_thread
from ..components.sources import SHIPPED_MODELS, load_model
from ..errors import PathcorefError
from ..models.encoder.options import EncoderOptions
from ..models.encoder.runtime import encoder_of
from ..ones.accurate import AccurateClassifier, AccurateResolver
from ..ones.default import DefaultClassifier, DefaultResolver
from ..ones.features import OPTIONS as SENSE_OPTIONS
from ..ones.features import OTHER_USE
from ..ones.occurrences import ANAPHORIC, USES, Occurrences
from ..pronouns.accurate import AccurateModel
from ..pronouns.default import DefaultModel
from ..pronouns.discourse import Discourse
from ..pronouns.link_scores import OPTIONS, LinkScores
from ..pronouns.links import Link
from ..pronouns.reading import Reading
from ..syntax.tokens import Tokens
from ..tables.lookup import TableLookup, load_bundle
from ..training.ones import fill_some_referents
from .hindsight import corrected_links
from .lessons import Answers, Lesson, mention_keys

_ABLE_TO_TEACH: dict[str, tuple[Any, ...]] = {
    "pronoun_resolver": (DefaultModel, AccurateModel),
    "one_classifier": (DefaultClassifier, AccurateClassifier),
    "one_anaphor_resolver": (DefaultResolver, AccurateResolver),
}
_NOTHING = np.zeros(0, np.int64)


@dataclass(frozen=True)
class TeacherSource:
    """What a worker needs to load the teacher, and to know that it has the same one."""

    model: str
    tables: Path | None
    options: EncoderOptions
    model_fingerprint: str
    tables_fingerprint: str

    @staticmethod
    def of(model: str, tables: Path | None, options: EncoderOptions) -> "TeacherSource":
        models = [_load(model, component)[0] for component in _ABLE_TO_TEACH]
        fingerprints = fingerprint(*models), fingerprint(load_bundle(tables))
        # In full, because a cluster's workers start in another folder.
        model = model if model in SHIPPED_MODELS else str(Path(model).resolve())
        folder = options.encoder_folder and str(Path(options.encoder_folder).resolve())
        options = replace(options, encoder_folder=folder)
        return TeacherSource(model, tables and tables.resolve(), options, *fingerprints)


def _load(model: str, component: str) -> tuple[Bundle, Any]:
    """The stored model, and the class that runs it."""
    bundle = load_model(model, component)
    for kind in _ABLE_TO_TEACH[component]:
        if bundle.meta.get("architecture") == kind.ARCHITECTURE:
            return bundle, kind
    raise PathcorefError(
        f"The model {model!r} cannot teach {component}: its architecture is "
        f"{bundle.meta.get('architecture')!r}. Give --teacher an accurate or a default model."
    )


def fingerprint(*bundles: Bundle) -> str:
    """Of the contents, wherever and in whichever format they are stored."""
    parts = []
    for bundle in bundles:
        arrays = {name: zlib.crc32(array.tobytes()) for name, array in bundle.arrays.items()}
        files = {name: zlib.crc32(data) for name, data in bundle.files.items()}
        parts.append([bundle.meta, sorted(arrays.items()), sorted(files.items())])
    return digest(parts)


class Teacher:
    def __init__(self, source: TeacherSource) -> None:
        if TeacherSource.of(source.model, source.tables, source.options) != source:
            raise PathcorefError(
                f"A worker's teacher {source.model!r}, or its tables, differ from those that the "
                "run began with. Put the same ones on every machine, and run again."
            )
        loaded = [_load(source.model, component) for component in _ABLE_TO_TEACH]
        self._pronouns, self._classifier, self._resolver = (kind(b) for b, kind in loaded)
        self._pronoun_encoder, self._use_encoder, self._sense_encoder = (
            encoder_of(bundle, source.options) for bundle, _ in loaded
        )
        self._tables, self._reading = (
            TableLookup(load_bundle(source.tables)),
            Reading.of(loaded[0][0]),
        )

    def lesson(self, docs: Sequence[Doc]) -> Lesson:
        tokens = Tokens(docs)
        discourse = Discourse(tokens, self._tables, self._reading, self._pronoun_encoder)
        ones = Occurrences(tokens, encoder=self._sense_encoder)
        with one_blas_thread():
            links = self._pronouns.predict(discourse).links if len(discourse.pronouns) else []
            fill_some_referents(ones, links, np.random.default_rng(len(tokens.index)))
            uses = self._uses(Occurrences(tokens, encoder=self._use_encoder))
            pronouns, senses = self._links(discourse, links), self._senses(ones, uses)
        keys = mention_keys(ones.mentions)
        resolved = np.flatnonzero((ones.referents >= 0) & (ones.referents != ones.mentions.index))
        referents = np.stack([keys[resolved], keys[ones.referents[resolved]]], axis=1)
        return Lesson(*pronouns, uses, senses, referents)

    def _links(self, discourse: Discourse, final: list[Link]) -> tuple[Answers, Answers]:
        """As the first step gave them, and corrected by the second."""
        if not len(discourse.pronouns):
            return _no_answers(len(OPTIONS)), _no_answers(len(OPTIONS))
        scores = self._pronouns.link_scores(discourse)
        corrected = corrected_links(discourse, scores, final)
        return _link_answers(discourse, scores), _link_answers(discourse, corrected)

    def _uses(self, ones: Occurrences) -> Answers:
        if not len(ones.ones):
            return _no_answers(len(USES))
        uses = self._classifier.predict(ones)
        return Answers.of(ones.tokens.char_start[ones.ones], uses, _NOTHING, _NOTHING, _NOTHING)

    def _senses(self, ones: Occurrences, uses: Answers) -> Answers:
        """Whether it is an anaphor at all is the classifier's answer, which is the better one."""
        if not len(ones.ones):
            return _no_answers(len(SENSE_OPTIONS))
        query_of, candidates, pairs, options = self._resolver.scores(ones, self._tables.association)
        anaphoric = uses.options[:, ANAPHORIC]
        options[:, OTHER_USE] = 0
        total = np.bincount(query_of, pairs, len(options)) + options.sum(axis=1)
        scale = anaphoric / (total + 1e-300)
        options *= scale[:, None]
        options[:, OTHER_USE] = 1 - anaphoric
        keys = mention_keys(ones.mentions)[candidates]
        return Answers.of(uses.anaphors, options, query_of, keys, pairs * scale[query_of])


def _link_answers(discourse: Discourse, scores: LinkScores) -> Answers:
    mentions, pronouns = discourse.mentions, discourse.pronouns
    query_of = np.repeat(np.arange(len(pronouns)), np.diff(scores.bounds))
    # The smallest links were dropped, which is no sign of a missing candidate.
    total = np.bincount(query_of, scores.probabilities, len(pronouns)) + scores.options.sum(axis=1)
    return Answers.of(
        discourse.tokens.char_start[mentions.head[pronouns]],
        scores.options / total[:, None],
        query_of,
        mention_keys(mentions)[scores.candidates],
        scores.probabilities / total[query_of],
    )


def _no_answers(n_options: int) -> Answers:
    return Answers.of(_NOTHING, np.zeros((0, n_options)), _NOTHING, _NOTHING, _NOTHING)


@lru_cache(maxsize=1)
def load_teacher(source: TeacherSource) -> Teacher:
    """Once for each worker."""
    return Teacher(source)
