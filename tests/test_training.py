"""Training, converting and scoring, with `pathcoref` and with spaCy's own commands."""

import json
import re
from pathlib import Path

import pytest
import spacy
from pipeline_helpers import COMPONENTS, answers, ours
from spacy.cli.evaluate import evaluate as spacy_evaluate
from spacy.cli.train import train as spacy_train
from spacy.tokens import DocBin

from spacy_pathcoref import locations

WRITTEN = Path(__file__).parents[1] / "assets" / "written"
TEXT = "The red car is faster than the blue one. Mary sold her house."
ANSWERS = [("her", "Mary"), ("one", "car")]
QUICK = """
[vectors]
n_words = 500
n_slots = 500
[one_vectors]
n_words = 500
n_slots = 500
[pronouns]
rounds = 1
[link_network]
min_steps = 60
[entity_network]
min_steps = 100
[use_network]
min_steps = 60
[antecedent_network]
min_steps = 60
"""
# The obvious answers miss the labels of the second line and of the last two.
TINY = """\
[Mary](1) sold [her](1) house.
Peter told [Mary](1) that [he](1) was tired.
[The sailors](1) lost [their](1) ship.
Tom sold [a red car](A) and bought a blue [one](anaphoric).
[One](partitive) of the boys left.
[Tom](A) sold a red car and bought a blue [one](anaphoric).
Tom sold a red car and bought a blue [one](numeric).
"""
TINY_SCORES = {
    "antecedent_acc": 2 / 3,
    "referent_f": 2 / 3,
    "one_use_acc": 3 / 4,
    "one_anaphoric_f": 2 * 2 / (3 + 2),
    "one_end_to_end_f": 2 * 1 / (3 + 2),
}


