"""Rows at length 1."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexprobe.spaces.sparse.vectors import SparseVectors


def unit_length[Float: np.floating[Any]](vectors: NDArray[Float]) -> NDArray[Float]:
    """Each row scaled to length 1, in its own precision. A row of zeros stays as it is."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def sparse_unit_length(vectors: SparseVectors) -> SparseVectors:
    lengths = vectors.lengths().astype(np.float32)
    return replace(vectors, values=vectors.values / lengths[vectors.rows_of_cells()])
