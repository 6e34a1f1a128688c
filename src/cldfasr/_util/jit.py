"""The decorator for hot loops: compiled once, cached on disk, free of the GIL."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any, TypeVar

import numba
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, event

from cldfasr._util.progress import announce

Function = TypeVar("Function", bound=Callable[..., Any])

intrinsic: Any = extending.intrinsic  # numba's annotation keeps the typing context as a parameter


def kernel(function: Function | None = None, **options: Any) -> Any:
    """Use as `@kernel`, or as `@kernel(fastmath=True)` with more of numba's options."""
    if function is None:
        return functools.partial(kernel, **options)
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    # Without any folder to write to, numba refuses to cache. Then each run compiles.
    with contextlib.suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


def vector_address(context: Any, builder: Any, signature: Any, arguments: Any, width: int) -> Any:
    """For an intrinsic that takes an array and a tuple index: a pointer to a vector there."""
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, arguments[0])
    values = zip(cgutils.unpack_tuple(builder, arguments[1]), index_type, strict=True)
    index = [context.cast(builder, value, kind, types.intp) for value, kind in values]
    index += [context.get_constant(types.intp, 0)] * (array_type.ndim - len(index))
    pointer = cgutils.get_item_pointer(context, builder, array_type, array, index)
    vector = ir.VectorType(context.get_data_type(array_type.dtype), width)
    return builder.bitcast(pointer, vector.as_pointer())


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
