"""The arithmetic of SGNS: rounds in which every lane's gradient comes from the same weights.

A row that comes up once in a round is updated in place. Updates to the other rows go to spare rows
first, and are summed in lane order once all lanes are done. So the threads never race, and the
result is the same for any number of them.

Steps taken one after another shrink as the error does. Taken from the same weights they do not, and
the sum for a word that fills a round would overshoot. So a sum's length is limited.
"""

from typing import NamedTuple

import numpy as np

from lexprobe.kernels.jit import kernel, lean_kernel
from lexprobe.kernels.lockstep import claim, finish, give_way, wait_for
from lexprobe.kernels.simd import (
    LINE,
    WIDTH,
    fma,
    load,
    prefetch,
    prefetch_to_write,
    splat,
    store,
    total,
)
from lexprobe.kernels.tiles import TILE, add_tile, dot_tile, sigmoid
from lexprobe.runtime.arrays import Float32s, Int32s, Ints
from lexprobe.spaces.embeddings.sgns_plan import BATCH, Plan, n_contexts

LONGEST_MOVE = 20  # of a repeated row in one round, in units of the step size
_MERGES_AHEAD = 4


class Routes(NamedTuple):
    """Where updates go: `targets` mirrors the plan's rows, with a spare row for each repeated one.

    A row's updates are summed in its first spare row. `merges[round, :n_merges[round]]` lists the
    others as (first spare, this spare, lane that merges them, row or -1 if more are to come).
    """

    targets: Int32s
    merges: Int32s
    n_merges: Int32s


class Workspace(NamedTuple):
    """One thread's buffers. `in_order` is 0, 1, 2, ..."""

    batch: Float32s
    scores: Float32s
    steps: Float32s
    in_order: Int32s


class Schedule(NamedTuple):
    """The step size is `rate` + `slope` x the lane's progress."""

    rate: float
    slope: float
    negatives: int
    n_shared: int


@lean_kernel
def _n_rows(reach: int, n_shared: int) -> int:
    return BATCH + n_shared + n_contexts(reach) if reach else 0


@lean_kernel
def _n_learning(reach: int, n_shared: int) -> int:
    """Without the rows that only fill a tile."""
    return 2 * BATCH + n_shared + 2 * reach if reach else 0


@lean_kernel
def _rate(schedule: Schedule, progress: float) -> float:
    return schedule.rate + schedule.slope * progress


@kernel
def route_rounds(
    plan: Plan, routes: Routes, first: int, stop: int, n_shared: int, first_spare: int
) -> None:
    """Choices are made by arithmetic, because branches on random rows would be mispredicted."""
    n_lanes = plan.rows.shape[1]
    to_come, sum_rows = np.zeros((2, first_spare), dtype=np.int32)  # zero again after each round
    mergers = np.zeros(first_spare, dtype=np.uint8)
    for turn in range(first, stop):
        for lane in range(n_lanes):
            for row in plan.rows[turn, lane, : _n_learning(plan.reach[turn, lane], n_shared)]:
                at = np.uint64(row)
                # The row's first lane or its last, to share the merging out evenly.
                mergers[at] += ((to_come[at] == 0) | (row & 1)) * (lane - mergers[at])
                to_come[at] += 1
        merges, n_merges = routes.merges[turn], 0
        for lane in range(n_lanes):
            rows, targets = plan.rows[turn, lane], routes.targets[turn, lane]
            spare = first_spare + lane * len(rows)
            n_learning = _n_learning(plan.reach[turn, lane], n_shared)
            for entry in range(n_learning):
                row, at = rows[entry], np.uint64(rows[entry])
                sum_row, left = sum_rows[at], to_come[at] - 1
                earlier, later = sum_row > 0, left > 0
                to_come[at], sum_rows[at] = left, later * (sum_row + (not earlier) * spare)
                targets[entry] = row + (earlier | later) * (spare - row)
                merges[n_merges, 0], merges[n_merges, 1] = sum_row, spare
                merges[n_merges, 2], merges[n_merges, 3] = mergers[at], row | -later
                n_merges += earlier
                spare += earlier | later
            targets[n_learning : n_learning + TILE] = spare  # never merged
        routes.n_merges[turn] = n_merges


