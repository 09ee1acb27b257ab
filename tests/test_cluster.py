"""The bootstrap on a real Dask scheduler and two workers, all on 127.0.0.1."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import NamedTuple

import pytest
from bootstrap_helpers import (
    TEXTS,
    contents,
    count,
    parses,
    temporary_files,
    wait_until,
    write_config,
    write_jsonl,
)

from spacy_pathcoref import PathcorefError
from spacy_pathcoref.bootstrap import runner
from spacy_pathcoref.cli import main
from spacy_pathcoref.tables.lookup import load_bundle

distributed = pytest.importorskip("distributed")

LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster(NamedTuple):
    address: str
    workers: list[subprocess.Popen]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    contact = folder / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments):
            dask = [sys.executable, "-m", "dask", *map(str, arguments), *LOCAL]
            process = stack.enter_context(subprocess.Popen(dask, cwd=folder))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", 0, "--scheduler-file", contact)
        wait_until(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        # Without a nanny, the process that we start is the worker, and stays dead when killed.
        options = ("--no-nanny", "--nthreads", 1, "--local-directory", folder)
        workers = [start("worker", address, *options) for _ in range(2)]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield Cluster(address, workers)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("corpus") / "texts.jsonl", TEXTS)


@pytest.fixture(scope="module")
def local(corpus, tmp_path_factory):
    return contents(count(corpus, tmp_path_factory.mktemp("local")))


def count_on(cluster, corpus, out):
    with runner.open_runner(cluster.address) as on_cluster:
        return count(corpus, out, runner=on_cluster)


def test_the_cluster_counts_what_one_process_does(cluster, corpus, local, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # the workers run elsewhere, so "out" must be made absolute
    config = write_config(tmp_path / "tiny.cfg")
    options = ["--config", config, "--scheduler", cluster.address]
    assert main(["bootstrap", str(corpus), "out", *options]) == 0
    assert contents(load_bundle(tmp_path / "out")) == local


def test_a_workers_error_reaches_the_user(cluster, tmp_path):
    broken = tmp_path / "broken.jsonl"
    broken.write_text('{"text": "He left."}\n{"text": \n')
    with pytest.raises(PathcorefError, match="broken.jsonl:2: broken JSON"):
        count_on(cluster, broken, tmp_path / "out")


def test_workers_of_another_version_are_refused(cluster, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "_versions", lambda: "spacy-pathcoref 99")
    with pytest.raises(PathcorefError, match="this machine has spacy-pathcoref 99"):
        count_on(cluster, corpus, tmp_path / "out")


def test_a_killed_worker_changes_nothing(cluster, corpus, local, tmp_path):
    out = tmp_path / "out"
    with ThreadPoolExecutor(1) as background:
        tables = background.submit(count_on, cluster, corpus, out)
        wait_until(lambda: parses(out) or tables.done())
        cluster.workers[0].kill()
        assert not (out / "meta.json").exists()
        assert contents(tables.result()) == local
    assert not temporary_files(out)


def test_an_absent_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(runner, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:  # bound but not listening, so nobody else has the port
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        refusal = pytest.raises(PathcorefError, match=f"No Dask scheduler answers at {address}")
        with refusal, runner.open_runner(address):
            pass
