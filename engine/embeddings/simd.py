"""A vector type for numba, so that a kernel can say `store(u, r, row + e * h)` and get SIMD instructions.

A loop over an array goes through memory at every operation, after checking that its arrays do not overlap.
A `Vector` is a handful of LLVM values, which can stay in registers. Its size is part of its type. A kernel is
told the size by the length of a tuple, since that is part of a type too.
"""

import operator
from collections.abc import Iterator
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 8
FAST = ("fast",)
FLOAT, INT = ir.FloatType(), ir.IntType(32)


class Vector(types.Type):
    def __init__(self, size: int) -> None:
        super().__init__(f"Vector({size})")
        self.size = size

    @property
    def llvm(self) -> Any:
        return ir.LiteralStructType(
            [ir.VectorType(FLOAT, min(LANES, self.size - at)) for at in range(0, self.size, LANES)]
        )


register_model(Vector)(lambda manager, vector: models.PrimitiveModel(manager, vector, vector.llvm))


@intrinsic
def zeros(_typing: Any, size: Any) -> Any:
    vector = Vector(len(size))
    return vector(size), lambda *_: vector.llvm(None)


@intrinsic
def load(_typing: Any, table: Any, row: Any, size: Any) -> Any:
    """table[row], for a C-contiguous table of float32."""
    vector = Vector(len(size))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        places = _places(vector, context.make_array(table)(context, builder, values[0]), values[1], builder)
        return cgutils.make_anonymous_struct(builder, [builder.load(place, align=4) for place in places])

    return vector(table, types.intp, size), emit


@intrinsic
def store(_typing: Any, table: Any, row: Any, vector: Vector) -> Any:
    """table[row] = vector"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        places = _places(vector, context.make_array(table)(context, builder, values[0]), values[1], builder)
        for piece, place in zip(_pieces(builder, values[2]), places, strict=True):
            builder.store(piece, place, align=4)

    return types.void(table, types.intp, vector), emit


@intrinsic
def prefetch(_typing: Any, table: Any, row: Any, size: Any) -> Any:
    """Start to bring table[row] into the cache, and go on meanwhile."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        array = context.make_array(table)(context, builder, values[0])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, INT, INT, INT])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        places = list(_places(Vector(len(size)), array, values[1], builder))
        for place in [*places[::2], places[-1]]:  # two pieces fill a line of the cache
            builder.call(fetch, [builder.bitcast(place, cgutils.voidptr_t), INT(1), INT(3), INT(1)])

    return types.void(table, types.intp, size), emit


@intrinsic
def dot(_typing: Any, a: Vector, b: Vector) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        add, total = partial(builder.fadd, flags=FAST), FLOAT(0)
        products = [
            builder.fmul(x, y, flags=FAST)
            for x, y in zip(*(_pieces(builder, v) for v in values), strict=True)
        ]
        for lanes in sorted({product.type.count for product in products}):  # the last piece may be short
            kind = ir.FunctionType(FLOAT, [FLOAT, ir.VectorType(FLOAT, lanes)])
            across = cgutils.get_or_insert_function(
                builder.module, kind, f"llvm.vector.reduce.fadd.v{lanes}f32"
            )
            total = builder.call(
                across, [total, reduce(add, (p for p in products if p.type.count == lanes))], fastmath=FAST
            )
        return total

    return types.float32(a, b), emit


@intrinsic
def _sum(_typing: Any, a: Vector, b: Vector) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(*(_pieces(builder, value) for value in values), strict=True)
        return cgutils.make_anonymous_struct(builder, [builder.fadd(x, y, flags=FAST) for x, y in pairs])

    return a(a, b), emit


@intrinsic
def _scaled(_typing: Any, scale: Any, a: Vector) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        scaled = []
        for piece in _pieces(builder, values[1]):
            first = builder.insert_element(piece.type(None), values[0], INT(0))
            everywhere = builder.shuffle_vector(first, first, ir.VectorType(INT, piece.type.count)(None))
            scaled.append(builder.fmul(everywhere, piece, flags=FAST))
        return cgutils.make_anonymous_struct(builder, scaled)

    return a(types.float32, a), emit


for _operator in (operator.add, operator.iadd):
    overload(_operator)(lambda a, b: (lambda a, b: _sum(a, b)) if isinstance(a, Vector) else None)
overload(operator.mul)(lambda a, b: (lambda a, b: _scaled(a, b)) if isinstance(b, Vector) else None)


def _pieces(builder: Any, vector: Any) -> list[Any]:
    return [builder.extract_value(vector, n) for n in range(len(vector.type.elements))]


def _places(vector: Vector, table: Any, row: Any, builder: Any) -> Iterator[Any]:
    start = builder.gep(table.data, [builder.mul(row, row.type(vector.size))])
    for n, piece in enumerate(vector.llvm.elements):
        yield builder.bitcast(builder.gep(start, [INT(n * LANES)]), piece.as_pointer())
