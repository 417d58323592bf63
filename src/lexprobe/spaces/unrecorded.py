"""What can be checked of spaces that were stored without checksums."""

from pathlib import Path
from typing import Any

import numpy as np

from lexprobe.runtime.arrays import Float32s, Ints
from lexprobe.runtime.unrecorded import AT_ONCE, checked_array, count_words, require


def check_space(folder: Path, meta: dict[str, Any]) -> None:
    n_words, dim = meta["n_words"], meta["dim"]
    count_words(folder / "words.txt", n_words)
    model = meta.get("model", {})
    if meta["has_counts"]:
        counts = checked_array(file := folder / "counts.npy", n_words)
        require(not model or counts.all(), file, "some of its counts are zero")
    if meta.get("sparse"):
        count_words(folder / "contexts.txt", dim)
        starts = checked_array(folder / "starts.npy", n_words + 1)
        _check_cells(folder, starts, dim)
        return
    vectors = checked_array(file := folder / "vectors.npy", n_words)
    require(vectors.shape[1:] == (dim,), file, f"its vectors do not have {dim} numbers")
    if model.get("kind") in ("sgns", "glove") or model.get("reduction") == "svd":
        require(not _is_zero_filled(vectors), file, "part of it has turned into zeros")


def _is_zero_filled(vectors: Float32s) -> bool:
    """A row of zeros is a word without a vector, but damage rarely starts where a row does."""
    if vectors[0, -1] == 0:  # so the whole last dimension may be empty
        return not vectors.any()
    is_zero = vectors[:, -1] == 0
    return bool(np.any(is_zero[:-1] & is_zero[1:] & (vectors[:-1, 0] != 0)))


def _check_cells(folder: Path, starts: Ints, n_columns: int) -> None:
    """All that the kernels take on trust."""
    columns = checked_array(columns_file := folder / "columns.npy")
    values = checked_array(values_file := folder / "values.npy")
    are_rising = starts[0] == 0 and (np.diff(starts) >= 0).all()
    are_outvoted = len(columns) == len(values) > starts[-1]
    require(are_rising and not are_outvoted, folder / "starts.npy", "rows are lost")
    for file, array in ((columns_file, columns), (values_file, values)):
        require(len(array) == starts[-1], file, f"it has {len(array):,} of {starts[-1]:,} cells")
    for first in range(0, len(columns), AT_ONCE):
        own = columns[first : first + AT_ONCE + 1]
        falls = first + 1 + np.flatnonzero(own[1:] <= own[:-1])  # only where a row starts
        in_order = np.array_equal(starts[np.searchsorted(starts, falls)], falls)
        in_range = own.min() >= 0 and own.max() < n_columns
        require(in_order and in_range, columns_file, "its columns are out of order")
        require(values[first : first + AT_ONCE].all(), values_file, "some of its cells are zero")
