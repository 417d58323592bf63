"""Co-occurrence counts, one row at a time.

The positions of a range of words are listed first. Each word's windows are then summed into one
dense row, in corpus order and in float64, so no pair is ever hashed or sorted, and a row is the
same however the rows are shared out.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from lexprobe.corpus.store import TokenStore
from lexprobe.runtime.arrays import Float32s, Floats, Int32s, Ints
from lexprobe.runtime.jit import kernel
from lexprobe.runtime.progress import Progress
from lexprobe.runtime.simd import prefetch
from lexprobe.runtime.threads import map_parts, stream_parts
from lexprobe.spaces.sparse import Block, ranges_of_load, write_blocks
from lexprobe.study.contexts import Contexts

POSITIONS_PER_INDEX = 1 << 24  # 128 MB per thread, and one scan of the corpus
PAIRS_PER_BLOCK = 1 << 21
_POSITIONS_AHEAD = 8


class _Rows(NamedTuple):
    """Word `first + r` stands at `positions[starts[r]:starts[r + 1]]`."""

    first: int
    starts: Ints
    positions: Ints


def count_part(
    store: TokenStore, window: Contexts, out: Path, *, part: int = 0, n_parts: int = 1, threads: int
) -> None:
    """Write one of `n_parts` ranges of rows of the symmetric word x word matrix."""
    tokens_before = np.cumsum(store.counts) - store.counts
    shares = np.array([part, part + 1]) * (int(store.counts.sum()) + 1) // n_parts
    first, stop = np.searchsorted(tokens_before, shares).tolist()
    write_blocks(out, _count_rows(store, window, first, stop, threads))


def _count_rows(
    store: TokenStore, window: Contexts, first: int, stop: int, threads: int
) -> Iterator[Block]:
    distances = np.arange(1, window.size + 1)
    weights = 1 / distances if window.weight == "harmonic" else np.ones(window.size)
    counts = store.counts[first:stop]
    n_tokens = int(counts.sum())
    progress = Progress("Counting", n_tokens)

    def index(rows: tuple[int, int]) -> list[_Rows]:
        own = counts[slice(*rows)]
        starts = np.concatenate([[0], np.cumsum(own)])
        positions = np.empty(starts[-1], dtype=np.int64)
        _list_positions(store.ids, first + rows[0], starts[:-1].copy(), positions)
        return [
            _Rows(first + rows[0] + low, starts[low : high + 1], positions)
            for low, high in ranges_of_load(own * 2 * window.size, PAIRS_PER_BLOCK)
        ]

    def count(rows: _Rows) -> Block:
        cells = _sum_windows(
            store.ids, len(store.words), store.stop, weights, rows.starts, rows.positions
        )
        progress.advance(int(rows.starts[-1] - rows.starts[0]))
        return Block(rows.first, *cells)

    ranges = ranges_of_load(counts, min(POSITIONS_PER_INDEX, n_tokens // threads + 1))
    for wave in range(0, len(ranges), threads):
        indexed = map_parts(index, ranges[wave : wave + threads], threads)
        yield from stream_parts(count, [rows for group in indexed for rows in group], threads)
        del indexed  # or two waves would be in memory at once


@kernel
def _list_positions(ids: Int32s, first_word: int, cursors: Ints, positions: Ints) -> None:
    for position in range(len(ids)):
        row = np.uint64(ids[position] - first_word)  # what lies below the range wraps to above it
        if row < np.uint64(len(cursors)):
            positions[cursors[row]] = position
            cursors[row] += 1


@kernel
def _sum_windows(
    ids: Int32s, n_words: int, stop: int, weights: Floats, starts: Ints, positions: Ints
) -> tuple[Ints, Int32s, Float32s]:
    most_cells = np.minimum(np.diff(starts) * 2 * len(weights), n_words).sum()
    columns = np.empty(most_cells, dtype=np.int32)
    values = np.empty(most_cells, dtype=np.float32)
    cell_starts = np.zeros(len(starts), dtype=np.int64)
    sums = np.zeros(n_words)
    seen = np.zeros(n_words // 64 + 1, dtype=np.int64)
    n_cells = 0
    for row in range(len(starts) - 1):
        for occurrence in range(starts[row], starts[row + 1]):
            ahead = positions[min(occurrence + _POSITIONS_AHEAD, len(positions) - 1)]
            prefetch(ids, ahead - 8)
            prefetch(ids, ahead + 8)
            for direction in (-1, 1):
                position = positions[occurrence] + direction
                distance = 0
                while distance < len(weights) and 0 <= position < len(ids):
                    word = ids[np.uint64(position)]
                    position += direction
                    if np.uint64(word) < np.uint64(n_words):
                        sums[np.uint64(word)] += weights[np.uint64(distance)]
                        seen[np.uint64(word >> 6)] |= 1 << (word & 63)
                        distance += 1
                    elif word < 0 and -word & stop:
                        break
        for group in range(len(seen)):
            while seen[group]:
                column = 64 * group + trailing_zeros(seen[group])
                seen[group] &= seen[group] - 1
                columns[n_cells], values[n_cells] = column, sums[column]
                sums[column] = 0
                n_cells += 1
        cell_starts[row + 1] = n_cells
    return cell_starts, columns[:n_cells], values[:n_cells]
