"""Keeps BLAS to one thread while a component works."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import LibController, ThreadpoolController


@cache
def _libraries() -> list[LibController]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Our matrices are small: more threads would only spin, and double the CPU time.

    A limit of 1 may be another caller's, so it is never put back. That needs no lock, and holds
    whether a library's limit is the process's or the thread's.
    """
    lowered = {library: n for library in _libraries() if (n := library.num_threads or 1) > 1}
    try:
        for library in lowered:
            library.set_num_threads(1)
        yield
    finally:
        for library, n_threads in lowered.items():
            library.set_num_threads(n_threads)
