"""`pathcoref resolve --scheduler`, on the real Dask cluster of the bootstrap's tests."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from bootstrap_helpers import TEXTS, temporary_files, wait_until, write_jsonl
from filelock import FileLock
from spacy.tokens import DocBin
from test_cluster import cluster  # noqa: F401

from spacy_pathcoref.cli import main, resolve_cluster, resolve_pipeline, resolve_shards

ANN, TOM = "Ann smiled. She was happy.", "Tom left. He was tired."
SHARD_RECORDS = 2
IN_SMALL_SHARDS = f"""
import sys
from spacy_pathcoref.cli import main, resolve_shards
resolve_shards.SHARD_RECORDS = {SHARD_RECORDS}
main(sys.argv[1:])
"""


@pytest.fixture(autouse=True)
def small_shards(nlp, monkeypatch, tmp_path):
    monkeypatch.setattr(resolve_shards, "SHARD_RECORDS", SHARD_RECORDS)
    monkeypatch.setattr(resolve_pipeline, "load_pipeline", lambda name: nlp)
    monkeypatch.chdir(tmp_path)  # the workers run elsewhere
    write_jsonl(Path("a.jsonl"), [ANN, TOM, "Half \ud83d an emoji"])


@pytest.fixture
def on_cluster(cluster):  # noqa: F811
    return ["--scheduler", cluster.address, "-o", "out"]


def local(*arguments):
    main(["resolve", *arguments, "-o", "local"])
    return Path("local").read_bytes()


def finished():
    """Each resolved shard, with what changes if it is written again."""
    files = Path("out/work/fragments").glob("[!.]*")
    return {(file.name, file.stat().st_ino, file.stat().st_mtime_ns) for file in files}


@pytest.mark.parametrize(("output_format", "name"), [("text", "txt"), ("json", "jsonl")])
def test_every_kind_of_input_gives_a_local_runs_bytes(on_cluster, parser, output_format, name):
    Path("b.csv").write_text(f'Title\nid;text\n1;{ANN}\n2;"{TOM}"\n')
    Path("c.csv").write_text(f"id,text\na;b,{TOM}\n")
    Path("d.json").write_text(json.dumps([{"text": ANN, "n": 1.5}] * 3, indent=1))
    Path("e.txt").write_text(TOM)
    DocBin(docs=[parser(ANN), parser.make_doc(TOM)]).to_disk("f.spacy")
    arguments = [*sorted(map(str, Path().iterdir())), "--names", "--format", output_format]
    assert main(["resolve", *arguments, *on_cluster]) == 0
    assert Path(f"out/resolved.{name}").read_bytes() == local(*arguments)
    assert b"Tom was tired." in Path("local").read_bytes()


def test_chunks_and_markup_give_a_local_runs_bytes(on_cluster):
    Path("b.md").write_bytes(f"{TOM}\r\n\r\n    he = 1\r\n".encode("utf-16"))
    assert main(["resolve", "b.md", *on_cluster]) == 0
    assert Path("out/resolved.md").read_bytes() == local("b.md")
    assert local("b.md").decode("utf-16") == "Tom left. Tom was tired.\r\n\r\n    he = 1\r\n"
    Path("c.jsonl").write_text("{}\n")
    arguments = ["a.jsonl", "c.jsonl", "b.md", "--chunks=1", "--on-error=skip"]
    assert main(["resolve", *arguments, *on_cluster, "-o", "chunks"]) == 1
    assert Path("chunks/resolved.jsonl").read_bytes() == local(*arguments)
    assert json.loads(local(*arguments).splitlines()[1])["resolved_text"] == "Ann was happy."


def test_a_bad_row_stops_the_run_before_any_work_or_is_skipped(on_cluster, capsys):
    Path("b.jsonl").write_text("{}\n")
    arguments = ["resolve", "a.jsonl", "b.jsonl", *on_cluster]
    assert main(arguments) == 1
    assert "b.jsonl:1: no field" in capsys.readouterr().err and not finished()
    assert main([*arguments, "--on-error=skip"]) == 1
    assert "skipped: 1. Documents resolved: 3." in capsys.readouterr().err
    assert Path("out/resolved.jsonl").read_bytes() == local("a.jsonl")


def test_a_second_run_follows_the_corpus_and_mixes_nothing(on_cluster, capsys):
    def error(*options):
        assert main(["resolve", "a.jsonl", *on_cluster, *options]) == 1
        return capsys.readouterr().err

    assert main(["resolve", "a.jsonl", *on_cluster]) == 0
    before = finished()
    write_jsonl(Path("a.jsonl"), [ANN, TOM, TOM])
    assert main(["resolve", "a.jsonl", *on_cluster]) == 0
    assert Path("out/resolved.jsonl").read_bytes() == local("a.jsonl")
    assert (len(before & finished()), len(finished())) == (1, 2)
    assert "names was False and is now True" in error("--names")
    with FileLock("out/work/lock"):
        assert "another run is writing it" in error()
    damaged = next(Path("out/work/fragments").iterdir())
    damaged.write_bytes(damaged.read_bytes()[:-9])
    assert f"{damaged.name}: is damaged" in error()
    Path("out/work/resolve.json").write_text('{"version": 2, "settings": {}}')
    assert "Upgrade" in error()
    assert Path("out/resolved.jsonl").read_bytes() == Path("local").read_bytes()


def test_a_worker_with_another_pipeline_is_refused(on_cluster, monkeypatch, capsys):
    monkeypatch.setattr(resolve_cluster, "_fingerprint", lambda nlp: "another")
    assert main(["resolve", "a.jsonl", *on_cluster]) == 1
    assert "A worker's pipeline, model or tables differ" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("output", "message"),
    [("in/out", "overlaps the input"), (".", "overlaps the input"), ("a.jsonl", "new folder")]
    + [("other", "neither an empty folder nor one to resume")],
)
def test_the_folder_holds_nothing_of_the_users(on_cluster, capsys, output, message):
    for folder in ("in", "other"):
        write_jsonl(Path(folder, "resolved.jsonl"), [ANN])
    assert main(["resolve", "in", *on_cluster, "-o", output]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("options", [[], ["-o", "out", "--format=html"]])
def test_a_cluster_needs_a_folder_and_writes_no_page(on_cluster, capsys, options):
    with pytest.raises(SystemExit, match="2"):
        main(["resolve", "a.jsonl", *on_cluster[:2], *options])
    assert "error: --scheduler" in capsys.readouterr().err


def test_a_run_outlasts_a_killed_command_and_a_killed_worker(cluster, on_cluster):  # noqa: F811
    write_jsonl(Path("a.jsonl"), TEXTS)
    arguments = ["resolve", "a.jsonl", "--format=json", *on_cluster]
    with subprocess.Popen([sys.executable, "-c", IN_SMALL_SHARDS, *arguments]) as command:
        try:
            wait_until(lambda: finished() or command.poll() is not None)
        finally:
            command.kill()
    kept = finished()
    assert kept and not Path("out/resolved.jsonl").exists()
    with ThreadPoolExecutor(1) as background:
        status = background.submit(main, arguments)
        wait_until(lambda: len(finished()) > len(kept) + 10 or status.done())
        cluster.workers[0].kill()
        assert not Path("out/resolved.jsonl").exists()
        assert status.result() == 0
    assert Path("out/resolved.jsonl").read_bytes() == local("a.jsonl", "--format=json")
    assert kept < finished() and not temporary_files(Path("out"))
