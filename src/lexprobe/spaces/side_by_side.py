"""Matrices side by side, each dense or sparse, as a combined space holds them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from lexprobe.runtime.arrays import Float32s
from lexprobe.spaces.matrices import SparseVectors, sparse_unit_length, unit_length
from lexprobe.spaces.space import Space

Matrix = Float32s | SparseVectors

MOST_FEATURES = 200
"""The widest space that may be taken for a table of features, and not for an embedding."""


def blocks_of(space: Space) -> list[Matrix]:
    """The parts that `meta["blocks"]` gives the widths of; of any other space, its one matrix."""
    whole, widths = space.vectors, space.meta.get("blocks", [])
    if len(widths) < 2:
        return [whole]
    cuts = pairwise(np.cumsum([0, *widths]).tolist())
    if isinstance(whole, SparseVectors):
        return [_between(whole, low, high) for low, high in cuts]
    return [whole[:, low:high] for low, high in cuts]


def lengths_of(blocks: Sequence[Matrix], words: list[str]) -> dict[str, dict[str, float]]:
    """For `meta["lengths"]`: what `unit_rows` takes from the blocks that may hold features."""
    return {
        str(at): dict(zip(words, np.linalg.norm(block[:], axis=1).tolist(), strict=True))
        for at, block in enumerate(blocks)
        if block.shape[1] <= MOST_FEATURES
    }


def with_lengths(space: Space) -> Space:
    """A combined space with the lengths that `lengths_of` kept. Any other space as it is."""
    if not space.meta.get("lengths"):
        return space
    blocks = blocks_of(space)
    for at, lengths in space.meta["lengths"].items():
        own = np.array([[lengths[word]] for word in space.words], np.float32)
        blocks[int(at)] = blocks[int(at)][:] * own
    return replace(space, vectors=side_by_side(blocks), meta=space.meta | {"lengths": {}})


def unit_rows(block: Matrix) -> Matrix:
    return sparse_unit_length(block) if isinstance(block, SparseVectors) else unit_length(block)


def side_by_side(blocks: Sequence[Matrix]) -> Matrix:
    """Sparse if any block is. Its columns are then named by block, as in `2:nsubj-of:bite`."""
    if not any(isinstance(block, SparseVectors) for block in blocks):
        return np.hstack([block[:] for block in blocks])
    parts = [b if isinstance(b, SparseVectors) else SparseVectors.of(b) for b in blocks]
    starts = np.sum([part.starts for part in parts], axis=0)
    columns, values = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
    free = starts[:-1].copy()
    labels: list[str] = []
    for number, part in enumerate(parts, 1):
        sizes = np.diff(part.starts)
        cells = np.repeat(free - part.starts[:-1], sizes) + np.arange(len(part.values))
        columns[cells], values[cells] = part.columns + len(labels), part.values
        free += sizes
        labels += [f"{number}:{label or at}" for at, label in enumerate(part.contexts, 1)]
    return SparseVectors(starts, columns, values, labels)


def _between(whole: SparseVectors, low: int, high: int) -> SparseVectors:
    kept = np.flatnonzero((whole.columns >= low) & (whole.columns < high))
    starts, columns = np.searchsorted(kept, whole.starts), whole.columns[kept] - np.int32(low)
    return SparseVectors(starts, columns, whole.values[kept], whole.contexts[low:high])
