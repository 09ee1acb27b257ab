"""Which wins when a pipeline is loaded: its saved copies, or the settings `model` and `tables`."""

import pickle
import shutil
from pathlib import Path

import pytest
import spacy
from pipeline_helpers import COMPONENTS
from spacy.lang.en import English
from spacy.util import load_config, load_model_from_config

from spacy_pathcoref import PathcorefError
from spacy_pathcoref.components.sources import load_source

V1 = Path(__file__).with_name("fixtures") / "v1"
SAVED = {"model": str(V1 / "default"), "tables": str(V1 / "tables")}
OTHERS = [("model", "paper"), ("model", "default"), ("model", str(V1 / "paper")), ("tables", None)]

each_component = pytest.mark.parametrize("name", COMPONENTS)


def holds(nlp, name, sources):
    component = nlp.get_pipe(name)
    return all(
        component._bundle(kind).meta.items() >= load_source(kind, source, name).meta.items()
        for kind, source in sources.items()
    )


@pytest.fixture(scope="module")
def original():
    nlp = spacy.blank("en")
    for name in COMPONENTS:
        nlp.add_pipe(name, config=SAVED)
    return nlp


@pytest.fixture(scope="module")
def saved(original, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    original.to_disk(folder)
    return folder


def configured(folder, name, kind, source):
    overrides = {f"components.{name}.{kind}": source}
    return load_model_from_config(load_config(folder / "config.cfg", overrides=overrides))


@each_component
@pytest.mark.parametrize(("kind", "source"), OTHERS)
def test_an_override_is_honoured_and_changes_nothing_else(original, saved, name, kind, source):
    from_disk = spacy.load(saved, config={f"components.{name}.{kind}": source})
    from_bytes = configured(saved, name, kind, source)
    from_bytes.from_bytes(original.to_bytes(exclude=["vocab", "tokenizer"]))
    for nlp in (from_disk, from_bytes):
        assert holds(nlp, name, SAVED | {kind: source}) and not holds(nlp, name, SAVED)
        assert all(holds(nlp, other, SAVED) for other in COMPONENTS if other != name)


@pytest.mark.parametrize("name", ["mine", "2024", "my $model", "Zoë's #1; 50%", "true"])
def test_an_override_is_saved_and_outlives_its_folder(saved, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(V1 / "paper", name)
    nlp = spacy.load(saved)
    nlp.replace_pipe("one_classifier", "one_classifier", config={"model": name})
    nlp.to_disk("first")
    shutil.move(name, "moved")
    assert holds(spacy.load("first"), "one_classifier", {"model": str(V1 / "paper")})
    spacy.load(saved, config={"components.one_classifier.model": "moved"}).to_disk("second")
    shutil.rmtree("moved")
    assert holds(spacy.load("second"), "one_classifier", {"model": str(V1 / "paper")})


@each_component
@pytest.mark.parametrize(
    ("kind", "source", "cause"),
    [
        ("model", "best", "Unknown model 'best'"),
        ("tables", "nowhere", "No tables in nowhere"),
    ],
)
def test_a_bad_override_is_refused_while_loading(saved, name, kind, source, cause):
    with pytest.raises(PathcorefError, match=cause):
        spacy.load(saved, config={f"components.{name}.{kind}": source})


def test_another_components_model_is_refused_while_loading(saved):
    override = {"components.pronoun_resolver.model": str(V1 / "paper/one_classifier")}
    with pytest.raises(PathcorefError, match="cannot run the model"):
        spacy.load(saved, config=override)


@pytest.mark.parametrize("make", [English, lambda: spacy.blank("en")], ids=["bare", "blank"])
def test_a_component_that_was_added_by_hand_takes_the_copies(original, saved, make):
    name, (first, second) = "pronoun_resolver", (make(), make())
    first.add_pipe(name)
    first.from_disk(saved)
    second.add_pipe(name).from_bytes(original.get_pipe(name).to_bytes())
    assert holds(first, name, SAVED) and holds(second, name, SAVED)


def test_a_later_load_takes_the_copies(saved):
    name = "pronoun_resolver"
    nlp = spacy.load(saved, config={f"components.{name}.model": "paper"})
    nlp.get_pipe(name).from_disk(saved / name)
    assert holds(nlp, name, SAVED)


def test_a_component_from_a_config_can_be_pickled(saved):
    component = configured(saved, "one_classifier", "model", "paper").get_pipe("one_classifier")
    assert pickle.loads(pickle.dumps(component)).to_bytes() == component.to_bytes()


def test_bytes_of_format_1_take_overrides():
    name, data = "pronoun_resolver", (V1 / "pipeline.bin").read_bytes()
    nlp = configured(V1 / "pipeline", name, "model", "paper").from_bytes(data)
    assert holds(nlp, name, SAVED | {"model": "paper"})


def test_a_components_own_bytes_always_give_the_copies(original, saved):
    name = "pronoun_resolver"
    data = original.get_pipe(name).to_bytes()
    nlp = configured(saved, name, "model", "paper")
    assert nlp.get_pipe(name).from_bytes(data).to_bytes() == data


def test_a_setting_may_be_a_variable(saved):
    name, config = "pronoun_resolver", load_config(saved / "config.cfg")
    config["paths"]["mine"], config["components"][name]["model"] = "paper", "${paths.mine}"
    nlp = load_model_from_config(config)
    nlp.get_pipe(name).adopt(load_source("model", SAVED["model"], name))  # as training does
    data = nlp.to_bytes(exclude=["vocab", "tokenizer"])
    assert holds(load_model_from_config(config).from_bytes(data), name, SAVED)
    config["paths"]["mine"] = "default"
    assert holds(load_model_from_config(config).from_bytes(data), name, {"model": "default"})
