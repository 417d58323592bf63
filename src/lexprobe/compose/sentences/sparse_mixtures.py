"""Sums and products of the rows of a sparse space, which stay sparse."""

from collections.abc import Sequence

import numpy as np

from lexprobe.kernels.jit import kernel
from lexprobe.runtime.arrays import Float32s, Floats, Int32s, Ints
from lexprobe.spaces.matrices import SparseVectors

_Cells = tuple[Ints, Int32s, Float32s]


def compose_sparse(
    vectors: SparseVectors, sentences: Sequence[list[int]], weights: Floats | None
) -> tuple[SparseVectors, Floats]:
    """Each sentence's sum with a weight for each row of `vectors`, or with None its product.

    Returns the vectors at length 1, and the sums' own lengths. A vector of zeros has no cells.
    """
    rows = np.array([row for own in sentences for row in own], np.int64)
    bounds = np.cumsum([0, *map(len, sentences)])
    width = vectors.shape[1]
    room = min(len(sentences) * width, int(np.sum(vectors.starts[rows + 1] - vectors.starts[rows])))
    starts = np.zeros(len(bounds), np.int64)
    columns, values = np.empty(room, np.int32), np.empty(room, np.float32)
    given, lengths = (vectors.starts, vectors.columns, vectors.values), np.ones(len(sentences))
    if weights is None:
        _products(given, rows, bounds, (starts, columns, values))
    else:
        lengths = _sums(given, rows, bounds, weights, width, (starts, columns, values))
    filled = slice(starts[-1])
    return SparseVectors(starts, columns[filled], values[filled], vectors.contexts), lengths


@kernel
def _sums(
    given: _Cells, rows: Ints, bounds: Ints, weights: Floats, width: int, out: _Cells
) -> Floats:
    starts, columns, values = given
    lengths = np.empty(len(bounds) - 1)
    totals, used, found = np.zeros(width), np.empty(width, np.int32), np.empty(width)
    for sentence in range(len(bounds) - 1):
        for row in rows[bounds[sentence] : bounds[sentence + 1]]:
            own, weight = slice(starts[row], starts[row + 1]), weights[row]
            own_columns, own_values = columns[own], values[own]
            for cell in range(len(own_columns)):
                # Unsigned, which spares the check for a negative index.
                totals[np.uint32(own_columns[cell])] += weight * own_values[cell]
        n_used = 0
        for column in range(width):  # no branch, since about half of the columns are used
            used[n_used], found[n_used] = column, totals[column]
            n_used += totals[column] != 0
            totals[column] = 0
        lengths[sentence] = _append(used[:n_used], found[:n_used], sentence, out)
    return lengths


@kernel
def _products(given: _Cells, rows: Ints, bounds: Ints, out: _Cells) -> None:
    starts, columns, values = given
    for sentence in range(len(bounds) - 1):
        words = rows[bounds[sentence] : bounds[sentence + 1]]
        shared = columns[:0].copy()
        if len(words):
            rarest = words[np.argmin(starts[words + 1] - starts[words])]
            shared = columns[starts[rarest] : starts[rarest + 1]].copy()
        product = np.ones(len(shared))
        for row in words:
            own_columns = columns[starts[row] : starts[row + 1]]
            n_kept = 0
            for at, cell in enumerate(np.searchsorted(own_columns, shared)):
                if cell < len(own_columns) and own_columns[cell] == shared[at]:
                    shared[n_kept] = shared[at]
                    product[n_kept] = product[at] * values[starts[row] + cell]
                    n_kept += 1
            shared, product = shared[:n_kept], product[:n_kept]
            if n_kept:
                product /= np.abs(product).max()  # or a long sentence would underflow
        _append(shared, product, sentence, out)


@kernel
def _append(own_columns: Int32s, own_values: Floats, row: int, out: _Cells) -> float:
    """Write the next row of `out` at length 1, without what rounds to zero. Returns its length."""
    starts, columns, values = out
    square = 0.0
    for value in own_values:
        square += value * value
    end, scale = starts[row], 1 / np.sqrt(square)
    for cell in range(len(own_columns)):
        columns[end], values[end] = own_columns[cell], own_values[cell] * scale
        end += values[end] != 0
    starts[row + 1] = end
    return float(np.sqrt(square))
