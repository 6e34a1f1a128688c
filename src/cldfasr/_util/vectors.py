"""Short vectors that a kernel treats as one number.

numba's automatic vectoriser does poorly on short loops and on alignment. These are generic LLVM
vectors, which LLVM maps to whatever registers the CPU has. They take `+ - * /` with each other
and with plain numbers, and work only inside kernels:

    load = loader(4)
    store(out, (row,), 2 * load(a, (row,)) + log(load(b, (row,))))
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

_intrinsic: Any = extending.intrinsic  # numba's annotation keeps the typing context as a parameter
_CACHE_LINE = 64


def aligned(shape: tuple[int, ...], dtype: type, room: np.ndarray | None = None) -> np.ndarray:
    """An empty array that starts on a cache line, so that no vector straddles two.

    It lies in `room`, an array of bytes, if that is large enough.
    """
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if room is None or len(room) < size + _CACHE_LINE:
        room = np.empty(size + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    return room[start : start + size].view(dtype).reshape(shape)


class _Vector(types.Type):
    def __init__(self, element: Any, width: int) -> None:
        self.element, self.width = element, width
        super().__init__(name=f"Vector({element}, {width})")


@extending.register_model(_Vector)
class _VectorModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.width))


def loader(width: int) -> Any:
    """`load(array, index)`: `width` items of a C-contiguous array, from a tuple index on.

    Missing indexes are 0. Indexes are not checked, and must not be negative.
    """

    def load(_: Any, array: Any, index: Any) -> Any:
        vector = _Vector(array.dtype, width)

        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.load(_address(context, builder, signature, arguments, vector), align=1)

        return vector(array, index), emit

    return _intrinsic(load)


@_intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """The reverse of `load`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments, vector), 1)
        return context.get_dummy_value()

    return (types.void(array, index, vector), emit) if array.dtype == vector.element else None


@_intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring the cache line of an item near, without waiting for it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, _Vector(types.uint8, 1))
        for_reading_data_into_second_level = map(ir.IntType(32), (0, 2, 1))
        values = [address, *for_reading_data_into_second_level]
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), values
        )
        return context.get_dummy_value()

    return types.void(array, index), emit


def _address(context: Any, builder: Any, signature: Any, arguments: Any, vector: _Vector) -> Any:
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, arguments[0])
    values = zip(cgutils.unpack_tuple(builder, arguments[1]), index_type, strict=True)
    index = [context.cast(builder, value, kind, types.intp) for value, kind in values]
    index += [context.get_constant(types.intp, 0)] * (array_type.ndim - len(index))
    pointer = cgutils.get_item_pointer(context, builder, array_type, array, index)
    return builder.bitcast(pointer, context.get_value_type(vector).as_pointer())


def filler(width: int) -> Any:
    """`fill(number)`: a vector with that number in all places."""

    def fill(_: Any, number: Any) -> Any:
        vector = _Vector(number, width)
        return vector(number), _emitter(lambda builder, a: a, vector)

    return _intrinsic(fill)


def _emitter(combine: Callable[..., Any], vector: _Vector | None = None) -> Callable[..., Any]:
    """Emits `combine` of the arguments, with each plain number among them made a vector."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        common = vector or _first_vector(*signature.args)
        empty = ir.Constant(context.get_value_type(common), None)
        zeros = ir.Constant(ir.VectorType(ir.IntType(32), common.width), None)

        def as_vector(value: Any, kind: Any) -> Any:
            if kind == common:
                return value
            number = context.cast(builder, value, kind, common.element)
            first = builder.insert_element(empty, number, ir.IntType(32)(0))
            return builder.shuffle_vector(first, empty, zeros)

        return combine(builder, *map(as_vector, arguments, signature.args))

    return emit


def _first_vector(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, _Vector)), None)


def _is_float(vector: Any) -> bool:
    return not isinstance(vector.type.element, ir.IntType)


def _call(builder: Any, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
    vector = arguments[-1].type
    name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, arguments, **options)


def _compare(builder: Any, relation: str, a: Any, b: Any) -> Any:
    return (builder.fcmp_ordered if _is_float(a) else builder.icmp_signed)(relation, a, b)


def _extreme(relation: str) -> Any:
    emit = _emitter(lambda builder, a, b: builder.select(_compare(builder, relation, a, b), a, b))
    return _intrinsic(lambda _, a, b: (_first_vector(a, b)(a, b), emit))


def _function(name: str) -> Any:
    emit = _emitter(lambda builder, a: _call(builder, name, a.type, a))
    return _intrinsic(lambda _, a: (a(a), emit))


def _total(builder: Any, a: Any) -> Any:
    element = a.type.element
    if _is_float(a):
        return _call(builder, "vector.reduce.fadd", element, element(-0.0), a, fastmath=["reassoc"])
    return _call(builder, "vector.reduce.add", element, a)


def _largest(builder: Any, a: Any) -> Any:
    return _call(builder, "vector.reduce.fmax", a.type.element, a, fastmath=["nnan"])


def _exceeds(builder: Any, a: Any, b: Any) -> Any:
    return _call(builder, "vector.reduce.or", ir.IntType(1), _compare(builder, ">", a, b))


def _item(builder: Any, _: Any, arguments: Any) -> Any:
    return builder.extract_element(*arguments)


maximum, minimum = _extreme(">"), _extreme("<")
log, exp = _function("log"), _function("exp")
total = _intrinsic(lambda _, a: (a.element(a), _emitter(_total)))  # in the items' own type
largest = _intrinsic(lambda _, a: (a.element(a), _emitter(_largest)))
exceeds = _intrinsic(lambda _, a, b: (types.boolean(a, b), _emitter(_exceeds)))  # in any place
item = _intrinsic(lambda _, a, place: (a.element(a, place), lambda _, *rest: _item(*rest)))
bit_count = _intrinsic(lambda _, a: (a(a), lambda _, builder, __, bits: builder.ctpop(*bits)))


def _define(symbol: Callable, instruction: str) -> None:
    def combine(builder: Any, a: Any, b: Any) -> Any:
        if _is_float(a):
            return getattr(builder, "f" + instruction)(a, b)
        return getattr(builder, instruction)(a, b)

    extending.type_callable(symbol)(lambda _: lambda a, b: _first_vector(a, b))
    for operands in [(_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector)]:
        extending.lower_builtin(symbol, *operands)(_emitter(combine))


_define(operator.add, "add")
_define(operator.sub, "sub")
_define(operator.mul, "mul")
_define(operator.truediv, "div")
