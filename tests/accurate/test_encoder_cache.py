"""Fetching and preparing the encoder, and what goes wrong there."""

import shutil
import subprocess
import sys

import pytest
from pipeline_helpers import in_new_process, ours
from tiny_encoder import write_base

from spacy_pathcoref import PathcorefError
from spacy_pathcoref.cli import main


def download(tiny, base=None):
    return ["download", "--model", str(tiny.model), "--encoder-folder", str(base or tiny.base)]


def one_line(capsys):
    (line,) = capsys.readouterr().err.splitlines()
    return line


def test_the_base_is_fetched_once_at_its_revision(tiny, empty_cache, parser, monkeypatch):
    calls = []

    def fetch(name, revision, **_):
        calls.append((name, revision))
        return str(tiny.base)

    monkeypatch.setattr("huggingface_hub.snapshot_download", fetch)
    assert main(["download", "--model", str(tiny.model)]) == 0
    nlp = ours(parser, model=str(tiny.model), threads=2)
    assert nlp(parser("Ann lost her key."))._.coref.pronouns[0].referent.text == "Ann"
    assert calls == [("example/tiny", "0" * 40)]


def test_no_network_gets_one_line(tiny, empty_cache, monkeypatch, capsys):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert main(["download", "--model", str(tiny.model)]) == 1
    assert "Cannot download example/tiny" in (line := one_line(capsys)) and "encoder_folder" in line


@pytest.mark.parametrize("package", ["onnxruntime", "huggingface_hub", "tokenizers", "safetensors"])
def test_a_missing_extra_gets_one_line(tiny, empty_cache, monkeypatch, capsys, package):
    monkeypatch.setitem(sys.modules, package, None)
    assert main(download(tiny)) == 1
    assert package in (line := one_line(capsys)) and "[accurate]" in line


def test_a_wrong_base_is_refused(tiny, empty_cache, tmp_path, capsys):
    assert main(download(tiny, tmp_path)) == 1
    assert "has no config.json" in one_line(capsys)
    assert main(download(tiny, write_base(tmp_path / "other", seed=5))) == 1
    assert "not the model that the adapters were trained on" in one_line(capsys)
    cut = shutil.copytree(tiny.base, tmp_path / "cut")
    (cut / "model.safetensors").write_bytes((cut / "model.safetensors").read_bytes()[:5000])
    assert main(download(tiny, cut)) == 1
    assert "Cannot read the encoder" in one_line(capsys)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"provider": "CPU"}, "no provider 'CPU'.*CPUExecutionProvider"),
        ({"threads": -1}, "threads"),
    ],
)
def test_bad_options(tiny, parser, config, message):
    with pytest.raises(PathcorefError, match=message):
        ours(parser, **config, **tiny.config)


def test_a_model_without_an_encoder_needs_no_download(capsys):
    assert main(["download", "--model", "default"]) == 1
    assert "needs no download" in one_line(capsys)


def test_a_damaged_cache_says_what_to_delete(tiny, empty_cache, capsys):
    assert main(download(tiny)) == 0
    (graph,) = empty_cache.rglob("*.onnx")
    graph.write_bytes(graph.read_bytes()[:999])
    assert main([*download(tiny), "--threads", "2"]) == 1
    assert f"Delete {graph.parent}" in one_line(capsys)


def test_two_processes_prepare_it_after_one_was_killed(tiny, empty_cache):
    killed = (
        "import os, shutil, sys; from spacy_pathcoref.cli import main; "
        "shutil.copyfile = lambda *_: os._exit(9); main(sys.argv[1:])"
    )
    assert subprocess.run([sys.executable, "-c", killed, *download(tiny)]).returncode == 9
    command = [sys.executable, "-m", "spacy_pathcoref", *download(tiny)]
    both = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in both] == [0, 0]
    (graph,) = empty_cache.rglob("*.onnx")
    assert graph.with_name("tokenizer.json").exists()


def test_the_default_model_needs_none_of_the_extra(tmp_path):
    code = """
import json, sys
for name in ("onnx", "onnxruntime", "huggingface_hub", "tokenizers", "safetensors", "torch"):
    sys.modules[name] = None
import spacy, spacy_pathcoref.cli
nlp = spacy.load("en_core_web_sm")
for name in ("pronoun_resolver", "one_classifier", "one_anaphor_resolver"):
    nlp.add_pipe(name)
print(json.dumps(nlp("Ann lost her key.")._.coref.resolved_text()))
"""
    assert in_new_process(code, tmp_path) == "Ann lost Ann's key."
