"""The stored form of models and tables."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy
from pipeline_helpers import records

from spacy_pathcoref import PathcorefError, bundles
from spacy_pathcoref.bundles import Bundle

V1 = Path(__file__).with_name("fixtures") / "v1"
FILES = {"encoder.onnx": b"\x00\xffgraph", "empty": b""}


@pytest.fixture
def bundle():
    return Bundle("model", {"seed": 1}, {"a": np.arange(3), "b": np.ones(2)}, dict(FILES))


def test_files_are_kept(bundle, tmp_path):
    bundle.to_disk(tmp_path)
    for copy in (
        Bundle.from_disk("model", tmp_path),
        Bundle.from_bytes("model", bundle.to_bytes()),
        pickle.loads(pickle.dumps(bundle)),
        bundle.only(["a"]),
    ):
        assert (copy.files, copy.meta, list(copy.arrays["a"])) == (FILES, {"seed": 1}, [0, 1, 2])
    assert json.loads((tmp_path / "meta.json").read_text())["format_version"] == 2


def test_a_damaged_file_is_noticed_and_saving_mends_it(bundle, tmp_path):
    bundle.to_disk(tmp_path)
    next(tmp_path.glob("encoder*")).write_bytes(b"other")
    with pytest.raises(PathcorefError, match="encoder.*checksum"):
        Bundle.from_disk("model", tmp_path)
    bundle.to_disk(tmp_path)
    assert Bundle.from_disk("model", tmp_path).files == FILES


def test_saving_deletes_its_own_old_files_and_no_others(bundle, tmp_path):
    bundle.to_disk(tmp_path)
    (tmp_path / "mine.20240101.npy").touch()
    Bundle("model", {}, {}).to_disk(tmp_path)
    assert {file.name for file in tmp_path.iterdir()} == {"meta.json", "mine.20240101.npy"}


def test_a_file_name_cannot_leave_the_folder(tmp_path):
    with pytest.raises(PathcorefError, match="Cannot store.*Use letters"):
        Bundle("model", {}, {}, {"../up": b""}).to_disk(tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_bytes_of_an_older_key_scheme_are_refused(bundle, monkeypatch):
    data = bundle.to_bytes()
    monkeypatch.setattr(bundles, "KEY_SCHEME", bundles.KEY_SCHEME + 1)
    with pytest.raises(PathcorefError, match="older release.*key_scheme.*pathcoref train"):
        Bundle.from_bytes("model", data)


@pytest.fixture
def mapped(monkeypatch):
    """The files that have been mapped. As on Windows, they cannot be replaced or deleted."""
    held = set()
    load, replace, unlink = np.load, Path.replace, Path.unlink

    def mapping(file, mmap_mode=None):
        if mmap_mode:
            held.add(file)
        return load(file, mmap_mode=mmap_mode)

    def free(path):
        if path.resolve() in held:
            raise PermissionError(13, "Access is denied")
        return path

    monkeypatch.setattr(np, "load", mapping)
    monkeypatch.setattr(Path, "replace", lambda path, target: replace(path, free(target)))
    monkeypatch.setattr(Path, "unlink", lambda path, **options: unlink(free(path), **options))
    return held


def test_a_pipeline_is_saved_over_its_own_mapped_files(parser, mapped, tmp_path):
    folder, text = shutil.copytree(V1 / "pipeline", tmp_path / "saved"), "Ada sold her red one."
    found = []
    for _ in range(3):  # over format 1, and then over the very same files
        nlp = spacy.load(folder)
        nlp.to_disk(folder)
        found.append(records(nlp(parser(text))))
    assert mapped and found == found[:1] * 3


def test_a_mapped_file_is_deleted_by_a_later_save(mapped, tmp_path):
    Bundle("model", {}, {"a": np.zeros((2, 3))}).to_disk(tmp_path)
    Bundle.from_disk("model", tmp_path)
    reshaped = Bundle("model", {}, {"a": np.zeros((3, 2))})
    reshaped.to_disk(tmp_path)
    assert Bundle.from_disk("model", tmp_path).arrays["a"].shape == (3, 2)
    mapped.clear()
    reshaped.to_disk(tmp_path)
    assert sorted(file.suffix for file in tmp_path.iterdir()) == [".json", ".npy"]
