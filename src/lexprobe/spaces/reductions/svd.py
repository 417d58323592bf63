"""`reduction: svd`: the truncated SVD of a sparse matrix on disk, by block Lanczos on A Aᵀ.

Each step multiplies a narrow block of vectors, which stays in the cache while the matrix streams
past. Unlike power iteration, Lanczos keeps every block, so it needs far fewer products.
"""

from collections.abc import Callable

import numpy as np
import scipy.linalg

from lexprobe.kernels.simd import padded_zeros
from lexprobe.runtime.arrays import Float32s, Floats
from lexprobe.runtime.progress import Progress, log
from lexprobe.runtime.threads import map_parts, serial_libraries
from lexprobe.spaces.counts.weighted_matrix import weighted_pair
from lexprobe.spaces.sparse.products import BLOCK, multiply
from lexprobe.spaces.sparse.rows import SparseRows
from lexprobe.spaces.training import Fitted, Training, only_where_learnt
from lexprobe.study.models import CountSettings

TOLERANCE = 1e-4  # done when no singular value grows by a larger share between two checks
NOISE = 2e-7  # float32's rounding, as a share of the largest squared value
ROWS_PER_PART = 2048
LEAD, POWER_STEPS = 30, 5  # a value that leads the block's last by so much is exact after so many


def train_svd(training: Training, settings: CountSettings) -> Fitted:
    return scale_by_values(left_singular_vectors(training, settings), settings)


def left_singular_vectors(training: Training, settings: CountSettings) -> Fitted:
    matrix, transposed = weighted_pair(training, settings)
    steep = settings.weighting != "ppmi"
    vectors, values = truncated_svd(
        matrix, transposed, settings.dim, settings.seed, training.threads, steep=steep
    )
    vectors = only_where_learnt(vectors, matrix.has_cells)
    return Fitted(vectors, {"singular_values": values.tolist()})


def scale_by_values(left: Fitted, settings: CountSettings) -> Fitted:
    scales = np.array(left.facts["singular_values"]) ** settings.exponent
    return Fitted(left.vectors[:] * scales.astype(np.float32), left.facts)


def truncated_svd(
    matrix: SparseRows,
    transposed: SparseRows,
    rank: int,
    seed: int,
    threads: int,
    *,
    steep: bool = True,
) -> tuple[Float32s, Floats]:
    """The left singular vectors, (rows, rank), and the singular values, largest first.

    `steep=False` saves a few products where the values are known to fall slowly, as PPMI's do.
    """

    def gram_times(vectors: Float32s) -> Float32s:
        return multiply(matrix, multiply(transposed, vectors, threads), threads)

    with serial_libraries():
        solve = _steep_eigenpairs if steep and matrix.n_rows > BLOCK else _leading_eigenpairs
        vectors, squares = solve(gram_times, matrix.n_rows, rank, seed, threads)
    return vectors, np.sqrt(np.maximum(squares, 0))


def _steep_eigenpairs(
    times: Callable[[Float32s], Float32s], size: int, rank: int, seed: int, threads: int
) -> tuple[Float32s, Floats]:
    """The squared values of raw counts fall by millions of times, so in float32 the rounding of the
    first would swamp the last. Those that stand out are found first, and taken out of the matrix.
    """
    rng = np.random.default_rng(seed)
    found, squares = np.empty((size, 0), dtype=np.float32), np.empty(0)

    def rest_times(vectors: Float32s) -> Float32s:
        rest = padded_zeros(*vectors.shape)
        rest[:] = vectors - found @ (found.T @ vectors)
        product = times(rest)
        for _ in range(2):
            product -= found @ (found.T @ product)
        return product

    while len(squares) < rank:
        block = rng.standard_normal((size, BLOCK), dtype=np.float32)
        for _ in range(POWER_STEPS):
            block = scipy.linalg.qr(rest_times(block), mode="economic", check_finite=False)[0]
        values, mixes = _top_of(block.T @ rest_times(block), BLOCK)
        floor = max(LEAD * values[-1], 1e-3 * values[0], NOISE**2 * squares.max(initial=0))
        if not (leading := values > floor).any():
            break
        found = np.hstack([found, block @ mixes[:, leading]])
        squares = np.concatenate([squares, values[leading]])
    if len(squares) >= rank:
        return found[:, :rank].copy(), squares[:rank]
    # Below zero, what was found cannot come up again, even if nothing else is left.
    sunk = np.float32(max(values[0], NOISE * squares[-1]) if len(squares) else 0)

    def sunk_times(vectors: Float32s) -> Float32s:
        return np.asarray(rest_times(vectors) - found @ (sunk * (found.T @ vectors)))

    others, smaller = _leading_eigenpairs(sunk_times, size, rank - len(squares), seed, threads)
    others -= found @ (found.T @ others)
    return np.hstack([found, others]), np.concatenate([squares, smaller])


