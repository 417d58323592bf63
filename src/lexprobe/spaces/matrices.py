"""The matrix of a space that was not reduced: one column per context, mostly zeros."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexprobe.runtime.arrays import Float32s, Floats, Int32s, Ints, save_array
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import read_words, write_words

Rows = Sequence[int] | Ints
MAX_DENSE_VALUES = 2**30


@dataclass(frozen=True, eq=False)
class SparseVectors:
    """Row r has the cells `starts[r]:starts[r + 1]`, by rising column, and none of them is zero.

    Indexing gives dense rows of the full width, as it would for an array.
    """

    starts: Ints
    columns: Int32s
    values: Float32s
    contexts: Sequence[str]
    """The label of each column."""

    @classmethod
    def of(cls, dense: Float32s) -> SparseVectors:
        rows, columns = np.nonzero(dense)
        starts = np.searchsorted(rows, np.arange(len(dense) + 1))
        values = dense[rows, columns].astype(np.float32)
        return cls(starts, columns.astype(np.int32), values, [""] * dense.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self.contexts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, rows: int | slice | Rows) -> Float32s:
        if isinstance(rows, int | np.integer):
            row: Float32s = self[[int(rows)]][0]
            return row
        chosen = self.select(range(len(self))[rows] if isinstance(rows, slice) else rows)
        return chosen._spread(chosen.columns, self.shape[1])

    def cells(self, row: int) -> tuple[Int32s, Float32s]:
        own = slice(self.starts[row], self.starts[row + 1])
        return self.columns[own], self.values[own]

    def rows_of_cells(self) -> Ints:
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def lengths(self) -> Floats:
        squares = np.square(self.values, dtype=np.float64)
        return np.sqrt(np.bincount(self.rows_of_cells(), squares, len(self)))

    def select(self, rows: Rows) -> SparseVectors:
        at = np.asarray(rows, dtype=np.int64)
        firsts = self.starts[:-1][at]
        lengths = self.starts[1:][at] - firsts
        starts = np.concatenate([[0], np.cumsum(lengths)])
        cells = np.repeat(firsts - starts[:-1], lengths) + np.arange(starts[-1])
        return SparseVectors(starts, self.columns[cells], self.values[cells], self.contexts)

    def in_used_columns(self) -> Float32s:
        """Dense, without the columns that are all zeros."""
        used = np.zeros(self.shape[1], dtype=bool)
        used[self.columns] = True
        return self._spread((np.cumsum(used, dtype=np.int32) - 1)[self.columns], int(used.sum()))

    def save(self, folder: Path) -> None:
        for name in ("starts", "columns", "values"):
            save_array(folder / f"{name}.npy", getattr(self, name))
        write_words(folder / "contexts.txt", self.contexts)

    @classmethod
    def load(cls, folder: Path) -> SparseVectors:
        starts, columns, values = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
            for name in ("starts", "columns", "values")
        )
        return cls(starts, columns, values, read_words(folder / "contexts.txt"))

    def _spread(self, columns: Int32s, width: int) -> Float32s:
        check_fits_dense(len(self), width)
        dense = np.zeros((len(self), width), dtype=np.float32)
        dense[self.rows_of_cells(), columns] = self.values
        return dense


def check_fits_dense(n_rows: int, width: int, limit: int = MAX_DENSE_VALUES) -> None:
    if n_rows * width > limit:
        raise UserError(
            f"This needs {n_rows:,} rows of a sparse space written out in {width:,} columns, which "
            f"is more than the limit of {limit:,} numbers, nearly all of them zeros. Train the "
            "model with a reduction, such as `reduction: svd`."
        )


def unit_length[Float: np.floating[Any]](vectors: NDArray[Float]) -> NDArray[Float]:
    """Each row scaled to length 1, in its own precision. A row of zeros stays as it is."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def sparse_unit_length(vectors: SparseVectors) -> SparseVectors:
    lengths = vectors.lengths().astype(np.float32)
    return replace(vectors, values=vectors.values / lengths[vectors.rows_of_cells()])
