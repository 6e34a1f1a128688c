"""The decorator for hot loops: compiled once, cached on disk, free of the GIL."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.core import event

from cldfasr._util.progress import announce

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function | None = None, **options: Any) -> Any:
    """Use as `@kernel`, or as `@kernel(fastmath=True)` with more of numba's options."""
    if function is None:
        return functools.partial(kernel, **options)
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    # Without any folder to write to, numba refuses to cache. Then each run compiles.
    with contextlib.suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


@functools.cache
def _announce_compilation() -> None:
    announce("Compiling the numeric code for this machine. This happens once and takes seconds.")


class _CompilationListener(event.Listener):
    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("cldfasr."):
            _announce_compilation()

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _CompilationListener())
