import csv
import errno
import gzip
import json
import lzma
import os
import re
import shutil
import subprocess
import sys
import textwrap
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
import pytest
import spacy
from bootstrap_helpers import (
    KNOWN,
    TEXTS,
    contents,
    count,
    parses,
    temporary_files,
    wait_until,
    write_config,
    write_jsonl,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_pathcoref import PathcorefError, load_tables
from spacy_pathcoref.bootstrap import parsing
from spacy_pathcoref.bootstrap.housekeeping import occupying
from spacy_pathcoref.bootstrap.runner import Runner
from spacy_pathcoref.cli import main
from spacy_pathcoref.syntax.plain_text import pieces, tidy
from spacy_pathcoref.tables.counts import COLUMNS, CountTable
from spacy_pathcoref.tables.lookup import load_bundle

ONE_SHARD = {"corpus": {"shard_length": 1_000_000}}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("corpus") / "texts.jsonl", TEXTS)


@pytest.fixture(scope="module")
def finished(corpus, tmp_path_factory):
    out = tmp_path_factory.mktemp("finished")
    count(corpus, out)
    return out


@pytest.fixture(scope="module")
def expected(finished):
    return contents(load_bundle(finished))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def earlier(finished, out):
    """A copy of the finished folder, to spoil."""
    return shutil.copytree(finished, out)


@pytest.fixture
def few(tmp_path):
    return write_jsonl(tmp_path / "few.jsonl", KNOWN)


def boots_path(folder, parser):
    doc = parser("Ann polished her boots.")
    entry = load_tables(folder).path(doc[0], doc[2])
    return entry.same, entry.different


def command(corpus, out, *options):
    config = write_config(out.parent / "tiny.cfg")
    return ["bootstrap", str(corpus), str(out), "--config", config, *map(str, options)]


def test_counts_are_those_of_the_text(finished, expected, parser):
    _, totals, n_words = expected
    assert n_words == sum(len(text.split()) for text in TEXTS)
    assert all(totals[name] > 0 for name in COLUMNS)
    assert totals["triples"] == totals["slots"] == totals["nodes"]
    # Twenty pronoun pairs agree and one does not; stage 3 adds the five duchesses.
    assert boots_path(finished, parser) == (20 + 5, 1)
    gender = load_tables(finished).gender("duchess", back_off=False)
    assert gender == pytest.approx({"masc": 1 / 9, "fem": 6 / 9, "neut": 1 / 9, "plur": 1 / 9})


def as_text_files(folder, _):
    for number, text in enumerate(TEXTS):
        (folder / f"{number}.txt").write_text(text, "utf-8")
    (folder / "README.md").write_text("He polished his boots.")


def as_compressed_files_in_reverse(folder, _):
    lines = [json.dumps({"text": text}).encode() + b"\n" for text in reversed(TEXTS)]
    (folder / "a.jsonl.xz").write_bytes(lzma.compress(b"".join(lines[:50])))
    (folder / "b.jsonl.gz").write_bytes(gzip.compress(b"".join(lines[50:])))


def as_csv(folder, _):
    with (folder / "texts.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(TEXTS)])


def as_parsed_and_unparsed_docbins(folder, parser):
    DocBin(docs=parser.pipe(["", *TEXTS[:70]])).to_disk(folder / "parsed.spacy")
    DocBin(docs=map(parser.make_doc, TEXTS[70:])).to_disk(folder / "unparsed.spacy")


def as_word_processor_files(folder, _):
    for number, text in enumerate(TEXTS):
        curly = re.sub(r'"(.*?)"', r"“\1”", text).replace("'", "’")
        lines = textwrap.wrap(curly, 30, break_on_hyphens=False, break_long_words=False)
        (folder / f"{number}.txt").write_bytes("\r\n".join([*lines, ""]).encode("utf-16"))


@pytest.mark.parametrize(
    "write",
    [
        as_text_files,
        as_compressed_files_in_reverse,
        as_csv,
        as_parsed_and_unparsed_docbins,
        as_word_processor_files,
    ],
)
def test_form_order_and_sharding_do_not_matter(write, tmp_path, out, parser, expected):
    folder = tmp_path / "corpus"
    folder.mkdir()
    write(folder, parser)
    assert contents(count(folder, out, ONE_SHARD)) == expected


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(["Ann:", "Go.", "so", "“", " ", "\n", "\r\n", "\n\n", " \ufeffa"])),
    st.integers(1, 20),
)
def test_a_streamed_file_is_cut_like_a_whole_one(parts, block_length):
    text = "".join(parts) * 3
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parsing, "_BLOCK_LENGTH", block_length)
        patch.setattr(parsing, "pieces", lambda text: pieces(text, 12))
        streamed = list(parsing._stream_pieces(text.splitlines(keepends=True)))
    assert streamed == list(pieces(tidy(text)[0], 12))


