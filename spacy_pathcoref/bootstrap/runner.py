"""Maps a function over work items, on local processes or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from joblib import Parallel, delayed
from joblib.externals.loky.process_executor import TerminatedWorkerError
from tqdm import tqdm

from ..errors import PathcorefError

Item = TypeVar("Item")
_CONNECT_SECONDS = 10


class Runner:
    """Tasks write their own output and return nothing, so any of them may run twice."""

    def __init__(self, n_process: int = -1, client: Any = None) -> None:
        self.n_process, self.client = n_process, client

    def run(self, label: str, task: Callable[[Item], None], items: Sequence[Item]) -> None:
        if items:
            finished = self._on_cluster(task, items) if self.client else self._locally(task, items)
            for _ in tqdm(finished, desc=label, total=len(items), mininterval=2):
                pass

    def _locally(self, task: Callable[[Item], None], items: Sequence[Item]) -> Iterator[None]:
        n_jobs = self.n_process if len(items) > 1 else 1
        pool = Parallel(n_jobs, return_as="generator_unordered", batch_size=1)
        try:
            yield from pool(map(delayed(task), items))
        except TerminatedWorkerError as error:
            raise PathcorefError(
                "A worker process was killed, perhaps for want of memory. Run again, with a lower "
                "--n-process if it recurs; finished shards are kept."
            ) from error

    def _on_cluster(self, task: Callable[[Item], None], items: Sequence[Item]) -> Iterator[None]:
        from distributed import as_completed

        for future in as_completed(self.client.map(task, items, pure=False)):
            yield future.result()


@contextmanager
def open_runner(scheduler: str | None = None, n_process: int = -1) -> Iterator[Runner]:
    if scheduler is None:
        yield Runner(n_process)
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise PathcorefError("--scheduler needs Dask. Install the extra `dask`.") from error
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise PathcorefError(
            f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`, or leave "
            "out --scheduler."
        ) from error
    with client:
        yield Runner(client=client)
