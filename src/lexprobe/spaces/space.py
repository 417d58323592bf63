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
from lexprobe.spaces.matrices import Rows, SparseVectors, check_fits_dense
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
    `vectors[rows]` is dense and `dim` wide, whether the space is dense or sparse.
    """

    words: list[str]
    vectors: Float32s | SparseVectors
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
        sparse = "sparse " * isinstance(self.vectors, SparseVectors)
        first = ", ".join(word[:20] for word in self.words[:3]) + ", ..." * (len(self.words) > 3)
        return f"<Space of {len(self.words):,} words in {self.dim:,} {sparse}dimensions: {first}>"

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @property
    def dim(self) -> int:
        return int(self.vectors.shape[1])

    @cached_property
    def has_vector(self) -> Bools:
        """For each row, whether it is a vector. A row of zeros usually stands for none."""
        if isinstance(self.vectors, SparseVectors):
            return np.diff(self.vectors.starts) > 0
        return np.asarray(self.vectors.any(axis=1) | self._zero_is_a_value)

    @cached_property
    def _zero_is_a_value(self) -> bool:
        """As in a table of a few features, which has enough zeros to fill a row by chance."""
        if self.dim > MOST_COLUMNS_OF_ZEROS or "normalising" in self.meta:  # trained on a corpus
            return False
        zeros = self.vectors[:] == 0
        others = zeros[~zeros.all(axis=1)]
        if self.dim == 1:
            return len(others) > 0
        return len(others) >= ROWS_TO_TELL and len(others) * others.mean(0).prod() >= LEAST_CHANCE

    @cached_property
    def lowest(self) -> float:
        """The smallest number in any vector."""
        if isinstance(self.vectors, SparseVectors):
            has_zeros = len(self.vectors.values) < len(self.words) * self.dim
            return float(self.vectors.values.min(initial=0 if has_zeros else np.inf))
        return float(self.vectors.min())

    def has(self, row: int) -> bool:
        """`has_vector[row]`, without reading the other rows."""
        if isinstance(self.vectors, SparseVectors):
            return bool(self.vectors.starts[row] < self.vectors.starts[row + 1])
        return bool(self.vectors[row].any() or self._zero_is_a_value)

    def take(self, rows: Rows) -> Float32s:
        """These rows, dense. Of a sparse space, only the columns that they use.

        So dot products within one result are exact, but two results may not be compared.
        """
        if isinstance(self.vectors, SparseVectors):
            return self.vectors.select(rows).in_used_columns()
        return self.vectors[np.asarray(rows, dtype=np.int64)]

    def subset(self, rows: Rows) -> Space:
        """The space of these rows alone. A sparse one stays sparse, with all its columns."""
        at, all_rows = np.asarray(rows, dtype=np.int64), self.vectors
        return replace(
            self,
            words=[self.words[row] for row in at],
            vectors=all_rows.select(at) if isinstance(all_rows, SparseVectors) else all_rows[at],
            counts=None if self.counts is None else self.counts[at],
        )

    def save(self, folder: Path) -> None:
        shape = {"n_words": len(self.words), "dim": self.dim}
        meta = {**self.meta, **shape, "has_counts": self.counts is not None}
        version = DENSE_FORMAT
        if isinstance(self.vectors, SparseVectors):
            meta["sparse"], version = True, SPARSE_FORMAT
        with stored_folder(folder, KIND, version, meta) as draft:
            if isinstance(self.vectors, SparseVectors):
                self.vectors.save(draft)
            else:
                save_array(
                    draft / "vectors.npy", np.ascontiguousarray(self.vectors, dtype=np.float32)
                )
            write_words(draft / "words.txt", self.words)
            if self.counts is not None:
                save_array(draft / "counts.npy", self.counts)

    @classmethod
    def load(cls, folder: Path) -> Space:
        """Open a stored space. Its files are checked, and its vectors stay on disk."""
        meta = read_meta(folder, KIND, SPARSE_FORMAT, check_space)
        del meta["n_words"], meta["dim"]
        vectors = (
            SparseVectors.load(folder)
            if meta.pop("sparse", False)
            else np.asarray(np.load(folder / "vectors.npy", mmap_mode="r"))
        )
        counts = np.load(folder / "counts.npy") if meta.pop("has_counts") else None
        return cls(read_words(folder / "words.txt"), vectors, meta, counts)


def check_can_save(folder: Path, *, sparse: bool = False) -> None:
    """Before the slow work of making a space."""
    cells = ["starts.npy", "columns.npy", "values.npy", "contexts.txt"]
    matrix = cells if sparse else ["vectors.npy"]
    check_can_store(folder, KIND, ["words.txt", "counts.npy", *matrix])


def check_can_be_dense(space: Space) -> None:
    """Before writing out every number of a space."""
    if isinstance(space.vectors, SparseVectors):
        check_fits_dense(*space.vectors.shape, MAX_EXPORTED_VALUES)
