"""GloVe by AdaGrad, over a grid of blocks whose diagonals share no rows and so run in parallel."""

from functools import partial

import numpy as np

from lexprobe.kernels.jit import lean_kernel
from lexprobe.kernels.lockstep import claim, finish, give_way, new_board, wait_for
from lexprobe.kernels.simd import WIDTH, fma, load, padded_zeros, prefetch, splat, store, total
from lexprobe.runtime.arrays import Float32s, Ints
from lexprobe.runtime.progress import Progress
from lexprobe.runtime.threads import map_parts
from lexprobe.spaces.embeddings.glove_cells import Cells, Grid, write_grid
from lexprobe.spaces.training import Training, check_not_diverged, only_where_learnt
from lexprobe.study.models import GloveSettings

BIAS, BIAS_SQUARES, SQUARES = range(3)  # the columns of `scalars`
CELLS_PER_CALL = 1 << 24  # between calls, Python shows progress and sees Ctrl-C
_CELLS_AHEAD = 2


def train_glove(training: Training, settings: GloveSettings) -> Float32s:
    """Word plus context vectors, which minimise Σ weight x (w·c + b + b' − log count)²."""
    counts = training.counted()
    grid = write_grid(counts, settings, training.scratch / "cells", training.threads)
    n_words, n_bands = len(training.store.words), len(grid.starts)
    vectors, scalars = initial_state(n_words, n_bands, settings)
    n_calls = min(n_bands, 1 + len(grid.cells) // CELLS_PER_CALL)
    threads = min(training.threads, n_bands)
    progress = Progress("GloVe", settings.epochs * n_bands)
    for epoch in training.epochs(settings.epochs, progress, vectors, scalars):
        for shifts in np.array_split(diagonal_order(n_bands, settings.seed, epoch), n_calls):
            arguments = vectors, scalars, grid, shifts, settings.learning_rate, settings.dim
            run = partial(_run_diagonals, *arguments, new_board(n_bands), threads)
            map_parts(run, range(threads), threads)
            progress.advance(len(shifts))
        check_not_diverged(vectors, "GloVe", epoch, settings.learning_rate)
    words, contexts = vectors.reshape(2, n_bands, -1, vectors.shape[1])[..., : settings.dim]
    places, bands = np.divmod(np.arange(n_words), n_bands)
    words += contexts
    return only_where_learnt(words[bands, places], counts.has_cells)


def initial_state(n_words: int, n_bands: int, settings: GloveSettings) -> tuple[Float32s, Float32s]:
    """Rows go band by band: first those of the words, then those of the contexts."""
    n_rows = 2 * n_bands * -(-n_words // n_bands)
    vectors = padded_zeros(n_rows, settings.dim)
    np.random.default_rng(settings.seed).random(dtype=np.float32, out=vectors)
    vectors -= 0.5
    vectors /= settings.dim
    vectors[:, settings.dim :] = 0
    scalars = np.ones((n_rows, 4), dtype=np.float32)
    scalars[:, BIAS] = 0
    return vectors, scalars


def diagonal_order(n_bands: int, seed: int, epoch: int) -> Ints:
    return np.random.default_rng([seed, epoch]).permutation(n_bands)


@lean_kernel
def _run_diagonals(
    vectors: Float32s,
    scalars: Float32s,
    grid: Grid,
    shifts: Ints,
    rate: float,
    dim: int,
    board: Ints,
    threads: int,
    thread: int,
) -> None:
    n_bands = len(grid.starts)
    band_size = len(vectors) // (2 * n_bands)
    for step in range(len(shifts)):
        for nth in range(n_bands):
            band = (thread * n_bands // threads + nth) % n_bands
            if claim(board, band, step):
                other = (band + shifts[step]) % n_bands
                cells = grid.cells[grid.starts[band, other] : grid.starts[band, other + 1]]
                first_rows = band * band_size, (n_bands + other) * band_size
                _train_block(vectors, scalars, cells, first_rows, rate, dim)
                finish(board)
                give_way(thread)
        wait_for(board, (step + 1) * n_bands)


@lean_kernel
def _train_block(
    vectors: Float32s,
    scalars: Float32s,
    cells: Cells,
    first_rows: tuple[int, int],
    rate: float,
    dim: int,
) -> None:
    """The reference program's update, with one sum of squared steps per vector: their mean."""
    rate32, per_dimension = np.float32(rate), np.float32(1 / dim)
    for n in range(len(cells)):
        word = np.uint64(first_rows[0] + cells[n]["word"])
        context = np.uint64(first_rows[1] + cells[n]["context"])
        ahead = cells[min(n + _CELLS_AHEAD, len(cells) - 1)]
        next_word = (first_rows[0] + ahead["word"]) * vectors.shape[1]
        next_context = (first_rows[1] + ahead["context"]) * vectors.shape[1]
        product = word_norm = context_norm = splat(0)
        for k in range(0, vectors.shape[1], WIDTH):
            w, c = load(vectors, word, k), load(vectors, context, k)
            prefetch(vectors, next_word + k)
            prefetch(vectors, next_context + k)
            product = fma(w, c, product)
            word_norm, context_norm = fma(w, w, word_norm), fma(c, c, context_norm)
        offset = scalars[word, BIAS] + scalars[context, BIAS] - cells[n]["log_count"]
        error = cells[n]["weight"] * (total(product) + offset)
        word_step = splat(error * (-rate32 / np.sqrt(scalars[word, SQUARES])))
        context_step = splat(error * (-rate32 / np.sqrt(scalars[context, SQUARES])))
        for k in range(0, vectors.shape[1], WIDTH):
            w, c = load(vectors, word, k), load(vectors, context, k)
            store(vectors, word, k, fma(word_step, c, w))
            store(vectors, context, k, fma(context_step, w, c))
        squared = error * error * (rate32 * rate32 * per_dimension)
        scalars[word, SQUARES] += squared * total(context_norm)
        scalars[context, SQUARES] += squared * total(word_norm)
        for row in (word, context):
            scalars[row, BIAS] -= error / np.sqrt(scalars[row, BIAS_SQUARES])
            scalars[row, BIAS_SQUARES] += error * error
