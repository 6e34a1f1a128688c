"""Imports and rows make millions of objects and next to no cycles. Searching them for some again
and again would double the time to read a table."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def collected_rarely() -> Iterator[None]:
    thresholds = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