def test_equal_files_in_like_named_folders_both_count(tmp_path, out, parser):
    for year in ("2023", "2024"):
        write_jsonl(tmp_path / "corpus" / year / "news" / "all.jsonl", KNOWN)
    count(tmp_path / "corpus", out)
    assert boots_path(out, parser) == (50, 2)


def test_a_link_is_read_by_its_own_ending(few, tmp_path, out, parser):
    few.symlink_to(few.rename(tmp_path / "blob"))
    count(few, out)
    assert boots_path(out, parser) == (25, 1)


def test_text_without_pronouns_and_with_a_cut_emoji(tmp_path, out):
    tables = count(write_jsonl(tmp_path / "odd.jsonl", ["", "Rain fell \ud83d", " "]), out)
    assert tables.meta["sources"][0]["words"] == 3
    assert load_tables(out).gender("rain", back_off=False)["neut"] == 0.25


def test_a_corpus_that_grew_is_counted_once(tmp_path, out, expected):
    folder = tmp_path / "corpus"
    write_jsonl(folder / "a.jsonl", TEXTS[:60])
    count(folder, out)
    before = parses(out)
    write_jsonl(folder / "a.jsonl", TEXTS[:100])
    write_jsonl(folder / "b.jsonl", TEXTS[100:])
    assert contents(count(folder, out)) == expected
    assert before.items() < parses(out).items()
    assert len(list((out / "work" / "merged").iterdir())) == 1


def test_base_adds_its_counts_and_its_exact_totals(corpus, finished, expected, out, parser):
    base, summed = load_bundle(finished), count(corpus, out, base=finished)
    assert boots_path(out, parser) == (50, 2)
    assert len(summed.meta["sources"]) == 2
    for name in ("triples", "slots", "nodes", "pronoun_paths"):
        assert summed.meta["totals"][name] == 2 * expected[1][name]
        once, twice = (CountTable.among(tables.arrays, name) for tables in (base, summed))
        assert np.array_equal(twice[once.keys], 2 * once[once.keys])


def test_base_teaches_the_stages_which_paths_corefer(finished, tmp_path, out):
    alone = write_jsonl(tmp_path / "new.jsonl", ["The baroness polished her boots."])
    count(alone, out, base=finished)
    assert load_tables(out).gender("baroness", back_off=False)["fem"] == 2 / 5


def test_default_base_is_the_shipped_tables(few, out):
    assert main(["bootstrap", str(few), str(out), "--base", "default", "--n-process", "1"]) == 0
    # Each of the sentences has a subject, an object and a possessor; five have a determiner.
    added = load_bundle(out).meta["totals"]["triples"] - load_bundle().meta["totals"]["triples"]
    assert added == 3 * len(KNOWN) + 5


