"""Trains the students in passes over the shards, with one pool of examples in memory at a time."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from math import ceil
from typing import Any, NamedTuple, TypeVar

import numpy as np
from tqdm import tqdm

from ..bundles import Bundle
from ..components.blas import one_blas_thread
from ..errors import PathcorefError
from ..models.network import Network
from ..training.dataset import Dataset, Labelled
from ..training.examples import Parsed
from ..training.network import common_symbols, fit_network, with_symbols
from .folder import Shard
from .students import Student

Item = TypeVar("Item")


class Taught(NamedTuple):
    component: str
    model: Bundle
    report: str


class ExamplePool(NamedTuple):
    shards: list[Shard]
    examples: list[Parsed]


def teach_students(
    students: Mapping[str, Student],
    shards: Sequence[Shard],
    labelled: Mapping[str, Sequence[Parsed]],
) -> Iterator[Taught]:
    """`labelled` has the texts to mix in, by component."""
    lacks = {name: _lack(student, shards) for name, student in students.items()}
    if all(lacks.values()):
        raise PathcorefError(
            f"Too little text to teach anything: {'; '.join(lacks.values())}. Add text and run "
            "again; finished shards are kept."
        )
    for name, student in students.items():
        if lacks[name]:
            report = f"{name}: copied from the base, because the text has {lacks[name]}"
            yield Taught(name, student.base, report)
        else:
            yield _teach(name, student, shards, labelled.get(name, ()))


def _lack(student: Student, shards: Sequence[Shard]) -> str:
    found = sum(shard.count(student.ANAPHORS) for shard in shards)
    fewest = student.settings["teaching"][f"fewest_{student.ANAPHORS}"]
    return f"{found} {student.CALLED}, of the {fewest} needed" if found < fewest else ""


def _teach(
    component: str, student: Student, shards: Sequence[Shard], examples: Sequence[Parsed]
) -> Taught:
    settings, base = student.settings, student.base
    teaching, random = settings["teaching"], np.random.default_rng(settings["training"]["seed"])
    pools, epochs = _plan(student, shards, examples, random)
    options = settings[student.SECTION] | teaching | {"epochs": epochs}
    network = Network.read(student.NETWORK, base.meta, base.arrays)
    skipped: dict[str, None] = {}
    with one_blas_thread():
        for number, pool in enumerate(tqdm(pools, desc=f"Teaching {component}", mininterval=2)):
            unfit: list[str] = []
            batches = _batches(student, pool, unfit, random)
            if (first := next(batches, None)) is not None:
                data = Dataset.pack(chain([first], batches), layout=network.layout)
                if len(data.answerable):
                    stretch = number / len(pools), (number + 1) / len(pools)
                    network = _learn(network, data, options, int(random.integers(2**32)), stretch)
                del data  # before the next pool is packed
            skipped |= dict.fromkeys(unfit)

    n_taught, n_words = (sum(s.count(what) for s in shards) for what in (student.ANAPHORS, "words"))
    report = f"{component}: taught on {n_taught:,} {student.CALLED} in {n_words:,} words"
    if n_labels := sum(student.count_labels(example.labels) for example in examples):
        report += f", with {n_labels:,} labels"
    if skipped:
        report += f", of which {len(skipped):,} were skipped, such as {min(skipped)}"
    arrays = base.arrays | network.arrays(student.NETWORK)
    return Taught(component, Bundle("model", base.meta | {"taught_on": n_taught}, arrays), report)


def _plan(
    student: Student,
    shards: Sequence[Shard],
    examples: Sequence[Parsed],
    random: np.random.Generator,
) -> tuple[list[ExamplePool], int]:
    """The pools of all passes, and how often each is gone through."""
    teaching = student.settings["teaching"]
    shard_sizes = np.array([shard.count(student.QUERIES) for shard in shards], int)
    example_sizes = np.array([student.count_labels(example.labels) for example in examples], int)
    n_pools = ceil((shard_sizes.sum() + example_sizes.sum()) / teaching["pool_size"])
    # What fits in one pool has its features computed only once.
    n_passes, epochs = (1, teaching["passes"]) if n_pools == 1 else (teaching["passes"], 1)
    pools: list[ExamplePool] = []
    for _ in range(n_passes):
        pools += map(
            ExamplePool,
            _deal(shards, shard_sizes, n_pools, random),
            _deal(examples, example_sizes, n_pools, random),
        )
    return pools, epochs


def _deal(
    items: Sequence[Item], sizes: np.ndarray, n_hands: int, random: np.random.Generator
) -> list[list[Item]]:
    """At random, into hands of about the same size. An item of size 0 is left out."""
    order = random.permutation(np.flatnonzero(sizes))
    middles = (np.cumsum(sizes[order]) - sizes[order] / 2) / max(sizes.sum(), 1)
    hands: list[list[Item]] = [[] for _ in range(n_hands)]
    for place, middle in zip(order.tolist(), middles.tolist(), strict=True):
        hands[int(middle * n_hands)].append(items[place])
    return hands


def _batches(
    student: Student, pool: ExamplePool, skipped: list[str], random: np.random.Generator
) -> Iterator[Labelled]:
    for shard in pool.shards:
        for docs, lesson in shard.lessons(having=student.QUERIES):
            yield student.from_lesson(docs, lesson, random)
    weight = student.settings["teaching"]["label_weight"]
    for batch in student.from_labels(pool.examples, skipped):
        yield batch._replace(weights=batch.weights * weight)


def _learn(
    network: Network,
    data: Dataset,
    options: dict[str, Any],
    seed: int,
    stretch: tuple[float, float],
) -> Network:
    # Labels keep all of their dropout, so a pool gets the mean for its mixture.
    share = float(np.where(data.soft, options["dropout_share"], 1).mean())
    options = options | {key: share * options[key] for key in ("dropout", "symbol_dropout")}
    start = with_symbols(network, common_symbols(data, options["min_count"]))
    return fit_network(data, options, seed, start=start, stretch=stretch)
