"""The training network agrees with `transformers` and with the runtime, resumes, and learns."""

import sys

import numpy as np
import pytest
import torch
from pipeline_helpers import COMPONENTS, ours
from tiny_encoder import LABELS
from transformers import AutoModel

from spacy_pathcoref.cli import main
from spacy_pathcoref.components.sources import load_model
from spacy_pathcoref.corpora.reading import read_labelled
from spacy_pathcoref.models.encoder import runtime
from spacy_pathcoref.models.encoder.cache import fingerprint, prepare
from spacy_pathcoref.models.encoder.options import EncoderOptions
from spacy_pathcoref.models.encoder.pretrained import Pretrained, load_tokenizer
from spacy_pathcoref.settings import load_settings
from spacy_pathcoref.tables.lookup import TableLookup, load_bundle
from spacy_pathcoref.training.encoder import fitting
from spacy_pathcoref.training.encoder.examples import label_windows
from spacy_pathcoref.training.encoder.network import EncoderNetwork
from spacy_pathcoref.training.encoder.storing import restored_network
from spacy_pathcoref.training.examples import parse

SETTINGS = load_settings("training.cfg")["encoder"]
torch.set_num_threads(1)  # on tiny matrices, more would only wait for each other


@pytest.fixture(scope="module")
def model(tiny):
    return load_model(tiny.model, "pronoun_resolver")


@pytest.fixture(scope="module")
def labelled(tiny, parser):
    examples = parse(read_labelled(LABELS)[:60], parser)
    tokenizer, random = load_tokenizer(tiny.base / "tokenizer.json"), np.random.default_rng(0)
    by_text = label_windows(examples, TableLookup(load_bundle()), tokenizer, random, [])
    return [example for text in by_text for example in text]


@torch.no_grad()
def test_without_adapters_it_is_roberta(tiny, model, labelled):
    network = EncoderNetwork(Pretrained(tiny.base), SETTINGS | model.meta["encoder"])
    roberta = AutoModel.from_pretrained(tiny.base, attn_implementation="eager")
    window = labelled[0].window
    theirs = roberta(torch.tensor(window.ids[None]), output_attentions=True)
    anaphors, mentions, attention = network.encode([labelled[1].window, window])[1]
    states, (start, end) = theirs.last_hidden_state[0], window.spans[0]
    assert torch.allclose(anaphors, states[window.anaphors], atol=1e-4)
    assert torch.allclose(mentions[0], states[start:end].mean(dim=0), atol=1e-4)
    shares, anaphor = theirs.attentions[0][0], window.anaphors[0]
    both_ways = [
        shares[:, anaphor, start:end].sum(dim=1),
        shares[:, start:end, anaphor].mean(dim=1),
    ]
    assert torch.allclose(attention[0, 0, :4], torch.cat(both_ways), atol=1e-5)


@torch.no_grad()
@pytest.mark.parametrize(("quantised", "tolerance"), [(False, 0.002), (True, 0.05)])
def test_the_runtime_scores_as_the_network(
    tiny, model, labelled, monkeypatch, quantised, tolerance
):
    network = restored_network(model, Pretrained(tiny.base), SETTINGS).eval()
    files = prepare(model, str(tiny.base), quantised=quantised)
    monkeypatch.setattr(runtime, "prepare", lambda *_, **__: files)
    encoder, windows = runtime.Encoder(model, EncoderOptions()), [e.window for e in labelled[:8]]
    for window, expected in zip(windows, network(windows), strict=True):
        for found, wanted in zip(encoder.score(window), expected, strict=True):
            assert wanted.std() > 0.07
            assert found == pytest.approx(wanted.numpy(), abs=tolerance)


def test_training_resumes_to_the_same_weights(tiny, model, labelled, tmp_path, monkeypatch):
    def fit(name):
        network = restored_network(model, Pretrained(tiny.base), SETTINGS)
        fitting.fit_encoder(network, labelled, SETTINGS | {"step_subwords": 40}, tmp_path / name)
        return network.state_dict()

    whole, save, saved = fit("whole"), fitting._save, []

    def save_and_stop(*arguments):
        save(*arguments)
        saved.append(arguments[2])
        if len(saved) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(fitting, "_save", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        fit("stopped")
    resumed = fit("stopped")
    assert len(saved) == len(set(saved)) > 1
    assert all(torch.equal(resumed[name], weights) for name, weights in whole.items())
    assert not np.allclose(
        whole["layers.1.widen.up"], model.arrays["encoder.layers.1.widen.up"], atol=1e-3
    )


@pytest.fixture
def train(tiny, tmp_path):
    line = "[{}](1) put the lamp down and took [the map](2). [She](1) folded [it](2).\n"
    (tmp_path / "labels.txt").write_text("".join(map(line.format, ["Ann", "Rosa", "Edith"] * 4)))
    (tmp_path / "bold.cfg").write_text(
        "[adapting_encoder]\nepochs = 25\nstep_subwords = 60\n"
        "head_rate = 0.01\nadapter_rate = 0.005\n"
    )
    options = [
        "--base",
        tiny.model,
        "--encoder-folder",
        tiny.base,
        "--config",
        tmp_path / "bold.cfg",
    ]
    return list(map(str, ["train", tmp_path / "labels.txt", "-o", tmp_path / "out", *options]))


def test_fine_tuning_takes_hold_in_one_shared_encoder(tiny, model, parser, train, tmp_path, capsys):
    assert main(train) == 0
    assert "trained on 24 examples, skipped 0" in capsys.readouterr().err
    out = tmp_path / "out"
    assert sorted(path.name for path in out.iterdir()) == sorted(COMPONENTS)
    (shared,) = {fingerprint(load_model(out, name)) for name in COMPONENTS}
    assert shared != fingerprint(model)

    def sameness(folder):
        nlp = ours(parser, **tiny.config | {"model": str(folder)})
        it = nlp(parser("Ann put the lamp down and took the map. She folded it."))._.coref.pronouns[
            1
        ]
        return {c.span.text: c.evidence["encoder"] for c in it.candidates}["the map"]

    assert sameness(tiny.model) < 0.8 < 0.9 < sameness(out)


def test_too_few_labels_are_remembered_and_leave_the_encoder(tiny, model, parser, train, tmp_path):
    (tmp_path / "labels.txt").write_text("Ann put [the lamp](1) by the map. She folded [it](1).\n")
    assert main(train) == 0
    assert fingerprint(load_model(tmp_path / "out", COMPONENTS[0])) == fingerprint(model)
    nlp = ours(parser, **tiny.config | {"model": str(tmp_path / "out")})
    it = nlp(parser("Ann put the lamp by the map. She folded it."))._.coref.pronouns[1]
    assert it.referent.text == "the lamp" and it.confidence > 0.999


def test_fine_tuning_without_torch_names_the_extra(train, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert main(train) == 1
    assert "[train]" in capsys.readouterr().err
