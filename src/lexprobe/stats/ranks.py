"""Spearman's ρ under many weightings of the rows, from one sort per column.

A bootstrap resample holds each row a whole number of times. Copies of a row tie, so their ranks
follow from running sums of the weights along the original order, and nothing is sorted again.
"""

import numpy as np

from lexprobe.kernels.jit import kernel
from lexprobe.runtime.arrays import Bytes, Float32s, Floats, Ints
from lexprobe.runtime.threads import map_parts

MIN_PAIRS = 3  # two points always correlate perfectly
LANES = 64  # weightings that go through the kernel side by side, as SIMD lanes


def spearman(x: Floats, y: Floats) -> Floats:
    """ρ between each column of `x` and the same column of `y`, both (rows, columns).

    Rows with a NaN on either side are left out. ρ is NaN for a constant or under three rows.
    """
    return weighted_spearman(x, y, np.ones((len(x), 1), np.uint8), threads=1)[:, 0]


def weighted_spearman(x: Floats, y: Floats, weights: Bytes, *, threads: int) -> Floats:
    """`spearman` with each row repeated as often as its weight says: (columns, weightings).

    `weights` is (rows, weightings). Ranks are exact while each weighting sums to under 2^24.
    """
    missing = np.isnan(x) | np.isnan(y)
    n_known = len(x) - missing.sum(axis=0)
    first, second = (np.ascontiguousarray(np.where(missing, np.nan, side).T) for side in (x, y))
    orders = np.argsort(first), np.argsort(second)  # NaN sorts last
    ends = _tie_ends(first, orders[0]), _tie_ends(second, orders[1])

    def correlate(start: int) -> Floats:
        block = np.ascontiguousarray(weights[:, start : start + LANES], np.float32)
        return _correlate(orders[0], ends[0], orders[1], ends[1], n_known, block)

    return np.hstack(map_parts(correlate, range(0, weights.shape[1], LANES), threads))


def midranks(values: Floats) -> Floats:
    """Ranks from 1 down each column, with ties averaged and NaN kept."""
    ranks = np.full(values.shape, np.nan)
    for column, ranked in zip(values.T, ranks.T, strict=True):
        known = ~np.isnan(column)
        _, level, sizes = np.unique(column[known], return_inverse=True, return_counts=True)
        ranked[known] = (np.cumsum(sizes) - (sizes - 1) / 2)[level]
    return ranks


@kernel
def _tie_ends(values: Floats, orders: Ints) -> Ints:
    """For each place in each sorted column, the place after the last equal value."""
    ends = np.empty_like(orders)
    for column in range(len(values)):
        value, order = values[column], orders[column]
        end = len(order)
        for place in range(len(order) - 1, -1, -1):
            ends[column, place] = end
            if place > 0 and value[order[place - 1]] != value[order[place]]:
                end = place
    return ends


@kernel
def _rank(order: Ints, ends: Ints, weights: Float32s, total: Float32s, ranks: Float32s) -> None:
    """Twice each row's midrank, centred: the weight below it minus the weight above it."""
    n_lanes = len(total)
    level = -total
    tied = np.empty(n_lanes, np.float32)
    start = 0
    while start < len(order):
        end = ends[start]
        tied[:] = 0
        for place in range(start, end):
            row = order[place]
            for lane in range(n_lanes):
                tied[lane] += weights[row, lane]
        for place in range(start, end):
            row = order[place]
            for lane in range(n_lanes):
                ranks[row, lane] = level[lane] + tied[lane]
        for lane in range(n_lanes):
            level[lane] += tied[lane] + tied[lane]
        start = end


@kernel
def _correlate(
    x_orders: Ints, x_ends: Ints, y_orders: Ints, y_ends: Ints, n_known: Ints, weights: Float32s
) -> Floats:
    n_lanes = weights.shape[1]
    rho = np.full((len(n_known), n_lanes), np.nan)
    x_ranks, y_ranks = np.empty_like(weights), np.empty_like(weights)
    for column, n_rows in enumerate(n_known):
        if n_rows < MIN_PAIRS:
            continue
        rows = x_orders[column, :n_rows]
        total = np.zeros(n_lanes, np.float32)
        for row in rows:
            for lane in range(n_lanes):
                total[lane] += weights[row, lane]
        _rank(rows, x_ends[column], weights, total, x_ranks)
        _rank(y_orders[column, :n_rows], y_ends[column], weights, total, y_ranks)
        xx, xy, yy = np.zeros(n_lanes), np.zeros(n_lanes), np.zeros(n_lanes)
        for row in rows:
            for lane in range(n_lanes):
                x, y = np.float64(x_ranks[row, lane]), np.float64(y_ranks[row, lane])
                weight = np.float64(weights[row, lane])
                xx[lane] += weight * x * x
                xy[lane] += weight * x * y
                yy[lane] += weight * y * y
        for lane in range(n_lanes):
            rho[column, lane] = xy[lane] / np.sqrt(xx[lane] * yy[lane])  # 0/0 for a constant
    return rho
