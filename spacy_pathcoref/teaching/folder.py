"""Teaching's work folder: the parsed shards, and the teacher's lessons for each.

manifest.json: the parser, teacher and tables that the folder is bound to
splits/, texts/, parses/: as in a bootstrap's folder
lessons/: for each shard, the teacher's probabilities as arrays, and their counts in index.json
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from ..bootstrap.housekeeping import MANIFEST, bind, read_manifest
from ..bootstrap.parsing import (
    Reading,
    by_length,
    damaged,
    parse_corpus,
    parser_identity,
    read_json,
    read_parses,
)
from ..bootstrap.runner import Runner
from ..bundles import replacing
from ..errors import PathcorefError
from ..ones.occurrences import ANAPHORIC
from .lessons import Lesson
from .teacher import TeacherSource, load_teacher

TEACHING_VERSION = 1
_LESSON_TOKENS = 20_000  # a kill loses no more than this, however large a user's DocBin is


class Entry(NamedTuple):
    """A line of a shard's index: the Docs of one lesson, and what the teacher found in them."""

    start: int
    end: int
    words: int
    pronouns: int
    ones: int
    one_anaphors: int


@dataclass(frozen=True)
class Shard:
    work: Path
    name: str
    parses: Path

    @property
    def _index(self) -> Path:
        return self.work / "lessons" / self.name / "index.json"

    def _lesson_file(self, start: int, end: int) -> Path:
        return self._index.with_name(f"{start}-{end}.npz")

    def _entries(self) -> list[Entry]:
        try:
            return [Entry(**entry) for entry in read_json(self._index)]
        except TypeError as error:
            raise damaged(self._index) from error

    def count(self, what: str) -> int:
        """`what` is a field of Entry."""
        return sum(getattr(entry, what) for entry in self._entries())

    def is_labelled(self) -> bool:
        return self._index.exists() and all(
            self._lesson_file(entry.start, entry.end).exists() for entry in self._entries()
        )

    def label(self, teacher: TeacherSource) -> None:
        entries, start = [], 0
        for docs in by_length(read_parses(self.parses, self.work), _LESSON_TOKENS):
            end = start + len(docs)
            if not (file := self._lesson_file(start, end)).exists():
                load_teacher(teacher).lesson(docs).write(file)
            lesson = Lesson.read(file)
            entry = Entry(
                start,
                end,
                words=sum(len(doc.text.split()) for doc in docs),
                pronouns=len(lesson.links.anaphors),
                ones=len(lesson.uses.anaphors),
                one_anaphors=int((lesson.uses.options.argmax(axis=1) == ANAPHORIC).sum()),
            )
            entries.append(entry._asdict())
            start = end
        with replacing(self._index) as temporary:
            temporary.write_text(json.dumps(entries) + "\n", "utf-8")

    def lessons(self, having: str) -> Iterator[tuple[list[Doc], Lesson]]:
        """Those with some of what the field `having` counts."""
        parses = read_parses(self.parses, self.work)
        for entry in self._entries():
            docs = list(islice(parses, entry.end - entry.start))
            if getattr(entry, having):
                yield docs, Lesson.read(self._lesson_file(entry.start, entry.end))


def label_corpus(
    files: list[Path], work: Path, reading: Reading, teacher: TeacherSource, runner: Runner
) -> list[Shard]:
    """Parse and label what is not done yet. The caller is `occupying` the folder."""
    _claim(work, reading, teacher)
    try:
        # Before the parsing, so that a missing extra or encoder is reported at once.
        runner.run("Loading the teacher", _try_loading, [teacher])
        parses = parse_corpus(files, work, reading, runner)
        if not parses:
            raise PathcorefError("The raw files hold no text. Check the paths and --column.")
        # By name, so that the order of the files does not matter, and a copy is labelled once.
        names = {path: name for name, path in sorted(parses.items(), reverse=True)}
        shards = [Shard(work, name, parses[name]) for name in sorted(names.values())]
        waiting = [shard for shard in shards if not shard.is_labelled()]
        runner.run("Labelling", partial(Shard.label, teacher=teacher), waiting)
    finally:
        load_teacher.cache_clear()  # training needs the memory
    return shards


def _try_loading(teacher: TeacherSource) -> None:
    load_teacher(teacher)


def _claim(work: Path, reading: Reading, teacher: TeacherSource) -> None:
    """The first parse binds a folder to its parser, and the first lesson to the rest."""
    parser = parser_identity(reading.pipeline)
    identity = {
        "teaching_version": TEACHING_VERSION,
        **parser,
        "teacher_fingerprint": teacher.model_fingerprint,
        "tables_fingerprint": teacher.tables_fingerprint,
    }
    labelled, parsed = (any(work.glob(files)) for files in ("lessons/*/[!.]*", "parses/[!.]*"))
    if labelled or parsed:
        version = read_manifest(work / MANIFEST).get("teaching_version")
        if isinstance(version, int) and version > TEACHING_VERSION:
            raise PathcorefError(
                f"A newer release wrote {work}: teaching_version is {version}, and this one reads "
                f"up to {TEACHING_VERSION}. Upgrade spacy-pathcoref."
            )
    binding = identity if labelled else parser if parsed else {}
    bind(work, identity, binding, "another teacher, parser or tables")
