"""Runs the bootstrap's steps in order, skipping what is finished."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..bundles import META, Bundle, checksum
from ..errors import PathcorefError
from ..files.paths import list_files, refuse_remote
from ..settings import Settings
from ..syntax.hashing import KEY_SCHEME
from ..syntax.pipelines import DEFAULT_PIPELINE
from ..tables.counts import COLUMNS, CountTable
from ..tables.lookup import PRIORS, load_bundle
from . import merging
from .folder import RELATIONS, WorkFolder
from .housekeeping import claim, occupying
from .parsing import Reading, absolute_pipeline, parse_corpus, parser_identity
from .published_gender import read_published, with_published
from .runner import Runner
from .stages import STAGES

_NOTES = ("README", "LICENSE", "LICENCE", "SOURCES")


def corpus_files(corpus: Path, out: Path) -> list[Path]:
    """A corpus's own README, LICENSE or SOURCES file is not part of it."""
    files = [file for file in list_files([corpus]) if file == corpus or file.stem not in _NOTES]
    if out.resolve().is_relative_to(corpus.resolve()):
        raise PathcorefError(f"{out} lies in the corpus {corpus}. Give a folder outside it.")
    if (out / META).exists() and not (out / "work").exists():
        raise PathcorefError(
            f"{out} holds tables or a model, but no work folder to resume. Give a new folder."
        )
    return list(dict.fromkeys(map(_absolute, files)))


def _absolute(file: Path) -> Path:
    if not file.is_file():
        raise PathcorefError(f"{file} is a broken link, a pipe or a device. Give a regular file.")
    # The ending tells the format, and a link's target may have none.
    target = file.resolve()
    return target if target.suffixes == file.suffixes else file.absolute()


def prepare(
    files: list[Path],
    work: Path,
    settings: Settings,
    reading: Reading,
    runner: Runner,
    base: Path | None,
) -> tuple[dict[str, Path], str]:
    """The parsed shards, and the parser's name."""
    parser = parser_identity(reading.pipeline)
    identity = {
        f"{section}.{key}": value
        for section, options in settings.items()
        for key, value in options.items()
    }
    base_id = base and checksum(base / META)
    claim(work, parser, {"key_scheme": KEY_SCHEME, "base": base_id, **identity})
    return parse_corpus(files, work, reading, runner), parser["parser"]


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
    published_gender: Path | None = None,
) -> Bundle:
    """Count the tables into `out`, adding the counts of the `base` tables at every stage.

    priors: The tables whose priors are copied; if None, `base` or else the shipped ones.
    published_gender: The folder of Bergsma & Lin's table, whose counts are added to the result.
    """
    # Whatever can be refused is refused before the hours of parsing.
    refuse_remote(out)
    base = base and base.resolve()
    if base == out.resolve():
        raise PathcorefError(f"{out} is both the base and the output. Give a new folder.")
    earlier = load_bundle(base) if base else None
    priors = priors or earlier or load_bundle()
    if published_gender:
        _check_published(published_gender, earlier)
    files, work = corpus_files(corpus, out), out.resolve() / "work"
    pipeline = absolute_pipeline(pipeline)
    reading = Reading(pipeline, settings["corpus"]["shard_length"], column, encoding)

    with occupying(work):
        shards, parser = prepare(files, work, settings, reading, runner, base)
        if not shards:
            raise PathcorefError(f"{corpus} holds no text. Check the path and --column.")
        folder = count_shards(shards, work, settings, runner, base)
        source = {
            "parser": "as given" if set(shards.values()) <= set(files) else parser,
            "words": sum(int(folder.read_pairs(shard, ("n_words",))[0]) for shard in shards),
            "n_files": len(files),
            "files": [file.name for file in files[:100]],
        }
        tables = collect(folder, source, earlier, priors)
        if published_gender:
            with _reading_published(published_gender):
                tables = with_published(tables, published_gender)
        tables.to_disk(out)
        folder.drop_other_merges()
    return tables


def _check_published(folder: Path, base: Bundle | None) -> None:
    if base and any("gender" in source for source in base.meta["sources"]):
        raise PathcorefError(
            "The base already holds the published gender counts. Leave out --published-gender."
        )
    with _reading_published(folder):
        next(read_published(folder))


@contextmanager
def _reading_published(folder: Path) -> Iterator[None]:
    try:
        yield
    except PathcorefError:
        raise
    except (OSError, EOFError, ValueError, StopIteration, zlib.error) as error:
        raise PathcorefError(
            f"A gender*.gz in {folder} is empty or damaged. Fetch it again; finished shards are "
            "kept."
        ) from error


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
    _merge(folder, RELATIONS, shards, runner)
    for stage in STAGES:
        waiting = [shard for shard in shards if _lacks(folder, stage.writes, shard)]
        runner.run(stage.label, partial(folder.count, stage), waiting)
        _merge(folder, stage.writes, shards, runner)
    return folder


def _lacks(folder: WorkFolder, tables: tuple[str, ...], shard: str) -> bool:
    return not all(folder.counts_file(table, shard).exists() for table in tables)


def _merge(
    folder: WorkFolder, tables: tuple[str, ...], shards: dict[str, Path], runner: Runner
) -> None:
    parts = range(folder.n_parts)
    waiting = [(table, p) for table in tables for p in parts if not folder.is_merged(table, p)]
    if waiting:
        counts = [folder.counts_file(table, shard) for table in tables for shard in shards]
        runner.run(f"Checking {tables[0]}", merging.verify, counts)
        runner.run(f"Merging {tables[0]}", folder.merge, waiting)
    for table in tables:
        target = folder.table_file(table)
        if target.exists():
            merging.verify(target)
        else:
            merging.join_parts([folder.part_file(table, part) for part in parts], target)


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
