"""The pool of local worker processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.connection import Connection, wait


class Pool(ProcessPoolExecutor):
    """Its workers end with their parent, even after `kill -9`, and leave Ctrl-C to it.

    prepare: Runs once in each worker.
    start_method: One of multiprocessing's; by default the platform's.
    """

    def __init__(
        self,
        n_process: int,
        *,
        prepare: Callable[[], None] | None = None,
        start_method: str | None = None,
    ) -> None:
        context = multiprocessing.get_context(start_method)
        self._stop_reader, self._stop_writer = context.Pipe(duplex=False)
        super().__init__(n_process, context, _start_worker, (self._stop_reader, prepare))

    def stop(self) -> None:
        """End the workers mid-task. Only for small results: half of one would block the pool."""
        self._stop_writer.send(None)
        self.shutdown()


def _start_worker(stop: Connection, prepare: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, args=(stop,), daemon=True).start()
    if prepare:
        prepare()


def _exit_with_parent(stop: Connection) -> None:
    if parent := multiprocessing.parent_process():
        wait([stop, parent.sentinel])
        os._exit(1)