def _leading_eigenpairs(
    times: Callable[[Float32s], Float32s], size: int, rank: int, seed: int, threads: int
) -> tuple[Float32s, Floats]:
    most = 8 * rank + 16 * BLOCK
    if size <= most:
        return _dense_eigenpairs(times, size, rank)
    basis = _Basis(size, most + BLOCK, np.random.default_rng(seed), threads)
    basis.extend(basis.noise())
    projected = np.zeros((most + BLOCK, most + BLOCK), dtype=np.float32)
    progress = Progress("SVD", 4 * rank + 8 * BLOCK)
    next_check, earlier = 3 * rank + 2 * BLOCK, np.full(rank, -np.inf)
    while True:
        used = basis.width
        projected[:used, used - BLOCK : used] = basis.extend(times(basis.newest))
        progress.advance(BLOCK)
        if used < min(next_check, most - BLOCK):
            continue
        squares = scipy.linalg.eigvalsh(projected[:used, :used], lower=False)[::-1][:rank]
        settled = (squares - earlier <= 2 * TOLERANCE * squares + NOISE * squares[0]).all()
        if settled or used + BLOCK >= most:
            if not settled:
                log.warning("The SVD's smaller values were still growing at its size limit.")
            squares, mixes = _top_of(projected[:used, :used], rank)
            return basis.combine(mixes), squares
        next_check, earlier = used + max(2 * BLOCK, rank // 3), squares


def _dense_eigenpairs(
    times: Callable[[Float32s], Float32s], size: int, rank: int
) -> tuple[Float32s, Floats]:
    """For a matrix so small that Lanczos would fill most of the space."""
    identity = padded_zeros(size, -(-size // BLOCK) * BLOCK)
    np.fill_diagonal(identity, 1)
    squares, vectors = _top_of(times(identity)[:, :size], rank)
    return vectors, squares


def _top_of(symmetric: Float32s, rank: int) -> tuple[Floats, Float32s]:
    # In float32 the largest value, some hundred times the rest, would blur them.
    values, vectors = scipy.linalg.eigh(symmetric.astype(np.float64), lower=False, driver="evd")
    return values[::-1][:rank], vectors[:, ::-1][:, :rank].astype(np.float32, order="C")


class _Basis:
    """Orthonormal vectors, one per row, worked on in fixed parts of their length."""

    def __init__(self, size: int, most: int, rng: np.random.Generator, threads: int) -> None:
        self.width = 0
        self.newest = padded_zeros(size, BLOCK)
        self._rng, self._threads = rng, threads
        self._parts = [
            (
                slice(start, start + ROWS_PER_PART),
                np.empty((most, min(ROWS_PER_PART, size - start)), np.float32),
            )
            for start in range(0, size, ROWS_PER_PART)
        ]

    def noise(self) -> Float32s:
        return self._rng.standard_normal(self.newest.shape, dtype=np.float32)

    def extend(self, block: Float32s) -> Float32s:
        """Add what is new in `block`, and return its coordinates in the basis as it was."""
        scale = np.abs(block).max()
        recent = max(0, self.width - 2 * BLOCK)
        coordinates = np.zeros((self.width, BLOCK), dtype=np.float32)
        # In exact arithmetic only the last two blocks overlap; the full pass removes rounding.
        coordinates[recent:] = self._remove(block, recent)
        coordinates += self._remove(block, 0)
        if not self._orthonormalise(block, scale):
            # The matrix's range is used up in some direction: go on in random ones.
            block += self.noise() * np.float32(1e-3 * np.abs(block).max() or 1)
            for _ in range(2):
                self._remove(block, 0)
                block[:] = np.linalg.qr(block)[0]
        self.newest[:] = block
        added = slice(self.width, self.width + BLOCK)
        map_parts(lambda p: np.copyto(p[1][added], block[p[0]].T), self._parts, self._threads)
        self.width += BLOCK
        return coordinates

    def combine(self, mixes: Float32s) -> Float32s:
        pieces = map_parts(lambda part: part[1][: len(mixes)].T @ mixes, self._parts, self._threads)
        return np.concatenate(pieces)

    def _remove(self, block: Float32s, first: int) -> Float32s:
        """Take from `block` what lies along the vectors from number `first` on."""
        span = slice(first, self.width)
        shares = map_parts(lambda part: part[1][span] @ block[part[0]], self._parts, self._threads)
        coordinates: Float32s = np.sum(shares, axis=0)

        def subtract(part: tuple[slice, Float32s]) -> None:
            block[part[0]] -= part[1][span].T @ coordinates

        map_parts(subtract, self._parts, self._threads)
        return coordinates

    def _orthonormalise(self, block: Float32s, scale: float) -> bool:
        """In place, through the Gram matrix; False if the columns are too near dependent."""
        wide = block.astype(np.float64)
        lengths, directions = np.linalg.eigh(wide.T @ wide)
        if lengths[0] <= max(1e-6 * lengths[-1], 1e-8 * scale**2):
            return False
        block[:] = wide @ (directions / np.sqrt(lengths))
        return True
