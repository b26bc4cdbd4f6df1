"""A vector type for numba kernels, one processor register wide.

The hot loops keep several running sums in registers and sort across lanes, which LLVM's own vectoriser does
not find. Arithmetic and comparisons work lane by lane, and a scalar operand stands for every lane. The
instructions are LLVM's portable ones, so any processor runs them.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike

from localgrn.core.arrays import Array

Vector = Any

_FEATURES = binding.get_host_cpu_features().flatten() if config.CPU_FEATURES is None else config.CPU_FEATURES
_REGISTER_BYTES = 64 if "+avx512f" in _FEATURES else 32
LANES = _REGISTER_BYTES // 4
"""32-bit values in a vector."""
WIDE_LANES = LANES // 2
"""64-bit values in a vector."""
_CACHE_LINE = 64


def padded(length: int) -> int:
    """Round up to whole vectors on any processor, since arrays may travel to a cluster's workers."""
    return -(-length // 16) * 16


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, lanes: int = 0) -> None:
        self.element = element
        self.lanes = lanes or _REGISTER_BYTES * 8 // element.bitwidth
        self.is_float = isinstance(element, types.Float)
        super().__init__(f"Vector({element} x {self.lanes})")


def _model(manager: Any, kind: VectorType) -> Any:
    element = manager.lookup(kind.element).get_value_type()
    return models.PrimitiveModel(manager, kind, ir.VectorType(element, kind.lanes))


register_model(VectorType)(_model)


def primitive(define: Callable[..., Any]) -> Callable[..., Any]:
    """Make a kernel function of `define`, which maps argument types to a signature and a code emitter."""
    return cast(Callable[..., Any], intrinsic(define))


def _spread(context: Any, builder: Any, value: Any, kind: Any, vector: VectorType) -> Any:
    if isinstance(kind, VectorType):
        return value
    empty = ir.Constant(context.get_value_type(vector), None)
    first = builder.insert_element(
        empty, context.cast(builder, value, kind, vector.element), cgutils.int32_t(0)
    )
    return builder.shuffle_vector(
        first, empty, ir.Constant(ir.VectorType(cgutils.int32_t, vector.lanes), None)
    )


def _vector_among(*kinds: Any) -> Any:
    vectors = {kind for kind in kinds if isinstance(kind, VectorType)}
    return vectors.pop() if len(vectors) == 1 else None


def _compare(symbol: str) -> tuple[Any, Any]:
    return (
        lambda builder, a, b: builder.fcmp_ordered(symbol, a, b),
        lambda builder, a, b: builder.icmp_signed(symbol, a, b),
    )


def _arithmetic(name: str) -> tuple[Any, Any]:
    return (
        lambda builder, a, b: getattr(builder, "f" + name)(a, b, flags=["contract"]),
        lambda builder, a, b: getattr(builder, name)(a, b),
    )


def _choose(symbol: str) -> tuple[Any, Any]:
    floats, ints = _compare(symbol)
    return (
        lambda builder, a, b: builder.select(floats(builder, a, b), a, b),
        lambda builder, a, b: builder.select(ints(builder, a, b), a, b),
    )


def _define(function: Any, emitters: tuple[Any, Any], *, gives_mask: bool = False) -> None:
    def result(left: Any, right: Any) -> Any:
        vector = _vector_among(left, right)
        return VectorType(types.boolean, vector.lanes) if vector and gives_mask else vector

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = _vector_among(*signature.args)
        operands = (
            _spread(context, builder, *pair, vector) for pair in zip(args, signature.args, strict=True)
        )
        return emitters[0 if vector.is_float else 1](builder, *operands)

    type_callable(function)(lambda _: result)
    for kinds in ((VectorType, VectorType), (VectorType, types.Number), (types.Number, VectorType)):
        lower_builtin(function, *kinds)(emit)


def smaller(left: Vector, right: Vector) -> Vector:
    """The lesser value in each lane. Exists in kernels only."""


def larger(left: Vector, right: Vector) -> Vector:
    """The greater value in each lane. Exists in kernels only."""


