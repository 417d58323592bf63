"""Weightings of counts: fitted once to a matrix's margins, then applied to any rows.

Each depends on a cell's count, one number for its row and one for its column. A cell without a
count stays empty. For tf-idf and log-entropy the terms are the columns, unless those are documents.
docs/count-models.md has the formulas.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexprobe.kernels.jit import kernel
from lexprobe.runtime.arrays import Bools, Float32s, Floats
from lexprobe.spaces.sparse.rows import Block
from lexprobe.study.contexts import Contexts
from lexprobe.study.models import MUTUAL_INFORMATION, WeightingSettings

Factors = NDArray[np.floating[Any]]
_WITHOUT_MARGINS = ("raw", "log")


class Margins(NamedTuple):
    """For each row or column: Σ count, its number of cells, and Σ count x log count if needed."""

    totals: Floats
    cells: Floats
    log_sums: Floats


@dataclass(frozen=True)
class Weighting:
    """`n_used_rows` had a count in the matrix that gave `columns`."""

    settings: WeightingSettings
    contexts: Contexts
    columns: Margins
    n_used_rows: int

    def weigh(self, block: Block) -> Block:
        """The block's rows may be new. Each row's result depends on that row alone."""
        if self.settings.weighting in _WITHOUT_MARGINS:
            return block if self.settings.weighting == "raw" else _logs(block)
        with_logs = self.settings.weighting == "logentropy" and self.contexts.kind == "documents"
        rows = Margins(*_row_margins(block, with_logs))
        return self._apply(block, self._row_factors(rows), self._column_factors)

    def for_transpose(self) -> Callable[[Block], Block] | None:
        """What weighs symmetric counts into the transposed matrix; None if that is the matrix."""
        kind, smoothing = self.settings.weighting, self.settings.smoothing
        if kind in (*_WITHOUT_MARGINS, "llr") or (kind in MUTUAL_INFORMATION and smoothing == 1):
            return None
        by_column = self._row_factors(self.columns)
        return lambda block: self._apply(block, self._column_factors[block.rows], by_column)

    def _apply(self, block: Block, by_row: Factors, by_column: Factors) -> Block:
        kind = self.settings.weighting
        if kind == "llr":
            values = _likelihood_ratios(block, by_row, by_column, self._total)
        else:
            values = _scaled(_logs(block) if kind == "logentropy" else block, by_row, by_column)
        if kind in ("pmi", "ppmi"):
            is_kept = values > 1 if kind == "ppmi" else (values > 0) & (values != 1)
            kept = _where(block, values, is_kept)
            np.log(kept.values, out=kept.values)
            return kept
        if kind == "lmi":
            values = block.values * np.log(np.maximum(values, 1))
        return _where(block, values, values > 0)

    def _row_factors(self, rows: Margins) -> Factors:
        if self.settings.weighting == "llr":
            return rows.totals
        if self.settings.weighting in MUTUAL_INFORMATION:
            return _over(1, rows.totals).astype(np.float32)
        if self.contexts.kind == "documents":
            return self._term_weights(rows, self._n_used_columns)
        return np.ones(len(rows.totals), dtype=np.float32)

    @cached_property
    def _column_factors(self) -> Factors:
        if self.settings.weighting == "llr":
            return self.columns.totals
        if self.settings.weighting in MUTUAL_INFORMATION:
            smoothed = self.columns.totals**self.settings.smoothing
            return _over(smoothed.sum() / self.settings.shift, smoothed).astype(np.float32)
        if self.contexts.kind == "documents":
            return (self.columns.cells > 0).astype(np.float32)
        return self._term_weights(self.columns, self.n_used_rows)

    def _term_weights(self, terms: Margins, n_documents: int) -> Float32s:
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.settings.weighting == "tfidf":
                weights = np.log(n_documents / terms.cells)
            else:
                entropy = np.log(terms.totals) - terms.log_sums / terms.totals
                weights = 1 - entropy / np.log(n_documents + 1)
        return np.where((terms.cells > 0) & (weights > 0), weights, 0).astype(np.float32)

    @cached_property
    def _total(self) -> float:
        return float(self.columns.totals.sum())

    @cached_property
    def _n_used_columns(self) -> int:
        return int(np.count_nonzero(self.columns.cells))


def fit_weighting(
    settings: WeightingSettings, contexts: Contexts, blocks: Iterable[Block], n_columns: int
) -> Weighting:
    """One pass over all the words' rows, in order. `raw` and `log` need none, and make none."""
    margins, n_used_rows = np.zeros((3, n_columns)), 0
    with_logs = settings.weighting == "logentropy" and contexts.kind != "documents"
    for block in () if settings.weighting in _WITHOUT_MARGINS else blocks:
        n_used_rows += int(np.count_nonzero(np.diff(block.starts)))
        if contexts.symmetric:
            margins[:, block.rows] = _row_margins(block, with_logs)
        else:
            _add_to_columns(block, with_logs, margins)
    return Weighting(settings, contexts, Margins(*margins), n_used_rows)


