"""The decorator for hot loops: compiled once, cached on disk, free of the GIL."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from cldfasr.progress import announce

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function | None = None, **options: Any) -> Any:
    """Use as `@kernel`, or as `@kernel(fastmath=True)` with more of numba's options."""
    decorate = numba.njit(cache=True, nogil=True, error_model="numpy", **options)
    return decorate if function is None else cast(Function, decorate(function))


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
