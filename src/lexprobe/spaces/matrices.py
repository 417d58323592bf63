"""The matrix of a space, dense or sparse, behind one interface.

`Vectors` are what a space holds: a plain array, or `SparseVectors`. Both have a `shape`, and give
dense rows when they are indexed. For all else, `matrix_of` gives either the same methods, and none
of those writes a sparse matrix out in its full width.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from lexprobe.runtime.arrays import Bools, Float32s, Floats, Int32s, Ints, map_array, save_array
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import read_words, write_words

Rows = Sequence[int] | Ints
MAX_DENSE_VALUES = 2**30

type Vectors = Float32s | SparseVectors
type Matrix = DenseVectors | SparseVectors


def matrix_of(vectors: Vectors) -> Matrix:
    return vectors if isinstance(vectors, SparseVectors) else DenseVectors(vectors)


@dataclass(frozen=True, eq=False)
class DenseVectors:
    """An array, which is neither copied nor read until a method needs it."""

    array: Float32s

    is_sparse: ClassVar[Literal[False]] = False
    FILES: ClassVar = ("vectors.npy",)

    def filled(self) -> Bools:
        """For each row, whether it has any number but zero."""
        return np.asarray(self.array.any(axis=1))

    def is_filled(self, row: int) -> bool:
        return bool(self.array[row].any())

    def lowest(self) -> float:
        return float(self.array.min())

    def cells(self, row: int) -> tuple[Int32s, Float32s]:
        """The columns that the row stores, and its numbers in them."""
        return np.arange(self.array.shape[1], dtype=np.int32), self.array[row]

    def lengths(self) -> Floats:
        return np.asarray(np.linalg.norm(self.array.astype(np.float64), axis=1))

    def select(self, rows: Rows) -> Float32s:
        return self.array[np.asarray(rows, dtype=np.int64)]

    def first(self, n_rows: int) -> Float32s:
        """On the same memory, where `select` would copy."""
        return self.array[:n_rows]

    def between(self, low: int, high: int) -> Float32s:
        """The columns from `low` up to `high`."""
        return self.array[:, low:high]

    def at_unit_length(self) -> Float32s:
        return unit_length(self.array)

    def compact(self) -> Float32s:
        """As an array. That of a sparse matrix lacks the columns that are all zeros."""
        return self.array

    def sparse(self) -> SparseVectors:
        return SparseVectors.of(self.array)

    def save(self, folder: Path) -> None:
        save_array(folder / "vectors.npy", np.ascontiguousarray(self.array, dtype=np.float32))

    @staticmethod
    def load(folder: Path) -> Float32s:
        return map_array(folder / "vectors.npy")


@dataclass(frozen=True, eq=False)
class SparseVectors:
    """The matrix of a space that was not reduced: one column per context, mostly zeros.

    Row r has the cells `starts[r]:starts[r + 1]`, by rising column, and none of them is zero.
    """

    starts: Ints
    columns: Int32s
    values: Float32s
    contexts: Sequence[str]
    """The label of each column."""

    is_sparse: ClassVar[Literal[True]] = True
    FILES: ClassVar = ("starts.npy", "columns.npy", "values.npy", "contexts.txt")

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

    def filled(self) -> Bools:
        return np.diff(self.starts) > 0

    def is_filled(self, row: int) -> bool:
        return bool(self.starts[row] < self.starts[row + 1])

    def lowest(self) -> float:
        has_zeros = len(self.values) < len(self) * len(self.contexts)
        return float(self.values.min(initial=0 if has_zeros else np.inf))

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

    def first(self, n_rows: int) -> SparseVectors:
        starts = self.starts[: n_rows + 1]
        cells = slice(starts[-1])
        return SparseVectors(starts, self.columns[cells], self.values[cells], self.contexts)

    def between(self, low: int, high: int) -> SparseVectors:
        kept = np.flatnonzero((self.columns >= low) & (self.columns < high))
        starts, columns = np.searchsorted(kept, self.starts), self.columns[kept] - np.int32(low)
        return SparseVectors(starts, columns, self.values[kept], self.contexts[low:high])

    def at_unit_length(self) -> SparseVectors:
        lengths = self.lengths().astype(np.float32)
        return replace(self, values=self.values / lengths[self.rows_of_cells()])

    def compact(self) -> Float32s:
        used = np.zeros(self.shape[1], dtype=bool)
        used[self.columns] = True
        return self._spread((np.cumsum(used, dtype=np.int32) - 1)[self.columns], int(used.sum()))

    def sparse(self) -> SparseVectors:
        return self

    def save(self, folder: Path) -> None:
        for name in ("starts", "columns", "values"):
            save_array(folder / f"{name}.npy", getattr(self, name))
        write_words(folder / "contexts.txt", self.contexts)

    @classmethod
    def load(cls, folder: Path) -> SparseVectors:
        starts, columns, values = (map_array(folder / name) for name in cls.FILES[:3])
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
