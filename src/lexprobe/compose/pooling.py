"""Dynamic pooling: the distances between two sentences' nodes, as a matrix of fixed size."""

import numpy as np

from lexprobe.compose.autoencoder import Reals


def distances(first: Reals, second: Reals) -> Reals:
    """Euclidean, from each row of `first` to each of `second`."""
    # In float32, the rounding of a square near 0 would be a distance of 0.001.
    first, second = first.astype(np.float64), second.astype(np.float64)
    squares = np.vecdot(first, first)[:, None] + np.vecdot(second, second) - 2 * first @ second.T
    found: Reals = np.sqrt(np.maximum(squares, 0))
    return found


def min_pool(matrix: Reals, size: int) -> Reals:
    """(size, size): the least value in each cell of an even grid over the matrix.

    Of n rows, band i starts at row floor(i n / size). With fewer than `size`, rows repeat.
    """
    for axis, length in enumerate(matrix.shape):
        matrix = np.minimum.reduceat(matrix, np.arange(size) * length // size, axis)
    return matrix