def _over(numerator: float, totals: Floats) -> Floats:
    return np.divide(numerator, totals, out=np.zeros(len(totals)), where=totals > 0)


def _logs(block: Block) -> Block:
    return block._replace(values=np.log1p(block.values))


@kernel
def _row_margins(block: Block, with_logs: bool) -> Floats:
    margins = np.zeros((3, len(block.starts) - 1))
    for row in range(len(block.starts) - 1):
        counts = block.values[block.starts[row] : block.starts[row + 1]]
        total = log_sum = 0.0
        for count in counts:
            total += count
        if with_logs:
            for count in counts:
                log_sum += _times_log(count)
        margins[0, row], margins[1, row], margins[2, row] = total, len(counts), log_sum
    return margins


@kernel
def _add_to_columns(block: Block, with_logs: bool, margins: Floats) -> None:
    """Cell by cell, so the sums do not depend on where the blocks are cut."""
    for cell in range(len(block.values)):
        column, count = np.uint64(block.columns[cell]), block.values[cell]
        margins[0, column] += count
        margins[1, column] += 1
        if with_logs:
            margins[2, column] += _times_log(count)


@kernel
def _times_log(count: float) -> float:
    return 0.0 if count == 1 else float(count * np.log(np.float64(count)))


@kernel
def _scaled(block: Block, by_row: Factors, by_column: Factors) -> Float32s:
    values = np.empty(len(block.values), dtype=np.float32)
    for row in range(len(by_row)):
        for cell in range(np.uint64(block.starts[row]), np.uint64(block.starts[row + 1])):
            factor = by_row[row] * by_column[np.uint64(block.columns[cell])]
            values[cell] = block.values[cell] * factor
    return values


@kernel
def _likelihood_ratios(block: Block, by_row: Factors, by_column: Factors, total: float) -> Float32s:
    """G² of each cell's 2 x 2 table, or 0 if the count is no higher than expected."""
    values = np.zeros(len(block.values), dtype=np.float32)
    for row in range(len(by_row)):
        for cell in range(block.starts[row], block.starts[row + 1]):
            both, in_column = np.float64(block.values[cell]), by_column[block.columns[cell]]
            # A new row is no part of the margins, so it may exceed them.
            row_only, column_only = max(by_row[row] - both, 0), max(in_column - both, 0)
            neither = max(total - both - (row_only + column_only), 0)
            n = both + (row_only + column_only) + neither
            excess = (both * neither - row_only * column_only) / n
            if excess > 0 and in_column > 0:
                expected = (both + row_only) * (both + column_only) / n
                apart = _g_term(row_only, -excess) + _g_term(column_only, -excess)
                values[cell] = 2 * (
                    both * np.log(both / expected) + apart + _g_term(neither, excess)
                )
    return values


@kernel
def _g_term(observed: float, excess: float) -> float:
    """observed x log(observed / expected), which stays exact when the two are nearly equal."""
    if observed == 0:
        return 0.0
    x = excess / observed
    if abs(x) < 1e-3:  # as it mostly is; the logarithm's series is then right to 12 digits
        return excess * (1 + x * (1 / 2 + x * (1 / 3 + x / 4)))
    return float(-observed * np.log1p(-x))


@kernel
def _where(block: Block, values: Float32s, kept: Bools) -> Block:
    """The block with these `values`, and with only the cells that are `kept`."""
    first_row, starts, columns, _ = block
    new_starts = np.zeros(len(starts), dtype=np.int64)
    new_columns = np.empty(len(values), dtype=np.int32)
    new_values = np.empty(len(values), dtype=np.float32)
    n_kept = np.uint64(0)
    for row in range(len(starts) - 1):
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            new_columns[n_kept], new_values[n_kept] = columns[cell], values[cell]
            n_kept += np.uint64(kept[cell])
        new_starts[row + 1] = n_kept
    return Block(first_row, new_starts, new_columns[:n_kept], new_values[:n_kept])
