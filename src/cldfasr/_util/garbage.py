"""Imports and rows make millions of objects and next to no cycles. Searching them for some again
and again would double the time to read a table."""

import contextlib
import gc
from collections.abc import Iterator

_THRESHOLD = 1_000_000


@contextlib.contextmanager
def collected_rarely() -> Iterator[None]:
    thresholds = gc.get_threshold()
    gc.set_threshold(_THRESHOLD)
    try:
        yield
    finally:
        if thresholds[0] != _THRESHOLD:  # else it is for another block, or thread, to restore
            gc.set_threshold(*thresholds)
