"""Keeps Python's cycle collector out of the way while many small records are made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """A novel's records would set off several passes over the whole heap, which find nothing."""
    if not gc.isenabled():  # another thread may be about to end its pause: do not undo that
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