def test_published_gender_is_added_once(corpus, earlier, tmp_path, capsys):
    published = tmp_path / "published"
    published.mkdir()
    (published / "gender.aa.gz").write_bytes(gzip.compress(b"duchess\t1 90 0 0\n"))
    options = ("--n-process", 1, "--published-gender", published)
    for _ in range(2):
        assert main(command(corpus, earlier, *options)) == 0
        assert load_tables(earlier).gender("duchess", back_off=False)["fem"] == 96 / 100
    assert main(command(corpus, tmp_path / "again", *options, "--base", earlier)) == 1
    assert "already holds the published" in capsys.readouterr().err
    (published / "gender.ab.gz").write_bytes(b"<html>")
    assert main(command(corpus, earlier, *options)) == 1
    assert f"{published} is empty or damaged" in capsys.readouterr().err


def test_a_local_run_prints_one_line_and_never_imports_dask(corpus, earlier, expected):
    script = (
        "import sys; sys.modules['dask'] = sys.modules['distributed'] = None\n"
        "from spacy_pathcoref.cli import main; sys.exit(main())"
    )
    run = subprocess.run(
        [sys.executable, "-c", script, *command(corpus, earlier)], capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert re.fullmatch(rf"Counted {expected[2]:,} words\. .* triples\.\n", run.stdout)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_driver_leaves_no_workers_and_resumes(corpus, out, expected):
    arguments = command(corpus, out, "--n-process", 2)
    with psutil.Popen([sys.executable, "-m", "spacy_pathcoref", *arguments]) as driver:
        try:
            wait_until(lambda: len(parses(out)) >= 2 or driver.poll() is not None)
            workers = driver.children(recursive=True)
        finally:
            driver.kill()
    assert len(workers) >= 2
    wait_until(lambda: all(map(is_gone, workers)), 20)
    assert not (out / "meta.json").exists()

    before = parses(out)
    for folder in (out, out / "work" / "parses"):
        (folder / ".0123456789ab-half.written").touch()
    assert contents(count(corpus, out)) == expected
    assert before.items() <= parses(out).items()
    assert not temporary_files(out)


def test_a_dead_local_worker_is_an_error_not_a_hang():
    with closing(Runner(2)) as runner, pytest.raises(PathcorefError, match="was killed"):
        runner.run("Dying", os._exit, [1, 1])


def test_a_failed_task_stops_the_workers_that_are_busy():
    with closing(Runner(2)) as runner, pytest.raises(ValueError, match="non-negative"):
        runner.run("Sleeping", time.sleep, [86_400, -1])


def test_a_workers_guess_at_an_encoding_is_named(tmp_path, out, capfd):
    folder = write_jsonl(tmp_path / "corpus" / "a.jsonl", KNOWN).parent
    (folder / "b.txt").write_bytes("Zoé left.".encode("cp1252"))
    assert main(command(folder, out, "--n-process", 2)) == 0
    assert capfd.readouterr().err.count("b.txt: read as Windows-1252") == 1


def test_two_runs_cannot_share_a_folder(few, out):
    with occupying(out / "work"), pytest.raises(PathcorefError, match="Another bootstrap"):
        count(few, out)


@pytest.mark.parametrize(
    "place", ["work/parses", "work/counts/triples", "work/merged", "meta.json"]
)
def test_a_full_disk_is_named_and_leaves_the_earlier_tables(place, few, earlier, expected, parser):
    real_open = Path.open

    def open_on_full_disk(path, mode="r", *arguments, **options):
        target = path.with_name(path.name.partition("-")[2] or path.name)
        if "w" in mode and target.is_relative_to(earlier / place):
            path.touch()
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real_open(path, mode, *arguments, **options)

    names = sorted(earlier.iterdir())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "open", open_on_full_disk)
        with pytest.raises(PathcorefError, match=f"Cannot write .*{place}.*No space left"):
            count(few, earlier)
    assert contents(load_bundle(earlier)) == expected
    assert sorted(earlier.iterdir()) == names
    assert not temporary_files(earlier)
    count(few, earlier)
    assert boots_path(earlier, parser) == (25, 1)


