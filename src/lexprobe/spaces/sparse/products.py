"""A sparse matrix times a dense one, and its transpose."""

from pathlib import Path

import numpy as np

from lexprobe.kernels.jit import kernel, lean_kernel
from lexprobe.kernels.simd import WIDTH, fma, load, padded_zeros, splat, store
from lexprobe.runtime.arrays import Float32s, Int32s, Ints
from lexprobe.runtime.threads import map_parts, stream_parts
from lexprobe.spaces.sparse.rows import Block, SparseRows, ranges_of_load, write_blocks

BLOCK = 32
CELLS_PER_BAND = 1 << 21


def times(matrix: SparseRows, dense: Float32s, threads: int) -> Float32s:
    """matrix @ dense, BLOCK columns at a time, since so few stay in the cache."""
    product = np.empty((matrix.n_rows, dense.shape[1]), dtype=np.float32)
    narrow = padded_zeros(len(dense), BLOCK)
    for first in range(0, dense.shape[1], BLOCK):
        width = min(BLOCK, dense.shape[1] - first)
        narrow[:, :width] = dense[:, first : first + width]
        product[:, first : first + width] = multiply(matrix, narrow, threads)[:, :width]
    return product


def multiply(matrix: SparseRows, vectors: Float32s, threads: int) -> Float32s:
    """matrix @ vectors, for `vectors` from `padded_zeros` with a multiple of BLOCK columns."""
    product = padded_zeros(matrix.n_rows, vectors.shape[1])

    def multiply_block(block: Block) -> None:
        multiply_rows(block.starts, block.columns, block.values, vectors, product[block.rows])

    map_parts(multiply_block, matrix.blocks, threads)
    return product


@lean_kernel
def multiply_rows(
    starts: Ints, columns: Int32s, values: Float32s, vectors: Float32s, product: Float32s
) -> None:
    """Two cells at a time into separate sums, since each addition must wait for the last."""
    for row in range(len(starts) - 1):
        start, stop = np.uint64(starts[row]), np.uint64(starts[row + 1])
        one = np.uint64(1)
        for k in range(0, vectors.shape[1], 2 * WIDTH):
            left = right = other_left = other_right = splat(0)
            cell = start
            while cell + one < stop:
                value, column = splat(values[cell]), columns[cell]
                left = fma(value, load(vectors, column, k), left)
                right = fma(value, load(vectors, column, k + WIDTH), right)
                value, column = splat(values[cell + one]), columns[cell + one]
                other_left = fma(value, load(vectors, column, k), other_left)
                other_right = fma(value, load(vectors, column, k + WIDTH), other_right)
                cell += one + one
            if cell < stop:
                value, column = splat(values[cell]), columns[cell]
                left = fma(value, load(vectors, column, k), left)
                right = fma(value, load(vectors, column, k + WIDTH), right)
            store(product, row, k, left + other_left)
            store(product, row, k + WIDTH, right + other_right)


def transpose(matrix: SparseRows, folder: Path, threads: int) -> SparseRows:
    """Written to `folder`, with one band of columns in memory at a time."""
    lengths = np.zeros(matrix.n_columns, dtype=np.int64)
    for block in matrix.blocks:
        _count_cells(block.columns, lengths)

    def turn(band: tuple[int, int]) -> Block:
        starts = np.concatenate([[0], np.cumsum(lengths[slice(*band)])])
        cells = np.empty(starts[-1], dtype=np.int32), np.empty(starts[-1], dtype=np.float32)
        turned, cursors = Block(band[0], starts, *cells), starts[:-1].copy()
        for block in matrix.blocks:
            _scatter(block, turned, cursors)
        return turned

    # A band costs a search in every row, which must stay small beside moving its cells.
    bands = ranges_of_load(lengths, max(CELLS_PER_BAND, 8 * matrix.n_rows))
    write_blocks(folder, stream_parts(turn, bands, threads), matrix.n_rows)
    return SparseRows.open([folder])


@kernel
def _count_cells(columns: Int32s, lengths: Ints) -> None:
    for column in columns:
        lengths[np.uint64(column)] += 1


@kernel
def _scatter(block: Block, band: Block, cursors: Ints) -> None:
    """Put each cell of column `band.first_row + c` at `cursors[c]`, which moves on."""
    first_row, starts, columns, values = block
    first_column, _, new_columns, new_values = band
    for row in range(len(starts) - 1):
        start, stop = starts[row], starts[row + 1]
        for cell in range(start + np.searchsorted(columns[start:stop], first_column), stop):
            c = np.uint64(columns[np.uint64(cell)] - first_column)
            if c >= np.uint64(len(cursors)):
                break
            place = np.uint64(cursors[c])
            new_columns[place], new_values[place] = first_row + row, values[np.uint64(cell)]
            cursors[c] += 1
