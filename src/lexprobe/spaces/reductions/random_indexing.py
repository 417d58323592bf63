"""Random indexing: a word's vector is the weighted sum of its contexts' random index vectors.

Rows are counted, weighted, projected and forgotten, so the matrix never exists. A weighting that
needs the matrix's margins costs one more pass over the corpus.
"""

from collections.abc import Callable, Iterator

import numpy as np

from lexprobe.corpus.store import TokenStore
from lexprobe.kernels.chance import draw_below, stream_key
from lexprobe.kernels.jit import kernel
from lexprobe.runtime.arrays import Float32s, Int32s
from lexprobe.runtime.threads import stream_parts
from lexprobe.spaces.counts.counting import columns_of, count_rows
from lexprobe.spaces.counts.weighted_matrix import check_columns, nothing_weighted
from lexprobe.spaces.counts.weighting import fit_weighting
from lexprobe.spaces.sparse.rows import Block
from lexprobe.spaces.training import Training
from lexprobe.study.models import CountSettings


def train_random_indexing(training: Training, settings: CountSettings) -> Float32s:
    store, threads = training.store, training.threads
    n_columns = columns_of(store, settings.contexts()).n_columns
    check_columns(n_columns, settings)
    project = projector(store, settings, n_columns, threads)
    vectors = np.zeros((len(store.words), settings.dim), dtype=np.float32)
    blocks = _all_rows(store, settings, threads)
    for rows, values in stream_parts(lambda block: (block.rows, project(block)), blocks, threads):
        vectors[rows] = values
    if not vectors.any():
        raise nothing_weighted(settings)
    return vectors


def projector(
    store: TokenStore, settings: CountSettings, n_columns: int, threads: int
) -> Callable[[Block], Float32s]:
    """What weighs rows of counts, and sums their contexts' index vectors.

    Each of those has length 1: ±1/√nonzeros at one place in each of `nonzeros` equal stretches of
    the dimensions. So dot products are right on average.
    """
    every = _all_rows(store, settings, threads)
    weighting = fit_weighting(settings, settings.contexts(), every, n_columns)
    nonzeros = min(settings.nonzeros, settings.dim)
    slots = _draw_slots(stream_key(settings.seed), n_columns, settings.dim, nonzeros)
    return lambda block: _project(weighting.weigh(block), slots, settings.dim)


def _all_rows(store: TokenStore, settings: CountSettings, threads: int) -> Iterator[Block]:
    return count_rows(store, settings.contexts(), 0, len(store.words), threads)


@kernel
def _draw_slots(key: int, n_columns: int, dim: int, nonzeros: int) -> Int32s:
    """Slot 2d adds to dimension d, and slot 2d + 1 takes from it."""
    slots = np.empty((n_columns, nonzeros), dtype=np.int32)
    for column in range(n_columns):
        for k in range(nonzeros):
            low, high = k * dim // nonzeros, (k + 1) * dim // nonzeros
            slots[column, k] = 2 * low + draw_below(key, column * nonzeros + k, 2 * (high - low))
    return slots


@kernel
def _project(block: Block, slots: Int32s, dim: int) -> Float32s:
    _, starts, columns, values = block
    vectors = np.empty((len(starts) - 1, dim), dtype=np.float32)
    sums = np.empty(2 * dim)
    scale = 1 / np.sqrt(slots.shape[1])
    for row in range(len(vectors)):
        sums[:] = 0
        for cell in range(starts[row], starts[row + 1]):
            column, value = np.uint64(columns[cell]), np.float64(values[cell])
            for k in range(slots.shape[1]):
                sums[np.uint64(slots[column, k])] += value
        for d in range(dim):
            vectors[row, d] = scale * (sums[2 * d] - sums[2 * d + 1])
    return vectors
