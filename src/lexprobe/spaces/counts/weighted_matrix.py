"""The weighted matrix, which a reduction starts from and which is itself a space without one."""

from collections.abc import Callable
from pathlib import Path

from lexprobe.runtime.errors import UserError
from lexprobe.runtime.threads import stream_parts
from lexprobe.spaces.counts.counting import columns_of
from lexprobe.spaces.counts.weighting import Weighting, fit_weighting
from lexprobe.spaces.matrices import SparseVectors
from lexprobe.spaces.sparse.products import transpose
from lexprobe.spaces.sparse.rows import Block, SparseRows, read_whole, write_blocks
from lexprobe.spaces.training import Fitted, Training
from lexprobe.study.models import CountSettings


def weighting_of(counts: SparseRows, settings: CountSettings) -> Weighting:
    return fit_weighting(settings, settings.contexts(), counts.blocks, counts.n_columns)


def weighted_pair(training: Training, settings: CountSettings) -> tuple[SparseRows, SparseRows]:
    """The matrix and its transpose, in the training's scratch folder."""
    counts = training.counted()
    check_columns(counts.n_columns, settings)
    weighting = weighting_of(counts, settings)
    matrix, transposed = weighted_and_transposed(
        counts, weighting, training.scratch, training.threads
    )
    if not matrix.n_cells:
        raise nothing_weighted(settings)
    if settings.context != "window":  # whose columns are the words, with or without a cell
        check_columns(int(transposed.has_cells.sum()), settings)
    return matrix, transposed


def check_columns(n_columns: int, settings: CountSettings) -> None:
    if n_columns < settings.dim:
        remedy = {
            "documents": "choose a smaller unit as `document`",
            "linked": "lower min_context_count",
        }.get(settings.context, "give more text")
        raise UserError(
            f"dim is {settings.dim}, but the matrix of `context: {settings.context}` has only "
            f"{n_columns:,} {'column' if n_columns == 1 else 'columns'}. Lower dim, or {remedy}."
        )


def nothing_weighted(settings: CountSettings) -> UserError:
    remedy = f"Lower shift from {settings.shift:g}" if settings.shift > 1 else "Give more text"
    return UserError(
        f"With `context: {settings.context}` and `weighting: {settings.weighting}`, every cell of "
        f"the matrix is zero. {remedy}, or choose other settings."
    )


def weighted(counts: SparseRows, weighting: Weighting, folder: Path, threads: int) -> SparseRows:
    """The weighted matrix, in files under `folder`."""
    if weighting.settings.weighting == "raw":
        return counts
    return write_weighted(counts, weighting.weigh, folder / "weighted", threads)


def weighted_and_transposed(
    counts: SparseRows, weighting: Weighting, folder: Path, threads: int
) -> tuple[SparseRows, SparseRows]:
    """Symmetric counts need no transposing, only the factors of rows and columns exchanged."""
    matrix = weighted(counts, weighting, folder, threads)
    if not weighting.contexts.symmetric:
        return matrix, transpose(matrix, folder / "transposed", threads)
    if weigh := weighting.for_transpose():
        return matrix, write_weighted(counts, weigh, folder / "transposed", threads)
    return matrix, matrix


def write_weighted(
    counts: SparseRows, weigh: Callable[[Block], Block], folder: Path, threads: int
) -> SparseRows:
    write_blocks(folder, stream_parts(weigh, counts.blocks, threads), counts.n_columns)
    return SparseRows.open([folder])


def train_unreduced(training: Training, settings: CountSettings) -> Fitted:
    """`reduction: none`. The cells pass through files, so the matrix need not fit in memory."""
    counts = training.counted()
    weighting, folder = weighting_of(counts, settings), training.scratch / "weighted"
    write_weighted(counts, weighting.weigh, folder, training.threads)
    _, starts, columns, values = read_whole(folder)
    if not len(values):
        raise nothing_weighted(settings)
    labels = columns_of(training.store, settings.contexts()).labels()
    return Fitted(SparseVectors(starts, columns, values, labels), {"n_cells": len(values)})
