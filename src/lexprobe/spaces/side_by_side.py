"""Matrices side by side, each dense or sparse, as a combined space holds them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from lexprobe.spaces.matrices import (
    SparseVectors,
    Vectors,
    matrix_of,
)
from lexprobe.spaces.space import Space

MOST_FEATURES = 200
"""The widest space that may be taken for a table of features, and not for an embedding."""


def blocks_of(space: Space) -> list[Vectors]:
    """The parts that `meta["blocks"]` gives the widths of; of any other space, its one matrix."""
    if len(widths := space.meta.get("blocks", [])) < 2:
        return [space.vectors]
    return [space.matrix.between(*cut) for cut in pairwise(np.cumsum([0, *widths]).tolist())]


def lengths_of(blocks: Sequence[Vectors], words: list[str]) -> dict[str, dict[str, float]]:
    """For `meta["lengths"]`: what unit length takes from the blocks that may hold features."""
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


def side_by_side(blocks: Sequence[Vectors]) -> Vectors:
    """Sparse if any block is. Its columns are then named by block, as in `2:nsubj-of:bite`."""
    if not any(matrix_of(block).is_sparse for block in blocks):
        return np.hstack([block[:] for block in blocks])
    parts = [matrix_of(block).sparse() for block in blocks]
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
