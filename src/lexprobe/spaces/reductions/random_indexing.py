"""Random indexing: a word's vector is the weighted sum of its contexts' random index vectors.

Rows are counted, weighted, projected and forgotten, so the matrix never exists. A weighting that
needs the matrix's margins costs one more pass over the corpus.
"""

from collections.abc import Iterator

import numpy as np

from lexprobe.corpus.store import TokenStore
from lexprobe.kernels.chance import draw_below, stream_key
from lexprobe.kernels.jit import kernel
from lexprobe.runtime.arrays import Float32s, Int32s, Ints
from lexprobe.runtime.threads import stream_parts
from lexprobe.spaces.counts.counting import columns_of, count_rows
from lexprobe.spaces.counts.weighted_matrix import check_columns, nothing_weighted
from lexprobe.spaces.counts.weighting import fit_weighting
from lexprobe.spaces.sparse.rows import Block
from lexprobe.spaces.training import Training
from lexprobe.study.models import CountSettings


def train_random_indexing(training: Training, settings: CountSettings) -> Float32s:
    store, contexts = training.store, settings.contexts()
    n_columns = columns_of(store, contexts).n_columns
    check_columns(n_columns, settings)
    weighting = fit_weighting(
        settings, contexts, all_rows(store, settings, training.threads), n_columns
    )
    index = IndexVectors(n_columns, settings)
    vectors = np.zeros((len(store.words), settings.dim), dtype=np.float32)

    def project(block: Block) -> tuple[slice, Float32s]:
        return block.rows, index.project(weighting.weigh(block))

    for rows, values in stream_parts(
        project, all_rows(store, settings, training.threads), training.threads
    ):
        vectors[rows] = values
    if not vectors.any():
        raise nothing_weighted(settings)
    return vectors


def all_rows(store: TokenStore, settings: CountSettings, threads: int) -> Iterator[Block]:
    return count_rows(store, settings.contexts(), 0, len(store.words), threads)


class IndexVectors:
    """A vector of length 1 for each context: ±1/√nonzeros at one place in each of `nonzeros`
    equal stretches of the dimensions. So dot products are right on average."""

    def __init__(self, n_columns: int, settings: CountSettings) -> None:
        self._dim = settings.dim
        nonzeros = min(settings.nonzeros, settings.dim)
        self._slots = _draw_slots(stream_key(settings.seed), n_columns, settings.dim, nonzeros)

    def project(self, block: Block) -> Float32s:
        return _project(block.starts, block.columns, block.values, self._slots, self._dim)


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
def _project(starts: Ints, columns: Int32s, values: Float32s, slots: Int32s, dim: int) -> Float32s:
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
