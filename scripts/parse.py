"""Parse a raw corpus into the work folder of a bootstrap, and list the shards in its order."""

from pathlib import Path

import srsly

from spacy_pathcoref.bootstrap.driver import corpus_files, prepare
from spacy_pathcoref.bootstrap.housekeeping import occupying
from spacy_pathcoref.bootstrap.parsing import Reading, parse_corpus
from spacy_pathcoref.bootstrap.runner import Runner
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.settings import load_settings


def main(corpus: Path, out: Path, listing: Path, pipeline: str) -> None:
    settings, work = load_settings("bootstrap.cfg"), out.resolve() / "work"
    files, reading = (
        corpus_files(corpus, out),
        Reading(pipeline, settings["corpus"]["shard_length"]),
    )
    with occupying(work):
        prepare(files, work, settings, reading, Runner(), None)
        shards = [
            {"name": name, "path": str(path), "file": file.name}
            for file in files
            for name, path in parse_corpus([file], work, reading, Runner()).items()
        ]
    srsly.write_json(listing, shards)


if __name__ == "__main__":
    run_script(main)
