"""Runs the bootstrap's steps in order, skipping what is finished."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..bundles import META, Bundle, checksum
from ..corpora.texts import list_files
from ..errors import PathcorefError
from ..settings import Settings
from ..syntax.hashing import KEY_SCHEME
from ..syntax.pipelines import DEFAULT_PIPELINE
from ..tables.counts import COLUMNS, CountTable
from ..tables.lookup import PRIORS, load_bundle
from . import merging
from .folder import RELATIONS, WorkFolder, claim
from .parsing import Reading, fast_pipeline, parse_corpus
from .runner import Runner
from .stages import STAGES


def corpus_files(corpus: Path, out: Path) -> list[Path]:
    """A corpus's own README, LICENSE or SOURCES file is not part of it."""
    notes = ("README", "LICENSE", "LICENCE", "SOURCES")
    files = [
        file.resolve() for file in list_files([corpus]) if file == corpus or file.stem not in notes
    ]
    if out.resolve().is_relative_to(corpus.resolve()):
        raise PathcorefError(f"{out} lies in the corpus {corpus}. Give a folder outside it.")
    if (out / META).exists() and not (out / "work").exists():
        raise PathcorefError(f"{out} holds tables or a model made elsewhere. Give a new folder.")
    return files


def prepare(
    files: list[Path],
    work: Path,
    settings: Settings,
    reading: Reading,
    runner: Runner,
    base: Path | None,
) -> tuple[dict[str, Path], str]:
    """The parsed shards, and the parser's name."""
    meta = fast_pipeline(reading.pipeline).meta
    parser = f"{meta['lang']}_{meta['name']} {meta['version']}"
    identity = {
        f"{section}.{key}": value
        for section, options in settings.items()
        for key, value in options.items()
    }
    base_id = base and checksum(base / META)
    claim(work, {"parser": parser, "key_scheme": KEY_SCHEME, "base": base_id, **identity})
    return parse_corpus(files, work, reading, runner), parser


def bootstrap(
    corpus: Path,
    out: Path,
    settings: Settings,
    runner: Runner,
    *,
    pipeline: str = DEFAULT_PIPELINE,
    column: str = "text",
    encoding: str | None = None,
    base: Path | None = None,
    priors: Bundle | None = None,
) -> Bundle:
    """Count the tables into `out`, adding the counts of the `base` tables at every stage."""
    base = base and base.resolve()
    earlier = load_bundle(base) if base else None
    files, work = corpus_files(corpus, out), out.resolve() / "work"
    reading = Reading(pipeline, settings["corpus"]["shard_length"], column, encoding)
    shards, parser = prepare(files, work, settings, reading, runner, base)
    if not shards:
        raise PathcorefError(f"{corpus} holds no text. Check the path and --column.")
    folder = count_shards(shards, work, settings, runner, base)

    n_words = sum(int(folder.read_pairs(shard, ("n_words",))[0]) for shard in shards)
    names = [file.name for file in files]
    source = {"parser": parser, "words": n_words, "n_files": len(names), "files": names[:100]}
    tables = collect(folder, source, earlier, priors or earlier or load_bundle())
    tables.to_disk(out)
    return tables


def count_shards(
    shards: dict[str, Path],
    work: Path,
    settings: Settings,
    runner: Runner,
    base: Path | None = None,
) -> WorkFolder:
    folder = WorkFolder.create(work, list(shards), settings, base)
    unread = [
        (shard, path)
        for shard, path in shards.items()
        if not folder.pairs_file(shard).exists() or _lacks(folder, RELATIONS, shard)
    ]
    runner.run("Reading parses", folder.observe, unread)
    _merge(folder, RELATIONS, runner)
    for stage in STAGES:
        waiting = [shard for shard in shards if _lacks(folder, stage.writes, shard)]
        runner.run(stage.label, partial(folder.count, stage), waiting)
        _merge(folder, stage.writes, runner)
    return folder


def _lacks(folder: WorkFolder, tables: tuple[str, ...], shard: str) -> bool:
    return not all(folder.counts_file(table, shard).exists() for table in tables)


def _merge(folder: WorkFolder, tables: tuple[str, ...], runner: Runner) -> None:
    parts = range(folder.n_parts)
    waiting = [
        (t, part) for t in tables for part in parts if not folder.part_file(t, part).exists()
    ]
    runner.run(f"Merging {tables[0]}", folder.merge, waiting)
    for table in tables:
        if not folder.table_file(table).exists():
            merging.join_parts(
                [folder.part_file(table, p) for p in parts], folder.table_file(table)
            )


def collect(
    folder: WorkFolder, source: dict[str, Any], base: Bundle | None, priors: Bundle
) -> Bundle:
    arrays = priors.only([PRIORS]).arrays
    totals = {}
    for name in COLUMNS:
        table = merging.read_counts(folder.table_file(name))
        dtype = np.promote_types(np.uint16, np.min_scalar_type(table.counts.max(initial=0)))
        arrays |= CountTable(table.keys, table.counts.astype(dtype, order="C")).arrays(name)
        totals[name] = folder.total(name)
        if base:  # its total includes what was pruned from it
            kept = merging.occurrences(name, CountTable.among(base.arrays, name)).sum()
            totals[name] += base.meta["totals"][name] - int(kept)
    meta = {
        "settings": folder.settings,
        "sources": [*(base.meta["sources"] if base else []), source],
        "totals": totals,
        "priors": priors.meta.get("priors", {}),
    }
    return Bundle("tables", meta, arrays)
