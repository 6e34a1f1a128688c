"""Four floats that a kernel treats as one number: one for each rate category.

numba does not vectorise loops this short. A quad is a generic LLVM vector, which suits any CPU.
It takes `+ - * /` with quads and plain numbers, and works only inside kernels:

    store(out, (row,), 2 * load(a, (row,)) + log(load(b, (row,))))
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from cldfasr._util.jit import intrinsic, vector_address

WIDTH = 4
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


class _Quad(types.Type):
    pass


_QUAD = _Quad("Quad")


@register_model(_Quad)
class _QuadModel(models.PrimitiveModel):
    def __init__(self, manager: Any, quad: _Quad) -> None:
        super().__init__(manager, quad, _VECTOR)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The last axis of a C-contiguous array. Indexes are not checked, and must not be negative."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(vector_address(context, builder, signature, arguments, WIDTH), align=8)

    return _QUAD(array, index), emit


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """The reverse of `load`. A plain number goes into all four places."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        quad = _as_quad(context, builder, arguments[2], value)
        builder.store(quad, vector_address(context, builder, signature, arguments, WIDTH), align=8)
        return context.get_dummy_value()

    return types.void(array, index, value), emit


def _as_quad(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _QUAD:
        return value
    number, quad = context.cast(builder, value, kind, types.float64), ir.Constant(_VECTOR, None)
    for place in range(WIDTH):
        quad = builder.insert_element(quad, number, ir.IntType(32)(place))
    return quad


def _emitter(combine: Callable[..., Any]) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, signature.args, strict=True)
        return combine(builder, *(_as_quad(context, builder, *pair) for pair in pairs))

    return emit


def _function(combine: Callable[..., Any], result: Any = _QUAD) -> Any:
    return intrinsic(lambda _, a: (result(a), _emitter(combine)))


def _call(builder: Any, name: str, quad: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f64")
    return builder.call(function, [quad])


def _greater(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _folded(builder: Any, combine: Callable[[Any, Any], Any], quad: Any) -> Any:
    a, b, c, d = (builder.extract_element(quad, ir.IntType(32)(place)) for place in range(WIDTH))
    return combine(combine(a, b), combine(c, d))


quad = _function(lambda builder, a: a)
log = _function(lambda builder, a: _call(builder, "log", a))
exp = _function(lambda builder, a: _call(builder, "exp", a))
total = _function(lambda builder, a: _folded(builder, builder.fadd, a), types.float64)
largest = _function(
    lambda builder, a: _folded(builder, partial(_greater, builder), a), types.float64
)
maximum = intrinsic(lambda _, a, b: (_QUAD(a, b), _emitter(_greater)))


def _define(symbol: Callable, instruction: str) -> None:
    @type_callable(symbol)
    def for_quads(_: Any) -> Any:
        return lambda a, b: _QUAD if _QUAD in (a, b) else None

    emit = _emitter(lambda builder, a, b: getattr(builder, instruction)(a, b))
    for operands in [(_Quad, _Quad), (_Quad, types.Number), (types.Number, _Quad)]:
        lower_builtin(symbol, *operands)(emit)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
