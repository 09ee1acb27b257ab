"""What all the commands and scripts share, and what is left when one is stopped."""

import gzip
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pipeline_helpers import build_pipeline

from spacy_pathcoref import PathcorefError
from spacy_pathcoref.bootstrap.driver import bootstrap
from spacy_pathcoref.bootstrap.runner import Runner
from spacy_pathcoref.cli import checkout, main
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.cli.train import UNFINISHED
from spacy_pathcoref.components.sources import load_model
from spacy_pathcoref.corpora.reading import write_labelled
from spacy_pathcoref.training import trainers

ROOT = Path(__file__).parents[1]
LABELLED = "[Mary](1) sold [her](1) house.\nTom sold [a car](A) and bought [one](anaphoric).\n"


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(LABELLED)


@pytest.mark.parametrize(
    "command",
    [
        "resolve a.txt -o s3://bucket/out",
        "resolve s3://bucket/out",
        "bootstrap a.txt s3://bucket/out",
        "convert a.txt -o s3://bucket/out.jsonl",
        "train a.txt -o s3://bucket/out",
        "evaluate a.txt -o s3://bucket/out",
        "benchmark a.txt --docs s3://bucket/out",
    ],
)
def test_an_address_is_refused(command, capsys):
    assert main(command.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "s3://bucket/out" in line and "only local paths" in line
    assert list(Path().iterdir()) == [Path("a.txt")]


def test_python_refuses_an_address_but_not_a_colon():
    with pytest.raises(PathcorefError, match="only local paths"):
        write_labelled([], "gs://bucket/out.jsonl")
    with pytest.raises(PathcorefError, match="only local paths"):
        bootstrap(Path("a.txt"), Path("gs://bucket/out"), {}, Runner(1))
    write_labelled([], "run:1/out.jsonl")
    assert Path("run:1/out.jsonl").exists()


@pytest.fixture
def train(monkeypatch):
    """Trains at no cost, and meets the given fault at the last component."""

    def run(shipped, fault=None):
        def train_component(name, *_):
            if fault and name == "one_anaphor_resolver":
                raise fault
            return load_model(shipped, name), name

        monkeypatch.setattr(trainers, "train_component", train_component)
        return main(["train", "a.txt", "-o", "model"])

    return run


def is_the_shipped(shipped, folder):
    return (
        load_model(folder, "pronoun_resolver").meta == load_model(shipped, "pronoun_resolver").meta
    )


def test_an_interrupted_training_is_no_model_and_spoils_none(train):
    assert train("paper", KeyboardInterrupt) == 130
    with pytest.raises(PathcorefError, match="No model in"):
        load_model("model", "pronoun_resolver")
    assert train("paper") == 0
    assert not Path("model", UNFINISHED).exists()
    assert train("default", KeyboardInterrupt) == 130
    assert is_the_shipped("paper", "model")


def test_too_few_labels_for_a_later_component_lose_nothing(train, capsys):
    assert train("paper", PathcorefError("Too little data.")) == 1
    kept = Path("model", UNFINISHED)
    assert f"pronoun_resolver and one_classifier is kept in {kept}" in capsys.readouterr().err
    assert is_the_shipped("paper", kept) and list(Path("model").iterdir()) == [kept]


def test_the_scores_file_is_compressed_by_its_ending_and_is_no_folder(pathcoref):
    printed = pathcoref("evaluate", "a.txt", "-o", "scores.jsonl.gz").out
    assert gzip.decompress(Path("scores.jsonl.gz").read_bytes()).decode() == printed
    assert "is a folder" in pathcoref("evaluate", "a.txt", "-o", ".", status=1).err


def test_a_pipeline_with_our_components_is_scored_but_not_benchmarked(pathcoref):
    nlp = build_pipeline()
    nlp.disable_pipe("one_anaphor_resolver")
    nlp.to_disk("own")
    assert "referent_f" in pathcoref("evaluate", "a.txt", "--pipeline", "own").out
    Path("long.txt").write_text("Mary sold her house. " * 60)
    refusal = pathcoref("benchmark", "long.txt", "--pipeline", "own", status=1).err
    assert "has our components already" in refusal


def test_an_unknown_experiment_lists_the_names(capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    with pytest.raises(SystemExit, match="2"):
        main(["evaluate", "--experiment", "ng", "workbench"])
    assert "got 'workbench'. Give some of bergsma_lin, ng" in capsys.readouterr().err


def test_experiments_elsewhere_ask_for_a_checkout(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(checkout, "__file__", str(tmp_path / "site/spacy_pathcoref/cli/a.py"))
    assert main(["evaluate", "--experiment", "ng"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "needs a checkout" in line


def test_an_installed_command_runs_the_current_checkouts_experiments(tmp_path):
    shutil.copytree(ROOT / "spacy_pathcoref", "site/spacy_pathcoref")
    files = {
        # As for a console script, the script's folder is on the path and the current one is not.
        "site/pathcoref": "from spacy_pathcoref.cli import main; raise SystemExit(main())",
        "experiments/__init__.py": "NAMES = ('mine',)",
        "experiments/workbench.py": "def Workbench(*_): pass",
        "experiments/mine.py": "def run(bench): yield 'figure', '| 42 |'",
        **dict.fromkeys(["project.yml", "spacy_pathcoref/__init__.py", "work/corpus/a"], ""),
    }
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    command = [sys.executable, "site/pathcoref", "evaluate", "--experiment", "mine"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "| 42 |" in done.stdout, done.stderr


def test_a_scripts_signature_is_its_command_line(monkeypatch):
    calls = []

    def script(files: list[Path], n_texts: int = 3, data: Path | None = None, dry: bool = False):
        calls.append((files, n_texts, data, dry))

    for line, status in [("a", 0), ("a b --n-texts 5 --data d --dry", 0), ("a --n-texts x", 2)]:
        monkeypatch.setattr(sys, "argv", ["script.py", *line.split()])
        with pytest.raises(SystemExit, match=str(status)):
            run_script(script)
    assert calls == [([Path("a")], 3, None, False), ([Path("a"), Path("b")], 5, Path("d"), True)]


def test_a_scripts_help_says_what_it_does_and_what_its_arguments_are(monkeypatch, capsys):
    def script(raw: Path):
        """`raw` is a folder."""

    monkeypatch.setattr(sys, "argv", ["script.py", "--help"])
    with pytest.raises(SystemExit):
        run_script(script)
    assert f"{__doc__} {script.__doc__}" in " ".join(capsys.readouterr().out.split())
