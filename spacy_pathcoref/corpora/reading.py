"""Reading a labelled corpus in any registered format, and writing it in ours."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import PathcorefError
from ..files.paths import corpus_files, ending, open_path, refuse_remote, uncompressed
from . import conll2012
from .checks import checked
from .jsonl import read_jsonl, to_row
from .labels import LabelledText
from .registry import READER_BY_ENDING, readers

Reader = Callable[[Path], Iterable[LabelledText]]


def read_labelled(path: Path | str, reader: str | None = None) -> list[LabelledText]:
    """All texts of a file or a folder.

    reader: A registered name ("pathcoref.gap.v1") or its middle ("gap"). If None, each file's
        ending decides.
    """
    path = Path(path)
    if reader is not None:
        # A user's reader gets the checks that ours make themselves.
        texts = [checked(text) for text in _find_reader(reader)(path)]
    else:
        texts = list(_read_by_endings(_labelled_files(path)))
    if not texts:
        raise PathcorefError(f"{path}: holds no labelled text. Check the path and the reader.")
    return texts


def write_labelled(texts: Iterable[LabelledText], path: Path | str) -> None:
    """Write JSON Lines, compressed if the name says so. All but `place` reads back as it was."""
    path = Path(path)
    refuse_remote(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # A failure halfway must not leave what looks like a shorter corpus.
        with TemporaryDirectory(prefix=".", dir=path.parent) as folder:
            draft = Path(folder, path.name)
            with open_path(draft, "wb") as stream:
                for text in texts:
                    line = json.dumps(to_row(text), ensure_ascii=False) + "\n"
                    stream.write(line.encode("utf-8", "backslashreplace"))
            draft.replace(path)
    except OSError as error:
        raise PathcorefError(
            f"{path}: cannot be written ({error.strerror}). Choose another path, or make room."
        ) from error


def _find_reader(name: str) -> Reader:
    known = readers.get_all()
    if name in known:
        return known[name]
    matches = sorted(full for full in known if name in full.split(".")[1:-1])
    if len(matches) != 1:
        raise PathcorefError(
            f"{'Several readers are' if matches else 'No reader is'} named {name!r}. "
            f"Use one of {', '.join(matches or sorted(known))}."
        )
    return known[matches[0]]


def _labelled_files(path: Path) -> list[Path]:
    files = corpus_files(path, READER_BY_ENDING)
    # LitBank's reader opens the .txt beside each .ann itself.
    token_files = {uncompressed(f).with_suffix(".txt") for f in files if ending(f) == ".ann"}
    return [file for file in files if file not in token_files]


def _read_by_endings(files: list[Path]) -> Iterator[LabelledText]:
    # Which CoNLL-2012 files count depends on the others, so they are read together.
    conll_files = [file for file in files if ending(file) in conll2012.ENDINGS]
    for file in files:
        if ending(file) not in conll2012.ENDINGS:
            yield from _reader_for(file)(file)
        elif file == conll_files[0]:
            yield from conll2012.read_conll2012_files(conll_files)


def _reader_for(file: Path) -> Reader:
    if ending(file) == ".json":  # only if it is named itself: a folder has others, like meta.json
        return read_jsonl
    if ending(file) not in READER_BY_ENDING:
        raise PathcorefError(
            f"{file}: its ending names no format. "
            f"Name a reader: {', '.join(sorted(readers.get_all()))}."
        )
    return readers.get(READER_BY_ENDING[ending(file)])
