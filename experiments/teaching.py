"""What teaching on more and more raw text does to the default model, and to it in one field."""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from spacy_pathcoref.bootstrap.housekeeping import occupying
from spacy_pathcoref.bootstrap.parsing import Reading, digest
from spacy_pathcoref.bootstrap.runner import Runner
from spacy_pathcoref.bundles import checksum, replacing
from spacy_pathcoref.components.sources import OUR_FACTORIES
from spacy_pathcoref.corpora.pointers import document_of, held_out_documents
from spacy_pathcoref.errors import PathcorefError
from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.one_scores import one_outcomes, summarise_ones
from spacy_pathcoref.files.texts import read_texts
from spacy_pathcoref.models.encoder.options import EncoderOptions
from spacy_pathcoref.settings import Settings
from spacy_pathcoref.syntax.pipelines import DEFAULT_PIPELINE
from spacy_pathcoref.teaching.folder import label_corpus
from spacy_pathcoref.teaching.passes import teach_students
from spacy_pathcoref.teaching.settings import teaching_settings
from spacy_pathcoref.teaching.students import load_students
from spacy_pathcoref.teaching.teacher import TeacherSource, fingerprint
from spacy_pathcoref.training.examples import Parsed
from spacy_pathcoref.training.gender_swap import with_swaps
from spacy_pathcoref.training.recipes import RECIPES

from .workbench import DEV_SETS, Workbench, our_labels

# In words. Each size holds the text of the one before, which is labelled only once.
SIZES = (250_000, 500_000, 1_000_000, 2_000_000)
MANUALS_SIZE = 500_000
TEACHER = "accurate"
N_PROCESS = -1
CHANGES: Settings = {}  # to configs/training.cfg

_ONE_DEV_SET = "one-random-dev"
_MANUALS_DEV_SETS = ("manuals-dev", "licences-dev", "gum-dev")
_WORDS_IN_A_FILE = 62_500  # one shard, and a quarter of the smallest size
# So many times as likely to come early: most books are held out, and encyclopaedias abound.
_FAVOURED = {"books": 4, "slate": 2, "oanc": 2}


class RawText(NamedTuple):
    id: str
    text: str


def _place(text: RawText) -> tuple[float, str]:
    return zlib.crc32(text.id.encode()) / _FAVOURED.get(text.id.partition("/")[0], 1), text.id


def _shuffled(files: Iterable[Path], *label_files: str) -> list[RawText]:
    """In a fixed random order, without the documents that have dev or report labels."""
    held_out = held_out_documents(row for name in label_files for row in our_labels(name))
    texts = (RawText(record.id, record.text) for file in files for record in read_texts(file))
    kept = (text for text in texts if document_of(text.id) not in held_out)
    return sorted(kept, key=_place)


