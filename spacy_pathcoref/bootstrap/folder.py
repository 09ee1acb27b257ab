"""A bootstrap's work folder, and the tasks that fill it. Workers get it by value.

manifest.json: the parser, settings and base that the folder is bound to
splits/, texts/, parses/: the corpus in shards, and a DocBin for each
pairs/, counts/: each shard's pairs, and the counts that need no other shard
merged/: the later stages' counts, and the merged tables
"""

import shutil
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import srsly

from ..bundles import replacing
from ..settings import Settings
from ..tables.counts import CountTable
from ..tables.lookup import load_bundle
from . import merging
from .observations import PathPairs, batches, observe_pairs, observe_triples
from .parsing import digest, read_arrays, read_json, read_parses
from .stages import Stage

RELATIONS = ("triples", "slots", "nodes")
_SHARDS_PER_PART = 32


@dataclass(frozen=True)
class WorkFolder:
    root: Path
    corpus: str  # names the set of shards; what is merged from another set lies elsewhere
    n_shards: int
    settings: Settings
    base: Path | None  # tables whose counts are added

    @staticmethod
    def create(
        root: Path, shards: list[str], settings: Settings, base: Path | None
    ) -> "WorkFolder":
        folder = WorkFolder(root, digest(sorted(shards)), len(shards), settings, base)
        with replacing(folder._merged / "shards.json") as temporary:
            srsly.write_json(temporary, sorted(shards))
        return folder

    @property
    def _merged(self) -> Path:
        return self.root / "merged" / self.corpus

    @property
    def n_parts(self) -> int:
        return 2 + self.n_shards // _SHARDS_PER_PART

    def pairs_file(self, shard: str) -> Path:
        return self.root / "pairs" / f"{shard}.npz"

    def counts_file(self, table: str, shard: str) -> Path:
        independent = table in (*RELATIONS, "pronoun_paths")
        return (self.root if independent else self._merged) / "counts" / table / f"{shard}.npy"

    def part_file(self, table: str, part: int) -> Path:
        return self._merged / "parts" / f"{table}.{part}.npy"

    def table_file(self, table: str) -> Path:
        return self._merged / f"{table}.npy"

    def is_merged(self, table: str, part: int) -> bool:
        file = self.part_file(table, part)
        return file.exists() and file.with_suffix(".json").exists()

    def drop_other_merges(self) -> None:
        """Delete what was merged before the corpus changed."""
        for listing in list(self._merged.parent.glob("*/shards.json")):
            if listing.parent != self._merged:
                shutil.rmtree(listing.parent, ignore_errors=True)

    def observe(self, job: tuple[str, Path]) -> None:
        shard, parses = job
        pairs, triples, n_words = [], [], 0
        for tokens in batches(read_parses(parses, self.root)):
            pairs.append(observe_pairs(tokens))
            triples.append(observe_triples(tokens))
            texts = (tokens.text[start:end] for start, end in pairwise(tokens.doc_offsets))
            n_words += sum(len(text.split()) for text in texts)
        for name in RELATIONS:
            table = CountTable.merge([counts[name] for counts in triples])
            merging.write_counts(self.counts_file(name, shard), table)
        columns: Any = dict(
            zip(PathPairs._fields, map(np.concatenate, zip(*pairs, strict=True)), strict=True)
        )
        with replacing(self.pairs_file(shard)) as temporary:
            np.savez(temporary, n_words=n_words, **columns)

    def read_pairs(self, shard: str, fields: tuple[str, ...]) -> list[np.ndarray]:
        return read_arrays(self.pairs_file(shard), fields)

    def count(self, stage: Stage, shard: str) -> None:
        pairs = PathPairs(*self.read_pairs(shard, PathPairs._fields))
        earlier = {name: merging.read_counts(self.table_file(name)) for name in stage.reads}
        for name, table in stage.tally(pairs, earlier, self.settings).items():
            merging.write_counts(self.counts_file(name, shard), table)

    def merge(self, job: tuple[str, int]) -> None:
        """Pruning follows the merge of all shards, so it does not depend on the sharding."""
        name, part = job
        shards = read_json(self._merged / "shards.json")
        tables = (merging.read_counts(self.counts_file(name, shard)) for shard in shards)
        base = [CountTable.among(load_bundle(self.base).arrays, name)] if self.base else []
        table = merging.merge_part(chain(tables, base), part, self.n_parts)
        seen = merging.occurrences(name, table)
        kept = seen >= self.settings["prune"][name]
        target = self.part_file(name, part)
        with replacing(target.with_suffix(".json")) as temporary:
            srsly.write_json(temporary, int(seen.sum()))
        merging.write_counts(target, CountTable(table.keys[kept], table.counts[kept]))

    def total(self, name: str) -> int:
        """All occurrences in the merge, before pruning."""
        parts = (self.part_file(name, part) for part in range(self.n_parts))
        return sum(read_json(part.with_suffix(".json")) for part in parts)
