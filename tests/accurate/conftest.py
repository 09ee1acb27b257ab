from pathlib import Path
from typing import NamedTuple

import pytest
from tiny_encoder import write_base, write_model


class Tiny(NamedTuple):
    base: Path
    model: Path

    @property
    def config(self):
        return {"model": str(self.model), "encoder_folder": str(self.base)}


def use_cache(patch, folder):
    """For this process and for new ones, which also get no network."""
    patch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(folder))
    patch.setenv("HF_ASSETS_CACHE", str(folder))
    patch.setenv("HF_HUB_OFFLINE", "1")
    return folder


@pytest.fixture(scope="module")
def tiny(stored_tiny):
    with pytest.MonkeyPatch.context() as patch:
        use_cache(patch, stored_tiny.base.with_name("cache"))
        yield stored_tiny


@pytest.fixture(scope="session")
def stored_tiny(tmp_path_factory, parser):
    folder = tmp_path_factory.mktemp("tiny")
    with pytest.MonkeyPatch.context() as patch:
        use_cache(patch, folder / "cache")
        base = write_base(folder / "base")
        return Tiny(base, write_model(folder / "model", base, parser))


@pytest.fixture
def empty_cache(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_pathcoref.models.encoder.runtime._loaded", {})
    return use_cache(monkeypatch, tmp_path / "cache")
