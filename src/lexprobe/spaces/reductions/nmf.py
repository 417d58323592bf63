"""Non-negative matrix factorisation: W, H ≥ 0 that minimise ‖A − W Hᵀ‖².

The method is that of scikit-learn's default solver, coordinate descent, from an NNDSVD start
(Boutsidis and Gallopoulos 2008). Products with A cost the most, so each serves several sweeps
(Gillis and Glineur 2012).
"""

from typing import Any

import numpy as np

from lexprobe.kernels.jit import lean_kernel
from lexprobe.kernels.simd import WIDTH, load, padded_zeros, splat, store, trailing_zeros
from lexprobe.runtime.arrays import Float32s, Floats
from lexprobe.runtime.threads import map_parts, serial_libraries
from lexprobe.spaces.counts.weighted_matrix import weighted_pair
from lexprobe.spaces.reductions.convergence import Epochs, until_settled, without_checkpoints
from lexprobe.spaces.reductions.svd import truncated_svd
from lexprobe.spaces.sparse.products import times
from lexprobe.spaces.sparse.rows import SparseRows
from lexprobe.spaces.training import Fitted, Training
from lexprobe.study.models import CountSettings

TOLERANCE = 2e-4
SWEEPS, SWEEPS_TO_SOLVE = 3, 100
ROWS_PER_PART = 4096
_ROWS_IN_TURN = 32


def train_nmf(training: Training, settings: CountSettings) -> Fitted:
    matrix, transposed = weighted_pair(training, settings)
    rows, _, facts = factorise(matrix, transposed, settings, training.threads, training.epochs)
    return Fitted(rows, facts)


def factorise(
    matrix: SparseRows,
    transposed: SparseRows,
    settings: CountSettings,
    threads: int,
    epochs: Epochs = without_checkpoints,
) -> tuple[Float32s, Float32s, dict[str, Any]]:
    """W, H and the facts of the fit. Each column of W is as long as that of H."""
    left, values = truncated_svd(matrix, transposed, settings.dim, settings.seed, threads)
    left[~matrix.has_cells] = 0
    rows, columns = _nndsvd(left, times(transposed, left, threads))
    # Row by row, since where blocks are cut may not matter.
    total = sum(
        float(np.square(cells, dtype=np.float64).sum()) for _, cells in matrix.every_nth_row(0, 1)
    )

    def run(n_iterations: int) -> float:
        for _ in range(n_iterations):
            _improve(columns, transposed, rows, SWEEPS, threads)
            products, gram = _improve(rows, matrix, columns, SWEEPS, threads)
        wide = rows.astype(np.float64)
        return float((2 * (wide * products).sum() - (wide.T @ wide * gram).sum()) / total)

    with serial_libraries():
        explained, facts = until_settled(
            "NMF", run, [rows, columns], settings.iterations, TOLERANCE, epochs
        )
    most = float(np.square(values).sum() / total)
    return *_balanced(rows, columns), {**facts, "explained": explained, "explained_by_svd": most}


def best_factor(matrix: SparseRows, other: Float32s, threads: int) -> Float32s:
    """The X ≥ 0 that minimises ‖matrix − X otherᵀ‖²."""
    factor = np.zeros((matrix.n_rows, other.shape[1]), dtype=np.float32)
    with serial_libraries():
        _improve(factor, matrix, other, SWEEPS_TO_SOLVE, threads)
    return factor


def _improve(
    factor: Float32s, matrix: SparseRows, other: Float32s, sweeps: int, threads: int
) -> tuple[Float32s, Float32s]:
    """In place. Returns matrix @ other and otherᵀ other."""
    products = times(matrix, other, threads)
    parts = [slice(at, at + ROWS_PER_PART) for at in range(0, len(other), ROWS_PER_PART)]
    gram: Float32s = np.sum(map_parts(lambda p: other[p].T @ other[p], parts, threads), axis=0)
    padded_gram = padded_zeros(*gram.shape)
    padded_gram[:, : len(gram)] = gram

    def descend(first: int) -> None:
        rows = slice(first, first + ROWS_PER_PART)
        slopes = padded_zeros(*factor[rows].shape)
        np.subtract(products[rows], factor[rows] @ gram, out=slopes[:, : len(gram)])
        _descend(factor[rows], slopes, padded_gram, sweeps)

    map_parts(descend, range(0, len(factor), ROWS_PER_PART), threads)
    factor[~matrix.has_cells] = 0  # exactly, or rounding errors would pass for vectors
    return products, gram


def _nndsvd(left: Float32s, right: Float32s) -> tuple[Float32s, Float32s]:
    """Of each pair of singular vectors, the positive or the negative parts, whichever hold more."""

    def held(sign: int) -> Floats:
        return _lengths(np.maximum(sign * left, 0)) * _lengths(np.maximum(sign * right, 0))

    signs = np.where(held(1) >= held(-1), 1, -1).astype(np.float32)
    return _balanced(np.maximum(signs * left, 0), np.maximum(signs * right, 0))


def _balanced(rows: Float32s, columns: Float32s) -> tuple[Float32s, Float32s]:
    of_rows, of_columns = _lengths(rows), _lengths(columns)
    alive = of_rows * of_columns > 0
    ratios = np.sqrt(np.where(alive, of_columns, 1) / np.where(alive, of_rows, 1))
    scales, inverses = (alive * ratios).astype(np.float32), (alive / ratios).astype(np.float32)
    return rows * scales, columns * inverses


def _lengths(factor: Float32s) -> Floats:
    return np.asarray(np.sqrt(np.square(factor).sum(axis=0, dtype=np.float64)))


@lean_kernel
def _descend(factor: Float32s, slopes: Float32s, gram: Float32s, sweeps: int) -> None:
    """Move each number of each row in turn to its best value. `slopes` is minus the gradient.

    `slopes` and `gram` come from `padded_zeros`. Rows take turns, since each step in a row must
    wait for the one before it.
    """
    for first in range(0, len(factor), _ROWS_IN_TURN):
        n_rows = min(_ROWS_IN_TURN, len(factor) - first)
        for _ in range(sweeps):
            for k in range(len(gram)):
                if gram[k, k] <= 0:
                    continue
                moving = 0  # a bit for each row, set with no branch to mispredict
                for at in range(n_rows):
                    moving |= ((factor[first + at, k] > 0) | (slopes[first + at, k] > 0)) << at
                while moving:
                    row = first + trailing_zeros(moving)
                    moving &= moving - 1
                    step = max(slopes[row, k] / gram[k, k], -factor[row, k])
                    factor[row, k] += step
                    for j in range(0, gram.shape[1], WIDTH):
                        store(slopes, row, j, load(slopes, row, j) - splat(step) * load(gram, k, j))
