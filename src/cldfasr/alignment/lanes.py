"""Vectors of `LANES` integers for numba kernels.

numba's automatic vectoriser does poorly on alignment. These operations emit generic LLVM
vectors, which LLVM maps to whatever registers the CPU has. They work only inside kernels:

    store(out, (row, 0), maximum(load(a, (0,)), add(load(b, (0,)), splat(b, 1))))
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from cldfasr._util.jit import intrinsic, vector_address

LANES = 64


def aligned(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """An empty array that starts on a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    memory: np.ndarray = np.empty(size + LANES, dtype)
    start = -memory.ctypes.data % 64 // memory.itemsize
    return memory[start : start + size].reshape(shape)


class _Vector(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(name=f"Vector({element})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, _llvm_type(vector.element))


def _llvm_type(element: Any) -> Any:
    return ir.VectorType(ir.IntType(element.bitwidth), LANES)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """`LANES` items of a C-contiguous array from a tuple index on. Bounds are not checked."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(vector_address(context, builder, signature, arguments, LANES), align=1)

    return _Vector(array.dtype)(array, index), emit


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """The reverse of `load`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(
            arguments[2], vector_address(context, builder, signature, arguments, LANES), align=1
        )
        return context.get_dummy_value()

    return types.void(array, index, vector), emit


@intrinsic
def splat(_: Any, array: Any, value: Any) -> Any:
    """`value` in every lane, in the integer type of `array`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        item = context.cast(builder, arguments[1], value, array.dtype)
        empty = ir.Constant(_llvm_type(array.dtype), None)
        first = builder.insert_element(empty, item, ir.IntType(32)(0))
        return builder.shuffle_vector(first, empty, ir.Constant(_llvm_type(types.int32), None))

    return _Vector(array.dtype)(array, value), emit


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of all lanes, in their own type."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = arguments[0].type
        name = f"llvm.vector.reduce.add.v{LANES}{kind.element}"
        reduce = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(kind.element, [kind]), name
        )
        return builder.call(reduce, arguments)

    return vector.element(vector), emit


def _lanewise(operation: Callable[[Any, Any, Any], Any]) -> Any:
    def typer(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return operation(builder, *arguments)

        return left(left, right), emit

    return intrinsic(typer)


add = _lanewise(lambda builder, a, b: builder.add(a, b))
maximum = _lanewise(lambda builder, a, b: builder.select(builder.icmp_signed(">", a, b), a, b))
minimum = _lanewise(lambda builder, a, b: builder.select(builder.icmp_signed("<", a, b), a, b))
