"""How alike two vectors are, in a dense or a sparse space. Higher is always more alike.

- `cosine`: a·b / (‖a‖ ‖b‖).
- `euclidean`: −‖a − b‖.
- `lin`: the share of Σa + Σb that lies in the columns where both are above zero (Lin 1998).
- `kl`: −(s(p, q) + s(q, p)) / 2, where p and q are the vectors scaled to sum to 1, and
  s(p, q) = KL(p ‖ 0.99 q + 0.01 p) is the skew divergence (Lee 1999), in nats.

A row of zeros is no vector, and its similarity to anything is NaN.
"""

import numpy as np

from lexprobe.runtime.arrays import Float32s, Floats
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.threads import serial_libraries
from lexprobe.spaces.matrices import Rows, SparseVectors
from lexprobe.spaces.space import Space
from lexprobe.study.fields import FOR_WEIGHTS, Measure

_VALUES_PER_BLOCK = 1 << 16  # a block stays in the cache between its uses
_ROWS_PER_PRODUCT = 2048


def measure_of(space: Space) -> Measure:
    """The `similarity` of the model that made the space; for other vectors, the cosine."""
    measure: Measure = space.meta.get("model", {}).get("similarity", "cosine")
    return measure


def check_measure(space: Space, measure: Measure) -> None:
    if measure in FOR_WEIGHTS and space.lowest < 0:
        raise UserError(
            f"The similarity '{measure}' needs vectors without negative numbers, and these go "
            f"down to {space.lowest:.3g}. Use cosine or euclidean."
        )
    if measure == "lin" and space.lowest > 0:
        raise UserError(
            "The similarity 'lin' goes by which numbers are zero. These vectors have no zeros, "
            "so every pair would score 1. Use cosine, euclidean or kl."
        )


def pair_similarities(space: Space, rows_a: Rows, rows_b: Rows, measure: Measure) -> Floats:
    """The similarity of `rows_a[i]` and `rows_b[i]`, for each i."""
    check_measure(space, measure)
    at_a, at_b = np.asarray(rows_a, dtype=np.int64), np.asarray(rows_b, dtype=np.int64)
    if isinstance(space.vectors, SparseVectors):
        from lexprobe.spaces.sparse.similarity import of_pairs

        return of_pairs(space.vectors, at_a, space.vectors, at_b, measure)
    return paired(space.vectors[at_a], space.vectors[at_b], measure)


def similarity_matrix(space: Space, rows_a: Rows, rows_b: Rows, measure: Measure) -> Floats:
    """The similarity of each of `rows_a` to each of `rows_b`, as (len(rows_a), len(rows_b))."""
    check_measure(space, measure)
    return _of_all(space.subset(rows_a).vectors, space.subset(rows_b).vectors, measure)


def similarities_to(space: Space, queries: Float32s, measure: Measure) -> Floats:
    """The similarity of vectors, (n, space.dim), to every word, as (n, words)."""
    check_measure(space, measure)
    _check_weights(queries, measure)
    return _of_all(queries, space.vectors, measure)


def paired(a: Float32s, b: Float32s, measure: Measure) -> Floats:
    """The similarity of `a[i]` and `b[i]`, for vectors that need not be words of a space."""
    if measure in FOR_WEIGHTS:
        from lexprobe.spaces.sparse.similarity import of_pairs

        _check_weights(a, measure)
        _check_weights(b, measure)
        each = np.arange(len(a))
        return of_pairs(SparseVectors.of(a), each, SparseVectors.of(b), each, measure)
    left, right = a.astype(np.float64), b.astype(np.float64)
    return from_dots(_dots(left, right), _dots(left, left), _dots(right, right), measure)


def from_dots(dots: Floats, squares_a: Floats, squares_b: Floats, measure: Measure) -> Floats:
    """`cosine` or `euclidean`, from a·b, a·a and b·b."""
    both = squares_a * squares_b
    if measure == "cosine":
        with np.errstate(invalid="ignore"):
            return np.asarray(np.clip(dots / np.sqrt(both), -1, 1))
    distances = np.sqrt(np.maximum(squares_a + squares_b - 2 * dots, 0))
    return np.where(both > 0, 0 - distances, np.nan)


def _of_all(a: Float32s | SparseVectors, b: Float32s | SparseVectors, measure: Measure) -> Floats:
    if isinstance(a, SparseVectors) or isinstance(b, SparseVectors) or measure in FOR_WEIGHTS:
        from lexprobe.spaces.sparse.similarity import of_all

        left, right = (x if isinstance(x, SparseVectors) else SparseVectors.of(x) for x in (a, b))
        return of_all(left, right, measure)
    queries = a.astype(np.float64)
    dots, squares = np.empty((len(a), len(b))), np.empty(len(b))
    step = max(1, _VALUES_PER_BLOCK // b.shape[1]) if len(a) == 1 else _ROWS_PER_PRODUCT
    with serial_libraries():
        for start in range(0, len(b), step):
            rows = slice(start, start + step)
            block = b[rows].astype(np.float64)
            # A matrix product may round equal rows differently, by where they stand.
            dots[:, rows] = np.vecdot(block, queries) if len(a) == 1 else queries @ block.T
            squares[rows] = np.vecdot(block, block)
        return from_dots(dots, np.vecdot(queries, queries)[:, None], squares, measure)


def _dots(a: Floats, b: Floats) -> Floats:
    """Without BLAS, whose sums of long rows depend on its threads."""
    return np.asarray(np.einsum("ij,ij->i", a, b))


def _check_weights(vectors: Float32s, measure: Measure) -> None:
    if measure in FOR_WEIGHTS and (vectors < 0).any():
        raise UserError(
            f"The similarity '{measure}' needs vectors without negative numbers, and one that "
            f"was computed has {vectors.min():.3g}. Use a space whose similarity is cosine."
        )
