"""Coordinates in the span of the rated words' vectors, found from their cosines alone.

They keep each vector's length and its dot products with the rated words, which is all that the
closed-form learners see. No rating is involved.
"""

import numpy as np
import scipy.linalg

from lexprobe.runtime.arrays import Floats
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.threads import serial_libraries
from lexprobe.spaces.matrices import Rows, matrix_of
from lexprobe.spaces.side_by_side import MOST_FEATURES
from lexprobe.spaces.similarity import similarity_matrix
from lexprobe.spaces.space import Space

MAX_WORDS = 6000  # time grows with the cube
NOISE = 1e-5  # of a squared length of 1, in float32 products


class OwnSpan:
    """The last coordinate is a vector's length outside the span, which is 0 for a rated word."""

    def __init__(self, space: Space, rows: Rows) -> None:
        if len(rows) > MAX_WORDS:
            raise UserError(
                f"A sparse space can be probed with up to {MAX_WORDS:,} rated words, and there "
                f"are {len(rows):,}. Give the ratings a `sample`, or the model a `reduction`."
            )
        self._space = space
        cosines = similarity_matrix(space, rows, rows, "cosine")
        with serial_libraries():
            factor, order, rank, _ = scipy.linalg.lapack.dpstrf(cosines, tol=NOISE, lower=True)
        lower = np.tril(factor[:, :rank])
        self._pivots, self._lower = np.asarray(rows)[order[:rank] - 1], lower[:rank]
        self.rated = self._finish(lower[np.argsort(order)], np.zeros(len(lower)), rows)

    def of(self, rows: Rows) -> Floats:
        """Call this inside `serial_libraries()`."""
        cosines = similarity_matrix(self._space, self._pivots, rows, "cosine")
        inside = scipy.linalg.solve_triangular(self._lower, cosines, lower=True).T
        outside = np.sqrt(np.maximum(1 - np.square(inside).sum(axis=1), 0))
        return self._finish(inside, outside, rows)

    def _finish(self, inside: Floats, outside: Floats, rows: Rows) -> Floats:
        # A short list of words must not make a wide space look like a table of features.
        padding = max(0, min(MOST_FEATURES + 1, self._space.dim) - inside.shape[1] - 1)
        units = np.column_stack([inside, np.zeros((len(inside), padding)), outside])
        return np.asarray(units * matrix_of(self._space.matrix.select(rows)).lengths()[:, None])
