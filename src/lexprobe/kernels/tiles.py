"""Matrix products on rows picked by index, `TILE` rows at a time, with all sums in registers.

BLAS would need the rows gathered into copies, which at these sizes costs as much as the product.
Matrices come from `simd.padded_zeros`; row indices are contiguous int32 arrays.
"""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from lexprobe.kernels.jit import lean_kernel
from lexprobe.kernels.simd import (
    INT32,
    VECTOR,
    WIDTH,
    clip,
    emit_address,
    emit_fma,
    emit_load,
    emit_shuffle,
    emit_splat,
    emit_store,
    fma,
    instruction,
    splat,
)

TILE = 4
_SPAN = WIDTH // 4  # TILE x _SPAN sums fill half the registers: 16 of AVX-512's, 8 of AVX2's
_INDEX = cgutils.intp_t
_ZERO = VECTOR(None)


@instruction(types.void, None, None, None, types.intp, None, None, types.intp)
def dot_tile(
    builder: Any, out: Any, a: Any, a_rows: Any, i: Any, b: Any, b_rows: Any, j: Any
) -> None:
    """out[i:i+4, j:j+4] = a[a_rows[i:i+4]] @ b[b_rows[j:j+4]].T"""
    left = [_row(builder, a, a_rows, _plus(builder, i, r)) for r in range(TILE)]
    for first in range(0, TILE, _SPAN):
        column = _plus(builder, j, first)
        right = [_row(builder, b, b_rows, _plus(builder, column, c)) for c in range(_SPAN)]

        def factors(k: Any, right: Sequence[Any] = right) -> tuple[list[Any], list[Any]]:
            loaded = [emit_load(builder, builder.gep(row, [k])) for row in [*left, *right]]
            return loaded[:TILE], loaded[TILE:]

        width = builder.extract_value(a.shape, 1)
        totals = _totals(builder, _sum_products(builder, _INDEX(0), width, WIDTH, _SPAN, factors))
        for r in range(TILE):
            piece = emit_shuffle(builder, totals, totals, list(range(r * _SPAN, (r + 1) * _SPAN)))
            address = emit_address(builder, out, _plus(builder, i, r), column)
            builder.store(piece, builder.bitcast(address, piece.type.as_pointer()), align=4)


@instruction(
    types.void, None, None, types.intp, None, None, None, types.intp, types.intp, types.intp
)
def add_tile(
    builder: Any,
    out: Any,
    out_rows: Any,
    i: Any,
    weights: Any,
    source: Any,
    source_rows: Any,
    start: Any,
    stop: Any,
    first_blank: Any,
) -> None:
    """out[out_rows[i:i+4]] += weights[i:i+4, start:stop] @ source[source_rows[start:stop]]

    Rows of `out` from `first_blank` on count as zero beforehand. A repeated row gets every sum.
    `weights` may be a transposed view.
    """
    row_step, column_step = cgutils.unpack_tuple(builder, weights.strides)
    places = [_plus(builder, i, r) for r in range(TILE)]
    weight_rows = [
        cgutils.pointer_add(builder, weights.data, builder.mul(p, row_step)) for p in places
    ]
    targets = [_row(builder, out, out_rows, place) for place in places]
    blank = [builder.icmp_signed(">=", _index(builder, out_rows, p), first_blank) for p in places]

    def add_columns(k: Any, span: int) -> None:
        columns = [_plus(builder, k, v * WIDTH) for v in range(span)]

        def factors(j: Any) -> tuple[list[Any], list[Any]]:
            row, offset = _row(builder, source, source_rows, j), builder.mul(j, column_step)
            scalars = [builder.load(cgutils.pointer_add(builder, w, offset)) for w in weight_rows]
            vectors = [emit_load(builder, builder.gep(row, [column])) for column in columns]
            return [emit_splat(builder, scalar) for scalar in scalars], vectors

        sums = iter(_sum_products(builder, start, stop, 1, span, factors))
        for target, is_blank in zip(targets, blank, strict=True):
            for column in columns:
                address = builder.gep(target, [column])
                before = builder.select(is_blank, _ZERO, emit_load(builder, address))
                emit_store(builder, address, builder.fadd(before, next(sums)))

    width, stride = builder.extract_value(out.shape, 1), _INDEX(_SPAN * WIDTH)
    left_over = builder.urem(width, stride)
    whole = builder.sub(width, left_over)
    with cgutils.for_range_slice(builder, _INDEX(0), whole, stride) as (k, _):
        add_columns(k, _SPAN)
    for span in range(1, _SPAN):
        with builder.if_then(builder.icmp_signed("==", left_over, _INDEX(span * WIDTH))):
            add_columns(whole, span)


def _sum_products(
    builder: Any,
    start: Any,
    stop: Any,
    step: int,
    span: int,
    factors: Callable[[Any], tuple[list[Any], list[Any]]],
) -> list[Any]:
    """A loop that sums the TILE x span outer products of `factors(index)`, row by row."""
    sums = [cgutils.alloca_once_value(builder, _ZERO) for _ in range(TILE * span)]
    with cgutils.for_range_slice(builder, start, stop, _INDEX(step)) as (index, _):
        left, right = factors(index)
        for n, slot in enumerate(sums):
            product = emit_fma(builder, left[n // span], right[n % span], builder.load(slot))
            builder.store(product, slot)
    return [builder.load(slot) for slot in sums]


def _totals(builder: Any, vectors: list[Any]) -> Any:
    """One vector of the totals of WIDTH vectors, for a quarter of the cost of each on its own."""
    while len(vectors) > 1:
        vectors = [
            builder.fadd(
                emit_shuffle(builder, left, right, list(range(0, 2 * WIDTH, 2))),
                emit_shuffle(builder, left, right, list(range(1, 2 * WIDTH, 2))),
            )
            for left, right in zip(vectors[::2], vectors[1::2], strict=True)
        ]
    return vectors[0]


def _plus(builder: Any, value: Any, constant: int) -> Any:
    return builder.add(value, _INDEX(constant))


def _index(builder: Any, rows: Any, place: Any) -> Any:
    if rows.data.type != ir.PointerType(INT32):
        raise TypeError("row indices must be int32")
    return builder.sext(builder.load(builder.gep(rows.data, [place])), _INDEX)


def _row(builder: Any, matrix: Any, rows: Any, place: Any) -> Any:
    return emit_address(builder, matrix, _index(builder, rows, place), _INDEX(0))


@lean_kernel
def sigmoid(values: Any) -> Any:
    """The logistic function on a `simd.Vector`, which turns products into probabilities.

    exp(-x) is the 32nd power of a short Taylor series; past ±16 the sigmoid is flat.
    """
    small, one = clip(values, splat(-16), splat(16)) * splat(-1 / 32), splat(1)
    power = fma(fma(small, splat(1 / 120), splat(1 / 24)), small, splat(1 / 6))
    power = fma(fma(fma(power, small, splat(1 / 2)), small, one), small, one)
    for _ in range(5):
        power = power * power
    return one / (one + power)
