"""Two habits of the libraries that cost a short run much of its time."""

import contextlib
import functools
import gc
from collections.abc import Iterator

from threadpoolctl import ThreadpoolController

_SELDOM = 1_000_000  # new objects between two searches for garbage
_controller = functools.cache(ThreadpoolController)  # Finding the libraries takes a while.


@contextlib.contextmanager
def without_overheads() -> Iterator[None]:
    """Also a decorator. All is as it was afterwards.

    Each search for garbage walks all that numba and scipy hold. And after each tiny step of an
    optimiser, the threads of BLAS would spin on the cores that our own threads need.
    """
    thresholds = gc.get_threshold()
    if not 0 < thresholds[0] < _SELDOM:  # The user's choice, or that of a run in progress.
        yield
        return
    gc.set_threshold(_SELDOM)
    try:
        with _controller().limit(limits=1, user_api="blas"):
            yield
    finally:
        gc.set_threshold(*thresholds)