@lean_kernel
def run_rounds(
    weights: Float32s,
    first_spare: int,
    plan: Plan,
    routes: Routes,
    schedule: Schedule,
    work: Workspace,
    board: Ints,
    thread: int,
    threads: int,
) -> None:
    """Run by all threads at once. Each starts on its own lanes, then helps with the others'."""
    n_rounds, n_lanes = plan.reach.shape
    own = -(-thread * n_lanes // threads)
    n_own = -(-(thread + 1) * n_lanes // threads) - own
    for turn in range(n_rounds):
        give_way(thread)
        for nth in range(n_lanes):
            lane = own + nth if nth < n_own else (own + n_own - 1 - nth) % n_lanes
            if not claim(board, lane, turn):
                continue
            if plan.reach[turn, lane]:
                next_turn, next_lane = turn, lane + 1
                if nth + 1 >= n_own:
                    next_turn, next_lane = min(turn + 1, n_rounds - 1), own
                n_next = _n_rows(plan.reach[next_turn, next_lane], schedule.n_shared)
                _train_batch(
                    weights,
                    first_spare,
                    plan.rows[turn, lane],
                    routes.targets[turn, lane],
                    plan.spans[turn, lane],
                    plan.reach[turn, lane],
                    _rate(schedule, plan.progress[turn, lane]),
                    schedule,
                    work,
                    (
                        plan.rows[next_turn, next_lane, :n_next],
                        routes.targets[next_turn, next_lane],
                    ),
                )
            finish(board)
        wait_for(board, turn * (n_lanes + threads) + n_lanes)
        for nth in range(threads):
            part = (thread + nth) % threads
            if claim(board, n_lanes + part, turn):
                low, high = -(-part * n_lanes // threads), -(-(part + 1) * n_lanes // threads)
                merges = routes.merges[turn, : routes.n_merges[turn]]
                _merge(weights, merges, low, high, schedule, plan.progress[turn])
                finish(board)
        wait_for(board, (turn + 1) * (n_lanes + threads))


@lean_kernel
def _train_batch(
    weights: Float32s,
    first_spare: int,
    rows: Int32s,
    targets: Int32s,
    spans: Int32s,
    reach: int,
    rate: float,
    schedule: Schedule,
    work: Workspace,
    upcoming: tuple[Int32s, Int32s],
) -> None:
    """With s = batch @ outputs.T, steps = rate x weight x (label - sigmoid(s)) move both sides.

    A context has label 1 and weight 1. A shared negative has label 0, and the weight that makes
    the negatives of each context sum to `negatives`. Tiles outside the windows' band are skipped.
    """
    batch, scores, steps, in_order = work
    n_shared, width = schedule.n_shared, weights.shape[1]
    outputs, output_targets = rows[BATCH:], targets[BATCH:]
    n_outputs = _n_rows(reach, n_shared) - BATCH
    band = n_outputs - n_shared - BATCH + TILE
    fetched = 0
    for i in range(BATCH):
        for k in range(0, width, WIDTH):
            store(batch, i, k, load(weights, rows[i], k))

    for i in range(0, BATCH, TILE):
        for j in range(0, n_shared + band, TILE):
            dot_tile(scores, batch, in_order, i, weights, outputs, j if j < n_shared else j + i)
            fetched = _fetch(weights, upcoming, fetched, 1)

    for i in range(BATCH):
        low, high = n_shared + spans[i, 0], n_shared + spans[i, 1]
        share = splat(-rate * (high - low - 1) * schedule.negatives / n_shared)
        for k in range(0, n_outputs, WIDTH):
            chance = sigmoid(load(scores, i, k))
            store(scores, i, k, splat(rate) * (splat(1) - chance))
            store(steps, i, k, share * chance)
        for k in range(n_shared, n_outputs, WIDTH):
            store(steps, i, k, splat(0))
        for j in range(low, high):
            steps[i, np.uint64(j)] = scores[i, np.uint64(j)]
        steps[i, n_shared + reach + i] = 0

    for i in range(0, BATCH, TILE):
        fetched = _fetch(weights, upcoming, fetched, 1)
        add_tile(weights, targets, i, steps, weights, outputs, 0, n_shared, first_spare)
        fetched = _fetch(weights, upcoming, fetched, 1)
        start = n_shared + i
        stop = start + TILE + 2 * reach
        add_tile(weights, targets, i, steps, weights, outputs, start, stop, len(weights))
    for j in range(0, n_outputs, TILE):
        fetched = _fetch(weights, upcoming, fetched, 2)
        start, stop = 0, BATCH
        if j >= n_shared:
            start, stop = max(0, j - n_shared - 2 * reach), min(BATCH, j - n_shared + TILE)
        add_tile(weights, output_targets, j, steps.T, batch, in_order, start, stop, first_spare)


@lean_kernel
def _fetch(weights: Float32s, upcoming: tuple[Int32s, Int32s], done: int, n_rows: int) -> int:
    """Ask for the next batch's rows a few at a time, so that memory works while the core does."""
    rows, targets = upcoming
    width = weights.shape[1]
    for entry in range(done, min(done + n_rows, len(rows))):
        for k in range(0, width, LINE):
            prefetch_to_write(weights, targets[entry] * width + k)
        if rows[entry] != targets[entry]:
            for k in range(0, width, LINE):
                prefetch(weights, rows[entry] * width + k)
    return done + n_rows


@lean_kernel
def _merge(
    weights: Float32s, merges: Int32s, low: int, high: int, schedule: Schedule, progress: Float32s
) -> None:
    """Move the rows that lanes `low:high` merge by the sum of their updates, up to the limit."""
    width = weights.shape[1]
    for entry in range(-_MERGES_AHEAD, len(merges)):
        ahead = entry + _MERGES_AHEAD
        if ahead < len(merges) and low <= merges[ahead, 2] < high:
            for k in range(0, width, LINE):
                prefetch_to_write(weights, merges[ahead, 0] * width + k)
                prefetch(weights, merges[ahead, 1] * width + k)
                prefetch_to_write(weights, merges[ahead, 3] * width + k)
        if entry < 0 or not low <= merges[entry, 2] < high:
            continue
        sum_row, spare, row = merges[entry, 0], merges[entry, 1], merges[entry, 3]
        squares = splat(0)
        for k in range(0, width, WIDTH):
            move = load(weights, sum_row, k) + load(weights, spare, k)
            store(weights, sum_row, k, move)
            squares = fma(move, move, squares)
        if row >= 0:
            limit = LONGEST_MOVE * _rate(schedule, progress[merges[entry, 2]])
            length = np.sqrt(total(squares))
            share = splat(limit / length if length > limit else 1)
            for k in range(0, width, WIDTH):
                store(weights, row, k, fma(share, load(weights, sum_row, k), load(weights, row, k)))
