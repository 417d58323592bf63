"""A space: words and one matrix. Trained, pretrained and combined vectors are all spaces."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lexprobe.runtime.arrays import Bools, Float32s, Ints, save_array
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import (
    check_can_store,
    read_meta,
    read_words,
    stored_folder,
    write_words,
)
from lexprobe.spaces.matrices import (
    DenseVectors,
    Matrix,
    Rows,
    SparseVectors,
    Vectors,
    check_fits_dense,
    matrix_of,
)
from lexprobe.spaces.unrecorded import check_space

KIND = "space"
DENSE_FORMAT, SPARSE_FORMAT = 1, 2
MAX_EXPORTED_VALUES = 2**28  # of a sparse space: 1 GB of float32
MOST_COLUMNS_OF_ZEROS = 50
ROWS_TO_TELL = 10
LEAST_CHANCE = 0.05


@dataclass(frozen=True, eq=False)
class Space:
    """Row i of `vectors` belongs to `words[i]`, which its corpus held `counts[i]` times.

    `meta["normalising"]`, where present, says how the corpus's words were normalised.
    `vectors[rows]` is dense and `dim` wide, whether the space is dense or sparse, and
    `matrix` has the same methods for both.
    """

    words: list[str]
    vectors: Vectors
    meta: dict[str, Any] = field(default_factory=dict)
    counts: Ints | None = None

    def __post_init__(self) -> None:
        n_words, shape = len(self.words), self.vectors.shape
        if len(shape) != 2:
            raise UserError(f"The vectors have the shape {shape}. Give a matrix, a row per word.")
        if shape[0] != n_words:
            raise UserError(
                f"The space has {n_words:,} words and {shape[0]:,} rows of vectors. Give one row "
                "for each word, in the order of the words."
            )
        if self.counts is not None and len(self.counts) != n_words:
            raise UserError(
                f"The space has {n_words:,} words and {len(self.counts):,} counts. Give one count "
                "for each word, or none at all."
            )

    def __repr__(self) -> str:
        sparse = "sparse " * self.matrix.is_sparse
        first = ", ".join(word[:20] for word in self.words[:3]) + ", ..." * (len(self.words) > 3)
        return f"<Space of {len(self.words):,} words in {self.dim:,} {sparse}dimensions: {first}>"

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def matrix(self) -> Matrix:
        return matrix_of(self.vectors)

    @property
    def dim(self) -> int:
        return int(self.vectors.shape[1])

    @cached_property
    def has_vector(self) -> Bools:
        """For each row, whether it is a vector. A row of zeros usually stands for none."""
        return self.matrix.filled() | self._zero_is_a_value

    @cached_property
    def _zero_is_a_value(self) -> bool:
        """As in a table of a few features, which has enough zeros to fill a row by chance."""
        is_trained = "normalising" in self.meta
        if is_trained or self.matrix.is_sparse or self.dim > MOST_COLUMNS_OF_ZEROS:
            return False
        zeros = self.vectors[:] == 0
        others = zeros[~zeros.all(axis=1)]
        if self.dim == 1:
            return len(others) > 0
        return len(others) >= ROWS_TO_TELL and len(others) * others.mean(0).prod() >= LEAST_CHANCE

    @cached_property
    def lowest(self) -> float:
        """The smallest number in any vector."""
        return self.matrix.lowest()

    def has(self, row: int) -> bool:
        """`has_vector[row]`, without reading the other rows."""
        return bool(self.matrix.is_filled(row) or self._zero_is_a_value)

    def take(self, rows: Rows) -> Float32s:
        """These rows, dense. Of a sparse space, only the columns that they use.

        So dot products within one result are exact, but two results may not be compared.
        """
        return matrix_of(self.matrix.select(rows)).compact()

    def subset(self, rows: Rows) -> Space:
        """The space of these rows alone. A sparse one stays sparse, with all its columns."""
        at = np.asarray(rows, dtype=np.int64)
        return replace(
            self,
            words=[self.words[row] for row in at],
            vectors=self.matrix.select(at),
            counts=None if self.counts is None else self.counts[at],
        )

    def save(self, folder: Path) -> None:
        shape = {"n_words": len(self.words), "dim": self.dim}
        meta = {**self.meta, **shape, "has_counts": self.counts is not None}
        version = DENSE_FORMAT
        if self.matrix.is_sparse:
            meta["sparse"], version = True, SPARSE_FORMAT
        with stored_folder(folder, KIND, version, meta) as draft:
            self.matrix.save(draft)
            write_words(draft / "words.txt", self.words)
            if self.counts is not None:
                save_array(draft / "counts.npy", self.counts)

    @classmethod
    def load(cls, folder: Path) -> Space:
        """Open a stored space. Its files are checked, and its vectors stay on disk."""
        meta = read_meta(folder, KIND, SPARSE_FORMAT, check_space)
        del meta["n_words"], meta["dim"]
        vectors = (SparseVectors if meta.pop("sparse", False) else DenseVectors).load(folder)
        counts = np.load(folder / "counts.npy") if meta.pop("has_counts") else None
        return cls(read_words(folder / "words.txt"), vectors, meta, counts)


def check_can_save(folder: Path, *, sparse: bool = False) -> None:
    """Before the slow work of making a space."""
    matrix = (SparseVectors if sparse else DenseVectors).FILES
    check_can_store(folder, KIND, ["words.txt", "counts.npy", *matrix])


def check_can_be_dense(space: Space) -> None:
    """Before writing out every number of a space."""
    if space.matrix.is_sparse:
        check_fits_dense(len(space.words), space.dim, MAX_EXPORTED_VALUES)
