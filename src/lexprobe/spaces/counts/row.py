"""The dense row that every kind of context is summed into, and the columns that it has."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lexprobe.kernels.jit import lean_kernel
from lexprobe.kernels.simd import trailing_zeros
from lexprobe.runtime.arrays import Float32s, Floats, Int32s, Ints

OCCURRENCES_AHEAD = 8  # how early a kernel asks for the memory round a position


class Columns(NamedTuple):
    """`finder` is what the kernel of one kind of context needs to get from a token to columns."""

    n_columns: int
    labels: Callable[[], list[str]]
    finder: tuple[Any, ...]


class Row(NamedTuple):
    """`seen` has a bit for each of `sums`, and `groups` one for each entry of `seen`.

    So a row of millions of columns is read out in order, at a cost that follows its cells.
    """

    sums: Floats
    seen: Ints
    groups: Ints


def empty_row(n_columns: int) -> Row:
    n_groups = n_columns // 64**2 + 1
    return Row(np.zeros(n_columns), np.zeros(64 * n_groups, np.int64), np.zeros(n_groups, np.int64))


@lean_kernel
def add(row: Row, column: int, weight: float) -> None:
    row.sums[np.uint64(column)] += weight
    row.seen[np.uint64(column >> 6)] |= 1 << (column & 63)
    row.groups[np.uint64(column >> 12)] |= 1 << (column >> 6 & 63)


@lean_kernel
def drain(row: Row, columns: Int32s, values: Float32s, n_cells: int) -> int:
    """Move the row's cells to the end of the `n_cells` so far, and return their new number."""
    for top in range(len(row.groups)):
        groups, row.groups[top] = row.groups[top], 0
        while groups:
            group = 64 * top + trailing_zeros(groups)
            groups &= groups - 1
            seen, row.seen[group] = row.seen[group], 0
            while seen:
                column = np.uint64(64 * group + trailing_zeros(seen))
                seen &= seen - 1
                columns[np.uint64(n_cells)], values[np.uint64(n_cells)] = column, row.sums[column]
                row.sums[column] = 0
                n_cells += 1
    return n_cells
