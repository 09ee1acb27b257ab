"""`pathcoref teach`, with default models as cheap teachers."""

import json
import os
import shutil
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from bootstrap_helpers import write_jsonl
from spacy.tokens import DocBin
from spacy.util import Config

from spacy_pathcoref import PathcorefError
from spacy_pathcoref.bootstrap.housekeeping import occupying
from spacy_pathcoref.cli import main
from spacy_pathcoref.components.sources import OUR_FACTORIES, load_model
from spacy_pathcoref.corpora.markup import read_markup
from spacy_pathcoref.corpora.reading import write_labelled
from spacy_pathcoref.models.encoder.options import EncoderOptions
from spacy_pathcoref.models.features import Choices, Features, softmax
from spacy_pathcoref.models.network import Network
from spacy_pathcoref.pronouns.default import DefaultModel
from spacy_pathcoref.pronouns.discourse import Discourse
from spacy_pathcoref.pronouns.link_features import LinkFeatures
from spacy_pathcoref.pronouns.link_scores import LinkScores
from spacy_pathcoref.pronouns.links import Choice, Link
from spacy_pathcoref.syntax.tokens import Tokens
from spacy_pathcoref.tables.lookup import TableLookup, load_bundle
from spacy_pathcoref.teaching import folder, passes
from spacy_pathcoref.teaching.hindsight import corrected_links
from spacy_pathcoref.teaching.lessons import Answers
from spacy_pathcoref.teaching.settings import teaching_settings
from spacy_pathcoref.teaching.students import load_students
from spacy_pathcoref.teaching.teacher import Teacher, TeacherSource, fingerprint

ROOT = Path(__file__).parents[1]
WEAK, SMALL_TABLES = ROOT / "tests/fixtures/v1/default", ROOT / "tests/fixtures/v1/tables"
PRONOUNS = list(read_markup(ROOT / "assets/written/pronouns-everyday.txt"))[:60]
ONES = list(read_markup(ROOT / "assets/written/ones.txt"))[:40]
TEXTS = [text.text for text in PRONOUNS + ONES]
FEW = {"fewest_pronouns": 5, "fewest_ones": 2, "fewest_one_anaphors": 1}


def teach(raw, out, *options, **changes):
    config = out.with_suffix(".cfg")
    teaching = FEW | {"shard_length": 2500, "passes": 2} | changes
    Config({"teaching": teaching | {"min_steps": 20}}).to_disk(config)
    workers = () if "--scheduler" in options else ("--n-process", 1)
    arguments = [raw, "-o", out, "--teacher", "default", "--config", config, *workers, *options]
    return main(["teach", *map(str, arguments)])


def weights(model):
    return {name: fingerprint(load_model(model, name)) for name in OUR_FACTORIES}


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("raw") / "texts.jsonl", TEXTS)


@pytest.fixture(scope="module")
def taught(raw, tmp_path_factory):
    out = tmp_path_factory.mktemp("taught") / "model"
    assert teach(raw, out) == 0
    return out


@pytest.fixture
def copy(taught, tmp_path):
    return Path(shutil.copytree(taught, tmp_path / "model"))


@pytest.fixture(scope="module")
def docs(parser):
    return list(parser.pipe(TEXTS))


def lesson_of(model, docs):
    return Teacher(TeacherSource.of(str(model), None, EncoderOptions())).lesson(docs)


def distances(model, docs):
    """By component: how far the network's probabilities are from the shipped teacher's."""
    lesson, found = lesson_of("default", docs), {}
    for name, student in load_students(str(model), None, teaching_settings()).items():
        wanted = student.from_lesson(docs, lesson, np.random.default_rng(0))
        network = Network.read(student.NETWORK, student.base.meta, student.base.arrays)
        pairs, options = network.scores(wanted.choices)
        pairs, options = softmax(pairs, wanted.choices.query_of, options)
        gaps = abs(pairs - wanted.pair_labels).sum() + abs(options - wanted.option_labels).sum()
        found[name] = gaps / len(options)
    return found


@pytest.mark.parametrize(("pool_size", "n_passes"), [(30_000, 60), (30, 2)])
def test_each_student_comes_closer_to_its_teacher(raw, copy, docs, pool_size, n_passes):
    changes = {"pool_size": pool_size, "passes": n_passes, "learning_rate": 0.003}
    assert teach(raw, copy, "--base", WEAK, **changes) == 0
    before, after = distances(WEAK, docs), distances(copy, docs)
    assert all(after[name] < 0.8 * before[name] for name in OUR_FACTORIES), (before, after)


