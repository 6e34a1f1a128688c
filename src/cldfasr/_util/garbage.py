"""Python's search for garbage is a fifth of a short run: it walks all that numba and scipy hold."""

import contextlib
import gc
from collections.abc import Iterator

_SELDOM = 1_000_000  # new objects between two searches


@contextlib.contextmanager
def seldom_collected() -> Iterator[None]:
    """Also a decorator."""
    thresholds = gc.get_threshold()
    if is_first := 0 < thresholds[0] < _SELDOM:
        gc.set_threshold(_SELDOM)
    try:
        yield
    finally:
        if is_first:
            gc.set_threshold(*thresholds)