def truncate(data):
    return data[: len(data) // 2]


def flip_a_count(data):
    return data[:-12] + bytes([data[-12] ^ 1]) + data[-11:]


@pytest.mark.parametrize(
    ("pattern", "spoil", "undone"),
    [
        ("splits/*", truncate, []),
        ("texts/*", truncate, ["parses"]),
        ("parses/*", truncate, ["pairs"]),
        ("pairs/*", truncate, []),
        ("counts/triples/*", truncate, ["merged"]),
        ("counts/triples/*", flip_a_count, ["merged"]),
        ("merged/*/gender.npy", flip_a_count, []),
        ("merged/*/parts/nodes.0.json", lambda _: b"", []),
    ],
)
def test_a_damaged_file_is_named_and_made_again(pattern, spoil, undone, few, out):
    whole = contents(count(few, out))
    file = min((out / "work").glob(pattern))
    file.write_bytes(spoil(file.read_bytes()))
    for step in undone:
        shutil.rmtree(out / "work" / step)
    with pytest.raises(PathcorefError, match=re.escape(f"{file} is damaged. Delete it")):
        count(few, out)
    assert contents(load_bundle(out)) == whole
    file.unlink()
    assert contents(count(few, out)) == whole


def test_a_users_bad_docbin_is_named(tmp_path, out, parser):
    file = tmp_path / "mine.spacy"
    DocBin(docs=[parser("He left."), parser.make_doc("She stayed.")]).to_disk(file)
    with pytest.raises(PathcorefError, match="mine.spacy: some Docs have no dependency parse"):
        count(file, out)
    file.write_bytes(truncate(file.read_bytes()))
    with pytest.raises(PathcorefError, match="mine.spacy: not a DocBin, or a damaged one"):
        count(file, out)


def test_other_settings_or_another_base_are_refused(corpus, earlier, finished, expected):
    with pytest.raises(PathcorefError, match="prune.triples was 3 and is now 1"):
        count(corpus, earlier, {"prune": {"triples": 1}})
    with pytest.raises(PathcorefError, match="base was None"):
        count(corpus, earlier, base=finished)
    (earlier / "work" / "manifest.json").unlink()
    with pytest.raises(PathcorefError, match="settings are unknown"):
        count(corpus, earlier)
    assert contents(load_bundle(earlier)) == expected


def test_another_parser_is_refused_even_under_the_same_name(corpus, earlier, tmp_path, parser):
    other = spacy.blank("en")
    other.to_disk(tmp_path / "blank")
    with pytest.raises(PathcorefError, match="parser was 'en_core_web_sm"):
        count(corpus, earlier, pipeline=str(tmp_path / "blank"))
    other.meta.update(name=parser.meta["name"], version=parser.meta["version"])
    other.to_disk(tmp_path / "namesake")
    with pytest.raises(PathcorefError, match="parser_fingerprint was"):
        count(corpus, earlier, pipeline=str(tmp_path / "namesake"))


def test_a_failed_first_run_does_not_bind_the_folder(few, out, parser):
    with pytest.raises(PathcorefError, match="no field 'body'"):
        count(few, out, {"prune": {"triples": 1}}, column="body")
    with pytest.raises(PathcorefError, match="gives no dependency parse"):
        count(few, out, pipeline="blank:en")
    count(few, out)
    assert boots_path(out, parser) == (25, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent out", "no such file or folder"),
        ("blank.txt out", "holds no text"),
        (". out", "lies in the corpus"),
        ("few.jsonl blank.txt", "Cannot write"),
        ("few.jsonl out --base out", "both the base and the output"),
        ("few.jsonl out --base absent", "No tables in"),
        ("few.jsonl out --published-gender absent", "holds no gender"),
        ("few.jsonl out --pipeline absent", "Cannot load the spaCy pipeline"),
        ("few.jsonl out --encoding absent", "unknown encoding"),
        ("few.jsonl out --n-process 0", "Give 1 or more"),
    ],
)
def test_bad_arguments_get_a_message(arguments, message, few, monkeypatch, capsys):
    monkeypatch.chdir(few.parent)
    Path("blank.txt").write_text(" \n")
    assert main(["bootstrap", *arguments.split()]) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]
