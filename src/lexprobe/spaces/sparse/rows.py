"""A sparse matrix on disk, written and read in blocks of rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lexprobe.runtime.arrays import Bools, Float32s, Int32s, Ints, save_array
from lexprobe.runtime.files import read_meta, stored_folder

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from lexprobe.spaces.matrices import SparseVectors

KIND = "sparse matrix"
FORMAT_VERSION = 1
CELLS_PER_BLOCK = 1 << 19


class Block(NamedTuple):
    """Row `first_row + r` has the cells `starts[r]:starts[r + 1]`, by rising column."""

    first_row: int
    starts: Ints
    columns: Int32s
    values: Float32s

    @property
    def rows(self) -> slice:
        return slice(self.first_row, self.first_row + len(self.starts) - 1)


@dataclass(frozen=True)
class SparseRows:
    """Memory-mapped blocks. Where they are cut is arbitrary, so no result may depend on it."""

    blocks: list[Block]
    n_columns: int

    @classmethod
    def open(cls, parts: Sequence[Path]) -> SparseRows:
        """The matrix whose rows are those of `parts`, one after the other."""
        blocks: list[Block] = []
        first_row = n_columns = 0
        for part in parts:
            n_columns = read_meta(part, KIND, FORMAT_VERSION)["n_columns"]
            whole = read_whole(part)
            blocks += _cut(whole._replace(first_row=first_row))
            first_row += whole.rows.stop
        return cls(blocks, n_columns)

    @classmethod
    def from_scipy(cls, matrix: Any) -> SparseRows:
        """A copy, in memory, of a sparse or dense array."""
        from scipy.sparse import csr_array

        rows = csr_array(matrix, dtype=np.float32, copy=True)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        whole = Block(0, rows.indptr.astype(np.int64), rows.indices.astype(np.int32), rows.data)
        return cls(_cut(whole), rows.shape[1])

    def to_scipy(self) -> csr_array:
        """A copy in memory, with 32-bit indices where they suffice."""
        from scipy.sparse import csr_array

        lengths = np.concatenate([[0], *(np.diff(block.starts) for block in self.blocks)])
        starts = np.cumsum(lengths, dtype=np.int32 if self.n_cells < 2**31 else np.int64)
        columns = np.concatenate([np.empty(0, np.int32), *(one.columns for one in self.blocks)])
        values = np.concatenate([np.empty(0, np.float32), *(one.values for one in self.blocks)])
        return csr_array((values, columns, starts), shape=(self.n_rows, self.n_columns))

    @property
    def n_rows(self) -> int:
        return int(self.blocks[-1].rows.stop) if self.blocks else 0

    @property
    def n_cells(self) -> int:
        return sum(len(block.values) for block in self.blocks)

    @property
    def has_cells(self) -> Bools:
        return np.concatenate([np.diff(block.starts) > 0 for block in self.blocks])

    def every_nth_row(self, first: int, step: int) -> Iterator[tuple[Int32s, Float32s]]:
        for block in self.blocks:
            for row in range((first - block.first_row) % step, len(block.starts) - 1, step):
                cells = slice(block.starts[row], block.starts[row + 1])
                yield block.columns[cells], block.values[cells]


def _cut(whole: Block) -> list[Block]:
    first_row, starts, columns, values = whole
    blocks = []
    for low, high in ranges_of_load(np.diff(starts), CELLS_PER_BLOCK):
        cells = slice(starts[low], starts[high])
        own_starts = starts[low : high + 1] - starts[low]
        blocks.append(Block(first_row + low, own_starts, columns[cells], values[cells]))
    return blocks


def write_blocks(folder: Path, blocks: Iterable[Block], n_columns: int) -> None:
    lengths = [np.zeros(1, dtype=np.int64)]
    with (
        stored_folder(folder, KIND, FORMAT_VERSION, {"n_columns": n_columns}) as draft,
        (draft / "columns.int32").open("wb") as columns,
        (draft / "values.float32").open("wb") as values,
    ):
        for block in blocks:
            lengths.append(np.diff(block.starts))
            columns.write(np.ascontiguousarray(block.columns).data)
            values.write(np.ascontiguousarray(block.values).data)
        save_array(draft / "starts.npy", np.cumsum(np.concatenate(lengths)))


def read_whole(folder: Path) -> Block:
    """All that `write_blocks` wrote, as one block whose cells stay on disk."""
    columns = mapped(folder / "columns.int32", np.int32)
    values = mapped(folder / "values.float32", np.float32)
    return Block(0, np.load(folder / "starts.npy"), columns, values)


def mapped(path: Path, dtype: Any) -> np.ndarray[Any, Any]:
    """A file of bare values as a read-only array."""
    if path.stat().st_size == 0:  # which cannot be mapped
        return np.frombuffer(b"", dtype=dtype)
    return np.asarray(np.memmap(path, dtype=dtype, mode="r"))


def ranges_of_load(loads: Ints, target: int) -> list[tuple[int, int]]:
    """Cut rows into ranges, each with a total load below `target` plus that of its last row."""
    load_before = np.cumsum(loads) - loads
    firsts = np.flatnonzero(np.diff(load_before // target, prepend=-1))
    return list(pairwise([*firsts.tolist(), len(loads)]))


def as_scipy(vectors: SparseVectors) -> csr_array:
    """A sparse space's matrix on the same memory, which may be read-only."""
    from scipy.sparse import csr_array

    return csr_array((vectors.values, vectors.columns, vectors.starts), vectors.shape)