def _write_first(texts: Sequence[RawText], size: int, folder: Path) -> tuple[list[Path], int]:
    """Files with the first texts, and their words. A larger size changes only the last file."""
    numbered, n_words = [], 0
    for text in texts:
        if n_words >= size:
            break
        numbered.append((n_words // _WORDS_IN_A_FILE, text))
        n_words += len(text.text.split())
    files = []
    for number, group in groupby(numbered, key=lambda pair: pair[0]):
        files.append(folder / f"{number:04}.jsonl")
        with replacing(files[-1]) as temporary:
            temporary.write_text("".join(json.dumps(t._asdict()) + "\n" for _, t in group), "utf-8")
    return files, n_words


def _shipped_labels(
    bench: Workbench, recipe: Mapping[str, Sequence[str]]
) -> dict[str, list[Parsed]]:
    labelled = {component: bench.examples(*corpora) for component, corpora in recipe.items()}
    return {
        component: list(with_swaps(examples)) if component == "pronoun_resolver" else examples
        for component, examples in labelled.items()
    }


def _taught(
    bench: Workbench,
    name: str,
    base_model: str,
    texts: Sequence[RawText],
    size: int,
    recipe: Mapping[str, Sequence[str]],
) -> tuple[str, int]:
    """The model's folder, which is named by all that it was made from, and the words."""
    root, settings = (bench.work / "teaching").resolve(), teaching_settings(CHANGES)
    teacher = TeacherSource.of(TEACHER, None, EncoderOptions())
    students = load_students(base_model, None, settings)
    # Another teacher or other tables get a folder of their own.
    work = root / f"work-{digest(teacher.model_fingerprint, teacher.tables_fingerprint)[:8]}"
    with occupying(work, "teaching run"):
        files, n_words = _write_first(texts, size, root / name)
        corpora = [bench.work / "corpus" / f"{c}.jsonl" for each in recipe.values() for c in each]
        base = fingerprint(*(student.base for student in students.values()))
        inputs = digest(work.name, base, settings, list(map(checksum, files + corpora)))
        model = root / "models" / f"{name}-{size}-{inputs[:8]}"
        if not (model / "report.txt").exists():
            reading = Reading(DEFAULT_PIPELINE, settings["teaching"]["shard_length"])
            with closing(Runner(N_PROCESS)) as runner:
                shards = label_corpus(files, work, reading, teacher, runner)
            reports = []
            for outcome in teach_students(students, shards, _shipped_labels(bench, recipe)):
                outcome.model.to_disk(model / outcome.component)
                reports.append(outcome.report + "\n")
            with replacing(model / "report.txt") as temporary:
                temporary.write_text("".join(reports), "utf-8")
    print(f"{model}\n{(model / 'report.txt').read_text('utf-8')}", flush=True)
    return str(model), n_words


def _curve_row(bench: Workbench, model: str, n_words: int) -> list[str]:
    scored = bench.run(bench.examples(_ONE_DEV_SET), components=OUR_FACTORIES, model=model)
    ones = map(percent, summarise_ones(one_outcomes(scored)).values())
    row = [f"{n_words / 1e6:.2f}", *bench.f_scores(DEV_SETS, model=model), *ones]
    print(" | ".join(row), flush=True)  # the table is long in coming
    return row


def raw_texts(bench: Workbench) -> list[RawText]:
    if not (files := sorted(bench.data.glob("raw/*.jsonl*"))):
        raise PathcorefError(f"{bench.data} has no raw corpus. Give --data the sources' folder.")
    return _shuffled(files, "ones", "pronouns")


def taught_default(bench: Workbench, texts: Sequence[RawText], size: int) -> tuple[str, int]:
    return _taught(bench, "raw", str(bench.untaught), texts, size, RECIPES["default"])


def _curve(bench: Workbench) -> str:
    texts = raw_texts(bench)
    rows = [_curve_row(bench, str(bench.untaught), 0)]
    rows += [_curve_row(bench, *taught_default(bench, texts, size)) for size in SIZES]
    header = ["Million words", *DEV_SETS, '"One": use', "anaphoric", "end to end"]
    return table(header, rows, n_text_columns=0)


def _manuals(bench: Workbench) -> str:
    """As a user would, with no labels."""
    texts = _shuffled([bench.work / "debian.jsonl"], "pronouns-debian")
    model, n_words = _taught(bench, "manuals", "default", texts, MANUALS_SIZE, {})
    rows = [
        [name, *bench.f_scores(_MANUALS_DEV_SETS, model=each)]
        for name, each in (
            ("Shipped", "default"),
            (f"Taught on {n_words / 1e6:.1f} million words", model),
        )
    ]
    return table(["Model", *_MANUALS_DEV_SETS], rows)


def run(bench: Workbench) -> Figures:
    if not (manuals := bench.work / "debian.jsonl").exists():
        raise PathcorefError(f"{manuals} is missing. Run scripts/debian_texts.py {manuals}.")
    yield "teaching-curve", _curve(bench)
    yield "teaching-manuals", _manuals(bench)