def written(name, start, stop):
    return "".join((WRITTEN / f"{name}.txt").read_text("utf-8").splitlines(True)[start:stop])


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    files = {
        "train.txt": written("pronouns-everyday", 0, 220) + written("ones", 0, 150),
        "dev.txt": written("pronouns-work", 0, 40) + written("ones", 400, 440),
        "fifty.txt": written("pronouns-work", 100, 125) + written("ones", 200, 225),
        "pronouns.txt": written("pronouns-work", 100, 125),
        "tiny.txt": TINY,
        "quick.cfg": QUICK,
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def meta(folder):
    return json.loads((folder / "meta.json").read_text())


@pytest.mark.parametrize("architecture", ["default", "paper"])
def test_a_model_trained_afresh_loads_and_scores(pathcoref, parser, data, tmp_path, architecture):
    options = ("--architecture", architecture, "--config", data / "quick.cfg")
    printed = pathcoref("train", data / "train.txt", "-o", tmp_path, *options)
    assert json.dumps({"model": str(tmp_path)}) in printed.out
    for name in COMPONENTS:
        trained_on = meta(tmp_path / name)["trained_on"]
        assert 20 < trained_on < 700
        assert f"{name}: trained on {trained_on} examples" in printed.err
    # The paper's trees for "one" learn too little from 150 texts to be held to one sentence.
    sure = ANSWERS if architecture == "default" else ANSWERS[:1]
    assert answers(ours(parser, model=str(tmp_path))(parser(TEXT)))[: len(sure)] == sure
    scores = json.loads(pathcoref("evaluate", data / "dev.txt", "--model", tmp_path).out)
    assert scores["referent_f"] > 0.5 and scores["one_use_acc"] > 0.5
    assert scores["one_end_to_end_f"] > 0.2


def test_fifty_texts_build_on_the_shipped_model(pathcoref, nlp, parser, data, tmp_path):
    report = pathcoref("train", data / "fifty.txt", "-o", tmp_path, "--base", "default").err
    counts = re.findall(r"trained on (\d+) examples, skipped 0", report)
    assert [10 <= int(count) < 100 for count in counts] == [True] * 3
    adapted, shipped = ours(parser, model=str(tmp_path))(parser(TEXT)), nlp(TEXT)
    assert answers(adapted) == ANSWERS
    for new, old in zip(adapted, shipped, strict=True):
        if new._.coref:
            assert 0 < abs(new._.coref.confidence - old._.coref.confidence) < 0.2


def test_skipped_labels_and_untaught_components_are_reported(pathcoref, parser, data, tmp_path):
    corpus, model = tmp_path / "mine.txt", tmp_path / "model"
    inside_a_word = "[Tom](1) saw t[he](1) dog.\n"
    corpus.write_text((data / "pronouns.txt").read_text("utf-8") + 2 * inside_a_word, "utf-8")
    report = pathcoref("train", corpus, "-o", model, "--base", "default").err
    assert "skipped 2 labels" in report
    assert f"{corpus}:26: no pronoun token at character 9" in report and f"{corpus}:27" in report
    assert "one_classifier: no labels, so it is copied from the model 'default'" in report
    assert answers(ours(parser, model=str(model))(parser(TEXT))) == ANSWERS


@pytest.mark.parametrize(
    ("corpus", "options", "expected"),
    [
        (TINY, [], ["Too little data: 3 usable labels of pronouns", "--base default"]),
        (TINY, ["--base", "paper"], ["Only a default model", "Leave out the base"]),
        (TINY, ["--base", "best"], ["Unknown model 'best'"]),
        (TINY + "[Tom](1) lost [his ](1)hat.\n", [], ["mine.txt:8", "white space"]),
        (TINY + "[Tom(1) left.\n", [], ["mine.txt:8", "never closed"]),
        ("[Tom](1) left.\n", [], ["no third-person pronoun", "Add labels"]),
    ],
    ids=["too little", "paper base", "unknown base", "misaligned", "malformed", "no anaphors"],
)
def test_training_is_refused_in_one_line(pathcoref, tmp_path, corpus, options, expected):
    (tmp_path / "mine.txt").write_text(corpus)
    model = tmp_path / "model"
    (line,) = pathcoref(
        "train", tmp_path / "mine.txt", "-o", model, *options, status=1
    ).err.splitlines()
    assert all(part in line for part in expected), line
    assert not model.exists()


def test_converted_corpora_get_the_scores_worked_out_by_hand(pathcoref, data, tmp_path):
    jsonl, docbin, output = (tmp_path / name for name in ("tiny.jsonl", "tiny.spacy", "scores"))
    assert "Wrote 7 texts" in pathcoref("convert", data / "tiny.txt", "-o", jsonl).out
    pathcoref("convert", jsonl, "-o", docbin)
    printed = pathcoref("evaluate", data / "tiny.txt", jsonl, docbin, "-o", output).out
    assert output.read_text() == printed
    found = [
        {name: json.loads(line)[name] for name in TINY_SCORES} for line in printed.splitlines()
    ]
    assert found == [pytest.approx(TINY_SCORES, abs=1e-4)] * 3


@pytest.mark.parametrize("command", ["convert", "evaluate"])
def test_no_input_is_overwritten(pathcoref, data, command):
    corpus = data / "tiny.txt"
    assert "is one of the inputs" in pathcoref(command, corpus, "-o", corpus, status=1).err
    assert corpus.read_text() == TINY


def test_spacys_scorer_reads_clusters_from_spans(nlp):
    reference = nlp.make_doc("Peter told Mary that he lost his hat.")
    reference.spans["coref_clusters_1"] = [reference[0:1], reference[4:5]]
    reference.spans["coref_clusters_2"] = [reference[2:3], reference[6:7]]
    scores = nlp.evaluate([spacy.training.Example(nlp.make_doc(reference.text), reference)])
    assert (scores["referent_f"], scores["one_use_acc"]) == (0.5, None)


@pytest.fixture(scope="module")
def trained(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("spacy")
    paths = {"train": "train.txt", "dev": "dev.txt", "settings": "quick.cfg"}
    overrides = {f"paths.{key}": str(data / name) for key, name in paths.items()}
    spacy_train(locations.CONFIGS / "pipeline.cfg", folder, overrides=overrides)
    return folder / "model-best"


def test_spacy_train_makes_a_pipeline_and_a_model(trained, parser):
    assert all(20 < meta(trained / name / "model")["trained_on"] < 700 for name in COMPONENTS)
    nlp = spacy.load(trained)
    assert answers(nlp(TEXT)) == ANSWERS
    assert answers(ours(parser, model=str(trained))(parser(TEXT))) == ANSWERS
    # The parser reads the norms, which sourcing a component leaves behind.
    text = "My favourite neighbour apologised, cos he realised it."
    assert [(t.norm_, t.dep_) for t in nlp(text)] == [(t.norm_, t.dep_) for t in parser(text)]


def test_spacy_evaluate_agrees_with_ours(pathcoref, trained, data, tmp_path):
    docbin, output = tmp_path / "dev.spacy", tmp_path / "scores.json"
    pathcoref("convert", data / "dev.txt", "-o", docbin)
    assert len(DocBin().from_disk(docbin)) == 80
    spacy_evaluate(str(trained), docbin, output)
    own = json.loads(pathcoref("evaluate", data / "dev.txt", "--pipeline", trained).out)
    for scores in (json.loads(output.read_text()), meta(trained)["performance"]):
        assert {name: round(scores[name], 4) for name in TINY_SCORES} == {
            name: own[name] for name in TINY_SCORES
        }
    assert own["referent_f"] > 0.5 and own["one_use_acc"] > 0.5


def test_a_model_is_not_ignored_for_the_pipelines_own(pathcoref, trained, data):
    options = ("--pipeline", trained, "--model", "paper")
    assert "has its own models" in pathcoref("evaluate", data / "tiny.txt", *options, status=1).err
