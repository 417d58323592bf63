"""The loops that turn the rows of a sparse matrix into its columns."""

import numpy as np

from lexprobe.kernels.jit import kernel
from lexprobe.runtime.arrays import Float32s, Int32s, Ints


@kernel
def count_cells(columns: Int32s, lengths: Ints) -> None:
    for column in columns:
        lengths[np.uint64(column)] += 1


@kernel
def scatter(
    first_row: int,
    starts: Ints,
    columns: Int32s,
    values: Float32s,
    first_column: int,
    cursors: Ints,
    new_columns: Int32s,
    new_values: Float32s,
) -> None:
    """Put each cell of column `first_column + c` at `cursors[c]`, which moves on."""
    for row in range(len(starts) - 1):
        start, stop = starts[row], starts[row + 1]
        for cell in range(start + np.searchsorted(columns[start:stop], first_column), stop):
            c = np.uint64(columns[np.uint64(cell)] - first_column)
            if c >= np.uint64(len(cursors)):
                break
            place = np.uint64(cursors[c])
            new_columns[place], new_values[place] = first_row + row, values[np.uint64(cell)]
            cursors[c] += 1