_define(smaller, _choose("<"))
_define(larger, _choose(">"))
_define(operator.truediv, _arithmetic("div"))
for _name in ("add", "sub", "mul"):
    _define(getattr(operator, _name), _arithmetic(_name))
    _define(getattr(operator, "i" + _name), _arithmetic(_name))
for _name, _instruction in {"and_": "and_", "or_": "or_", "lshift": "shl", "rshift": "ashr"}.items():
    _define(getattr(operator, _name), _arithmetic(_instruction))
for _name, _symbol in {"lt": "<", "le": "<=", "gt": ">", "eq": "==", "ne": "!="}.items():
    _define(getattr(operator, _name), _compare(_symbol), gives_mask=True)


def address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    """The pointer to the vector that starts `offset` elements into an array."""
    start = builder.gep(context.make_array(kind)(context, builder, array).data, [offset])
    return builder.bitcast(start, context.get_value_type(VectorType(kind.dtype)).as_pointer())


@primitive
def load(_: Any, array: Any, offset: Any) -> Any:
    """Read a vector from a C-ordered array, counting `offset` in elements from its start."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(address(context, builder, array, *args), align=1)

    return VectorType(array.dtype)(array, types.intp), emit


@primitive
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        builder.store(args[2], address(context, builder, array, *args[:2]), align=1)

    return types.void(array, types.intp, VectorType(array.dtype)), emit


@primitive
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Ask for the memory at `offset` ahead of its use. An offset past the end is harmless."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        pointer = builder.bitcast(address(context, builder, array, *args), cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, *map(cgutils.int32_t, (0, 2, 1)))

    return types.void(array, types.intp), emit


@primitive
def full(_: Any, array: Any, value: Any) -> Any:
    """A vector of the array's element type, with `value` in every lane."""
    vector = VectorType(array.dtype)
    return vector(array, value), lambda context, builder, _, args: _spread(
        context, builder, args[1], value, vector
    )


@primitive
def lanes(_: Any, array: Any) -> Any:
    """How many of the array's elements fit in a vector."""
    return types.intp(array), lambda *_: cgutils.intp_t(VectorType(array.dtype).lanes)


@primitive
def where(_: Any, mask: Any, yes: Any, no: Any) -> Any:
    vector = _vector_among(yes, no)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.select(
            args[0],
            _spread(context, builder, args[1], yes, vector),
            _spread(context, builder, args[2], no, vector),
        )

    return vector(mask, yes, no), emit


@primitive
def bits(_: Any, mask: Any) -> Any:
    """A mask as an integer, with lane 0 in the lowest bit."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(mask.lanes)), cgutils.intp_t)

    return types.intp(mask), emit


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    function = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(result, [a.type for a in args]), name
    )
    return builder.call(function, args)


@primitive
def count_bits(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


@primitive
def lowest_lane(_: Any, flags: Any) -> Any:
    """The first lane that is set in the `bits` of a mask."""
    return types.int64(types.int64), lambda _, builder, __, args: builder.cttz(args[0], cgutils.true_bit)


def _reduction(emitters: tuple[Any, Any]) -> Callable[..., Any]:
    def reduce(_: Any, vector: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
            value = args[0]
            while (half := value.type.count // 2) > 0:
                picks = (
                    ir.Constant(ir.VectorType(cgutils.int32_t, half), [*range(s, s + half)])
                    for s in (0, half)
                )
                halves = [builder.shuffle_vector(value, value, pick) for pick in picks]
                value = emitters[0 if vector.is_float else 1](builder, *halves)
            return builder.extract_element(value, cgutils.int32_t(0))

        return vector.element(vector), emit

    return primitive(reduce)


total = _reduction(_arithmetic("add"))
least = _reduction(_choose("<"))
greatest = _reduction(_choose(">"))


def _conversion(instruction: str, family: str) -> Callable[..., Any]:
    def convert(_: Any, vector: Any) -> Any:
        result = VectorType(getattr(types, f"{family}{vector.element.bitwidth}"))

        def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
            return getattr(builder, instruction)(args[0], context.get_value_type(result))

        return result(vector), emit

    return primitive(convert)


to_float = _conversion("sitofp", "float")
to_int = _conversion("fptosi", "int")
bits_as_float = _conversion("bitcast", "float")
bits_as_int = _conversion("bitcast", "int")
