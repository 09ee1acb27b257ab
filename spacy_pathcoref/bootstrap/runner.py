"""Maps a function over work items, on local processes or on a Dask cluster."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from functools import cache, partial
from importlib.metadata import version
from typing import Any, TypeVar

from joblib import cpu_count
from tqdm import tqdm

from ..errors import PathcorefError
from ..processes import Pool

Item = TypeVar("Item")
ALL_CORES = -1
_CONNECT_SECONDS = 10


class Runner:
    """Tasks write their own output and return nothing, so any of them may run twice.

    Local workers import the main script, which therefore needs `if __name__ == "__main__"`.
    """

    def __init__(self, n_process: int = ALL_CORES, client: Any = None) -> None:
        if n_process < 1 and n_process != ALL_CORES:
            raise PathcorefError(
                f"--n-process is {n_process}. Give 1 or more, or -1 for all cores."
            )
        self.n_process = cpu_count() if n_process == ALL_CORES else n_process
        self.client = client
        self._pool: Pool | None = None

    def run(self, label: str, task: Callable[[Item], None], items: Sequence[Item]) -> None:
        if not items:
            return
        finished = (self._locally if self.client is None else self._on_cluster)(task, items)
        try:
            for _ in tqdm(finished, desc=label, total=len(items), mininterval=2):
                pass
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Stop the local workers, whatever they are doing."""
        if self._pool is not None:
            self._pool.stop()
            self._pool = None

    def _locally(self, task: Callable[[Item], None], items: Sequence[Item]) -> Iterator[None]:
        if self.n_process == 1 or len(items) == 1:
            yield from map(task, items)
            return
        # A forked worker would inherit the folder's lock and the progress bar's thread locks.
        self._pool = self._pool or Pool(self.n_process, start_method="spawn")
        try:
            for future in as_completed([self._pool.submit(task, item) for item in items]):
                yield future.result()
        except BrokenProcessPool as error:
            raise PathcorefError(
                "A worker process was killed, perhaps for want of memory. Run again, with a lower "
                "--n-process if it recurs; finished shards are kept."
            ) from error

    def _on_cluster(self, task: Callable[[Item], None], items: Sequence[Item]) -> Iterator[None]:
        import distributed

        checked = partial(_with_versions, _versions(), task)
        try:
            # Unnamed, so that each future is freed and a lost worker's finished tasks stay done.
            for future in distributed.as_completed(self.client.map(checked, items, pure=False)):
                yield future.result()
        except distributed.KilledWorker as error:
            raise PathcorefError(
                "One task killed several Dask workers, perhaps for want of memory. Give each "
                "worker 4 GB and one thread, then run again; finished shards are kept."
            ) from error
        except (CancelledError, distributed.comm.CommClosedError) as error:
            raise PathcorefError(
                "The Dask scheduler was lost. Start it and run again; finished shards are kept."
            ) from error


@cache
def _versions() -> str:
    return " and ".join(f"{name} {version(name)}" for name in ("spacy-pathcoref", "spacy"))


def _with_versions(drivers: str, task: Callable[[Item], None], item: Item) -> None:
    """Checked with every task, because a worker may join at any time."""
    if _versions() != drivers:
        raise PathcorefError(
            f"A Dask worker has {_versions()}, but this machine has {drivers}. "
            "Install the same versions everywhere."
        )
    task(item)


@contextmanager
def open_runner(scheduler: str | None = None, n_process: int = ALL_CORES) -> Iterator[Runner]:
    if scheduler is None:
        with closing(Runner(n_process)) as runner:
            yield runner
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise PathcorefError(
            '--scheduler needs Dask. Run `pip install "dask[distributed]"`.'
        ) from error
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise PathcorefError(
            f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`, or leave "
            "out --scheduler."
        ) from error
    with client:
        if not client.nthreads():
            print(f"Waiting for a worker. Start one: dask worker {scheduler}", file=sys.stderr)
        yield Runner(client=client)