def test_a_teachers_probabilities_add_up_to_one(docs):
    lesson = lesson_of("default", docs)
    for answers in (lesson.links, lesson.corrected_links, lesson.uses, lesson.senses):
        pairs = np.bincount(answers.pair_keys >> 32, answers.pairs, len(answers.anaphors))
        assert len(pairs) and pairs + answers.options.sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_what_a_student_cannot_choose_goes_to_missing():
    options = np.array([[0.1, 0.0], [0.0, 0.0]])
    query_of, mentions, pairs = np.array([0, 0, 1]), np.array([8, 4, 4]), np.array([0.6, 0.3, 1.0])
    answers = Answers.of(np.array([10, 20]), options, query_of, mentions, pairs)
    # The student lacks mention 8, and has a mention 6 and an anaphor 15 that the teacher lacks.
    choices = Choices(Features(3), Features(2), Features(4), np.array([0, 0, 1, 2]), np.zeros(4))
    laid = answers.laid_over(choices, np.array([10, 15, 20]), np.array([4, 6, 4, 4]), missing=1)
    assert laid.pair_labels == pytest.approx([0.3, 0, 0, 1])
    assert laid.option_labels[[0, 2]] == pytest.approx(np.array([[0.1, 0.6], [0, 0]]))
    assert laid.weights.tolist() == [1, 0, 1] and laid.soft


def test_links_follow_the_final_probabilities_of_their_entities(parser):
    tokens = Tokens([parser("Ann met Sue. She smiled, and she left.")])
    discourse = Discourse(tokens, TableLookup(load_bundle()))
    ann, sue, first, second = range(4)
    assert discourse.pronouns.tolist() == [first, second]
    links, options = np.array([0.4, 0.4, 0.5, 0.5]), np.array([[0, 0.05, 0, 0.15], [0, 0, 0, 0]])
    scores = LinkScores([0, 2, 4], np.array([ann, sue, first, sue]), links, options, np.zeros(2))
    final = [
        Link(first, "anaphoric", 0.6, candidates=[Choice(ann, ann, 0.6), Choice(sue, sue, 0.4)]),
        Link(
            second, "anaphoric", 0.93, candidates=[Choice(ann, first, 0.93), Choice(sue, sue, 0.07)]
        ),
    ]
    corrected = corrected_links(discourse, scores, final)
    # Two sevenths of the second pronoun's support for Sue come through the first.
    assert corrected.probabilities == pytest.approx([0.6, 0.4, 0.93 + 0.02, 0.05])
    assert corrected.options[0] == pytest.approx(0, abs=1e-6)


def test_new_symbols_change_no_score_until_they_are_learnt(docs):
    model = DefaultModel(load_model("default", "pronoun_resolver"))
    discourse = Discourse(Tokens(docs), TableLookup(load_bundle()))
    choices = LinkFeatures(discourse, model.vectors)(discourse.pronouns).choices
    network = model.link_network
    wider = passes.with_symbols(network, np.array([1, 2**63], np.uint64))
    assert len(wider.weights["symbols"]) == len(network.weights["symbols"]) + 2
    assert np.array_equal(wider.scores(choices)[0], network.scores(choices)[0])


def test_training_holds_one_pool_at_a_time(raw, copy, monkeypatch):
    sizes = []

    def fit(data, *_, start, **__):
        sizes.append(len(data))
        return start

    monkeypatch.setattr(passes, "fit_network", fit)
    assert teach(raw, copy, pool_size=30, passes=3, fewest_ones=999, fewest_one_anaphors=999) == 0
    n_pronouns = load_model(copy, "pronoun_resolver").meta["taught_on"]
    assert sum(sizes) == 3 * n_pronouns and max(sizes) < n_pronouns


def test_labels_are_mixed_in(raw, taught, copy, tmp_path, capsys):
    write_labelled(PRONOUNS[:20], pronouns := tmp_path / "pronouns.jsonl")
    write_labelled(ONES[:20], ones := tmp_path / "ones.jsonl")
    assert teach(raw, copy, "--labels", pronouns) == 0
    changed = [name for name, value in weights(copy).items() if value != weights(taught)[name]]
    assert changed == ["pronoun_resolver"]
    assert teach(raw, copy, "--labels", pronouns, ones) == 0
    assert not set(weights(copy).values()) & set(weights(taught).values())
    assert f"with {sum(len(text.ones) for text in ONES[:20])} labels" in capsys.readouterr().err


@pytest.mark.parametrize("change", [{"corrected_links": False}, {"dropout_share": 0}])
def test_other_settings_train_again_on_the_same_lessons(raw, taught, copy, change, monkeypatch):
    monkeypatch.setattr(Teacher, "lesson", lambda *_: pytest.fail("labelled again"))
    assert teach(raw, copy, **change) == 0
    assert weights(copy)["pronoun_resolver"] != weights(taught)["pronoun_resolver"]


def test_a_component_with_too_few_anaphors_is_copied(raw, copy, capsys):
    assert teach(raw, copy, fewest_one_anaphors=999) == 0
    same = [name for name, value in weights(copy).items() if value == weights("default")[name]]
    assert same == ["one_anaphor_resolver"]
    assert "one_anaphor_resolver: copied from the base" in capsys.readouterr().err


