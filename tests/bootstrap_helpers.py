"""A tiny corpus, and ways to bootstrap it and compare the results."""

import json
import time
from pathlib import Path

from spacy.util import Config

from spacy_pathcoref.bootstrap.driver import bootstrap
from spacy_pathcoref.bootstrap.runner import Runner
from spacy_pathcoref.corpora.markup import read_markup
from spacy_pathcoref.settings import load_settings
from spacy_pathcoref.tables.counts import COLUMNS
from spacy_pathcoref.tables.lookup import load_bundle

_WRITTEN = Path(__file__).parents[1] / "assets" / "written" / "pronouns-everyday.txt"

# Only these texts use "polish" and "boots", so their counts are known.
KNOWN = [
    *["He polished his boots."] * 12,
    *["She polished her boots."] * 8,
    "He polished her boots.",
    *["The duchess polished her boots."] * 5,
]
_LINES = [text.text for text in read_markup(_WRITTEN)][:120]
TEXTS = [text for text in _LINES if "polish" not in text and "boot" not in text] + KNOWN

# With thresholds this low, every stage finds something in so little text.
CHANGES = {"corpus": {"shard_length": 1500}, "paths": {"coreferent": 0.5, "min_pairs": 3}}


def write_jsonl(path, texts):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), "utf-8")
    return path


def write_config(path):
    Config(CHANGES).to_disk(path)
    return str(path)


def count(corpus, out, changes=None, runner=None, **options):
    """Bootstrap in this process, and read back what it wrote."""
    settings = load_settings("bootstrap.cfg", {**CHANGES, **(changes or {})})
    bootstrap(corpus, out, settings, runner or Runner(1), **options)
    return load_bundle(out)


def contents(tables):
    """All that was counted, in a form that `==` compares."""
    arrays = {name: array.tolist() for name, array in tables.only(COLUMNS).arrays.items()}
    return arrays, tables.meta["totals"], tables.meta["sources"][-1]["words"]


def parses(out):
    """Each finished shard, with what changes if it is written again."""
    files = (out / "work" / "parses").glob("[!.]*")
    return {file.name: (file.stat().st_ino, file.stat().st_mtime_ns) for file in files}


def temporary_files(out):
    return list(out.rglob(".*"))


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
