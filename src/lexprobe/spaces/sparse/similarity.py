"""The sums behind the measures of `spaces.similarity`, on sparse rows.

Each measure needs a sum over the columns that two rows share, and a total of each row. For the skew
divergence, a column that q lacks adds p log(1 / (1 − SKEW)), so those need no visit either.
"""

import numpy as np

from lexprobe.kernels.jit import kernel
from lexprobe.kernels.simd import padded_zeros
from lexprobe.runtime.arrays import Float32s, Floats, Int32s, Ints
from lexprobe.spaces.matrices import SparseVectors
from lexprobe.spaces.sparse.products import BLOCK, multiply_rows
from lexprobe.study.fields import FOR_WEIGHTS, SKEW, Measure

Sums = tuple[Floats, Floats, Floats]
"""The shared sum, and the totals of either side."""

_DOT, _LIN, _KL = range(3)
_TERMS = {"cosine": _DOT, "euclidean": _DOT, "lin": _LIN, "kl": _KL}
_Cells = tuple[Ints, Int32s, Float32s]


def sums_of_pairs(
    a: SparseVectors, rows_a: Ints, b: SparseVectors, rows_b: Ints, measure: Measure
) -> Sums:
    totals_a, totals_b = _totals(a, rows_a, measure), _totals(b, rows_b, measure)
    shared = _shared_sums(
        _cells(a), rows_a, totals_a, _cells(b), rows_b, totals_b, a.shape[1], _TERMS[measure]
    )
    return shared, totals_a, totals_b


def sums_of_all(a: SparseVectors, b: SparseVectors, measure: Measure) -> Sums:
    every = np.arange(len(b))
    totals_a, totals_b = _totals(a, np.arange(len(a)), measure), _totals(b, every, measure)
    if measure not in FOR_WEIGHTS and len(a) > 2:
        return _all_dots(a, b), totals_a[:, None], totals_b
    shared = np.empty((len(a), len(b)))
    for row, total in enumerate(totals_a):
        same, totals = np.full(len(b), row), np.full(len(b), total)
        shared[row] = _shared_sums(
            _cells(a), same, totals, _cells(b), every, totals_b, a.shape[1], _TERMS[measure]
        )
    return shared, totals_a[:, None], totals_b


def _all_dots(a: SparseVectors, b: SparseVectors) -> Floats:
    """BLOCK rows of `a` to each pass over `b`, in float32."""
    dots = np.empty((len(a), len(b)))
    spread, product = padded_zeros(a.shape[1], BLOCK), padded_zeros(len(b), BLOCK)
    for first in range(0, len(a), BLOCK):
        some = a.select(range(first, min(first + BLOCK, len(a))))
        cells = some.columns, some.rows_of_cells()
        spread[cells] = some.values
        multiply_rows(*_cells(b), spread, product)
        dots[first : first + BLOCK] = product.T[: len(some)]
        spread[cells] = 0
    return dots


def _cells(vectors: SparseVectors) -> _Cells:
    """Read-only, as a mapped file is, so that each kernel is compiled once."""
    cells = vectors.starts.view(), vectors.columns.view(), vectors.values.view()
    for array in cells:
        array.flags.writeable = False
    return cells


def _totals(vectors: SparseVectors, rows: Ints, measure: Measure) -> Floats:
    return _row_totals(_cells(vectors), rows, measure not in FOR_WEIGHTS)


@kernel
def _row_totals(cells: _Cells, rows: Ints, squared: bool) -> Floats:
    starts, _, values = cells
    totals = np.zeros(len(rows))
    for at, row in enumerate(rows):
        total = 0.0
        for value in values[starts[row] : starts[row + 1]]:
            total += np.float64(value) * value if squared else np.float64(value)
        totals[at] = total
    return totals


@kernel
def _shared_sums(
    a: _Cells,
    rows_a: Ints,
    totals_a: Floats,
    b: _Cells,
    rows_b: Ints,
    totals_b: Floats,
    width: int,
    term: int,
) -> Floats:
    sums = np.zeros(len(rows_a))
    spread = np.zeros(width)
    for pair in range(len(rows_a)):
        own = range(a[0][rows_a[pair]], a[0][rows_a[pair] + 1])
        if pair == 0 or rows_a[pair] != rows_a[pair - 1]:
            for cell in own:
                spread[a[1][cell]] = a[2][cell]
        total = 0.0
        for cell in range(b[0][rows_b[pair]], b[0][rows_b[pair] + 1]):
            x, y = spread[b[1][cell]], np.float64(b[2][cell])
            if term == _DOT:
                total += x * y
            elif term == _LIN:
                total += (x + y) * (x > 0)
            elif x > 0:
                p, q = x / totals_a[pair], y / totals_b[pair]
                odds = SKEW / (1 - SKEW)
                total += p * np.log(1 + odds * q / p) + q * np.log(1 + odds * p / q)
        sums[pair] = total
        if pair + 1 < len(rows_a) and rows_a[pair] != rows_a[pair + 1]:
            for cell in own:
                spread[a[1][cell]] = 0
    return sums