@pytest.mark.parametrize("text", ["The cat sat.", "Go.", "It rained."])
def test_too_little_text_is_an_error(text, tmp_path, capsys):
    assert teach(write_jsonl(tmp_path / "raw.jsonl", [text]), tmp_path / "model") == 1
    assert "Too little text to teach anything" in capsys.readouterr().err


def stop_at_call(monkeypatch, owner, name, number):
    """Gives the list of the calls so far."""
    real, calls = getattr(owner, name), []

    def stopping(*arguments, **options):
        calls.append(name)
        if len(calls) == number:
            raise KeyboardInterrupt
        return real(*arguments, **options)

    monkeypatch.setattr(owner, name, stopping)
    return calls


def test_a_stopped_run_is_no_model_and_resumes_to_the_same_one(raw, taught, tmp_path, monkeypatch):
    out = tmp_path / "model"
    lessons = stop_at_call(monkeypatch, Teacher, "lesson", 2)
    stop_at_call(monkeypatch, passes, "fit_network", 3)
    for _ in ("in labelling", "in the last component's training"):
        assert teach(raw, out) == 130
        with pytest.raises(PathcorefError, match="No model"):
            load_model(out, "pronoun_resolver")
    assert teach(raw, out) == 0
    assert weights(out) == weights(taught)
    assert len(lessons) == 1 + len(list(out.glob("teaching/lessons/*/*.npz")))


def test_a_large_docbin_is_labelled_in_parts_that_are_kept(docs, tmp_path, monkeypatch):
    DocBin(docs=docs).to_disk(raw := tmp_path / "parsed.spacy")
    monkeypatch.setattr(folder, "_LESSON_TOKENS", 400)
    lessons = stop_at_call(monkeypatch, Teacher, "lesson", 3)
    assert [teach(raw, tmp_path / "model") for _ in range(2)] == [130, 0]
    assert len(lessons) == 1 + len(list(tmp_path.glob("model/teaching/lessons/*/*.npz"))) > 3


def test_a_cluster_teaches_the_same_model(raw, taught, tmp_path):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        mock.patch.dict(os.environ),  # which Dask changes for its workers
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster,
    ):
        assert teach(raw, tmp_path / "model", "--scheduler", cluster.scheduler_address) == 0
    assert weights(tmp_path / "model") == weights(taught)


def test_a_worker_with_another_teacher_is_refused(copy):
    source = TeacherSource.of(str(copy), None, EncoderOptions())
    load_model(WEAK, "one_classifier").to_disk(copy / "one_classifier")
    with pytest.raises(PathcorefError, match="A worker's teacher"):
        Teacher(source)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--teacher", WEAK), "teacher_fingerprint was"),
        (("--tables", SMALL_TABLES), "tables_fingerprint was"),
        (("--teacher", "paper"), "'paper' cannot teach"),
        (("--base", "paper"), "'paper' cannot be taught"),
        (("--base", "model"), "both the base and the output"),
        (("--teacher", "model"), "both the teacher and the output"),
        (("--labels", "absent.jsonl"), "no such file"),
    ],
)
def test_refusals_leave_the_model(raw, taught, copy, options, message, monkeypatch, capsys):
    monkeypatch.chdir(copy.parent)
    assert teach(raw, copy, *options) == 1
    assert message in capsys.readouterr().err
    assert weights(copy) == weights(taught)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"parser_fingerprint": "x"}, "fingerprint was 'x'"), ({"teaching_version": 99}, "Upgrade")],
)
def test_a_folder_of_another_parser_or_release_is_refused(raw, copy, change, message, capsys):
    manifest = copy / "teaching/manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    assert teach(raw, copy) == 1
    assert message in capsys.readouterr().err


def test_a_zero_setting_and_a_second_run_are_refused(raw, copy, capsys):
    assert teach(raw, copy, passes=0) == 1
    assert "teaching.passes is 0" in capsys.readouterr().err
    with occupying(copy / "teaching"):
        assert teach(raw, copy) == 1
    assert "Another teaching run" in capsys.readouterr().err


def test_a_damaged_lesson_is_named_and_made_again(raw, taught, copy, capsys):
    lesson = next(copy.glob("teaching/lessons/*/*.npz"))
    lesson.write_bytes(lesson.read_bytes()[:100])
    assert teach(raw, copy) == 1
    assert f"{lesson} is damaged" in capsys.readouterr().err
    lesson.unlink()
    assert teach(raw, copy) == 0
    assert weights(copy) == weights(taught)


def test_a_stored_work_folder_resumes(tmp_path, monkeypatch):
    stored = Path(shutil.copytree(ROOT / "tests/fixtures/teaching-v1", tmp_path / "stored"))
    monkeypatch.setattr(Teacher, "lesson", lambda *_: pytest.fail("labelled again"))
    options = ("--teacher", WEAK, "--tables", SMALL_TABLES)
    assert teach(stored / "raw/texts.jsonl", stored / "model", *options) == 0
    assert all(load_model(stored / "model", name).meta["taught_on"] for name in OUR_FACTORIES)
