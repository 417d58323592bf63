"""What SGNS trains on, drawn ahead of the arithmetic: words, windows and negative samples.

Each lane walks its own stretch of the corpus. In a round, every lane takes one batch: `BATCH`
successive words that survived subsampling, with one window width and one set of negatives.
"""

from typing import NamedTuple

import numpy as np

from lexprobe.kernels.chance import draw, draw_below
from lexprobe.kernels.jit import kernel, lean_kernel
from lexprobe.runtime.arrays import Float32s, Int32s, Ints

BATCH = 16
_GUIDE_BITS = 16


class Sampler(NamedTuple):
    """Chances are scaled to 2^32. `guide` maps the top bits of a draw to its lowest word."""

    keep_chance: Ints
    negative_bounds: Ints
    guide: Int32s
    stop: int
    window: int
    n_shared: int


class Plan(NamedTuple):
    """Batches, indexed by [round, lane].

    A batch's `rows` of the weights are its BATCH words' input vectors, then the output vectors of
    its negatives, then those of its contexts: the same words, with `reach` more on each side.
    Word i's contexts are the numbers `spans[i, 0]:spans[i, 1]` of those, less its own, i + reach.
    An idle lane has a `reach` of 0. `progress` is the share of the lane's stretch behind the batch.
    """

    rows: Int32s
    spans: Int32s
    reach: Int32s
    progress: Float32s


def make_sampler(counts: Ints, subsample: float, stop: int, window: int, n_shared: int) -> Sampler:
    """word2vec's subsampling, and its negative distribution of counts to the power 3/4."""
    keep = np.ones(len(counts))
    if subsample:
        ratio = subsample * counts.sum() / np.maximum(counts, 1)
        keep = np.minimum(np.sqrt(ratio) + ratio, 1)
    cumulative = np.cumsum(counts**0.75)
    bounds = np.ceil(cumulative / cumulative[-1] * 2**32).astype(np.int64)
    guide = np.searchsorted(bounds, np.arange(2**_GUIDE_BITS) << (32 - _GUIDE_BITS), side="right")
    chance = (keep * 2**32).astype(np.int64)
    return Sampler(chance, bounds, guide.astype(np.int32), stop, window, n_shared)


def empty_plan(n_rounds: int, n_lanes: int, sampler: Sampler) -> Plan:
    shape = n_rounds, n_lanes
    most_rows = BATCH + sampler.n_shared + n_contexts(sampler.window)
    return Plan(
        np.zeros((*shape, most_rows), dtype=np.int32),
        np.zeros((*shape, BATCH, 2), dtype=np.int32),
        np.zeros(shape, dtype=np.int32),
        np.zeros(shape, dtype=np.float32),
    )


@lean_kernel
def n_contexts(reach: int) -> int:
    """Rounded up to whole tiles of four rows."""
    return BATCH + 4 * ((reach + 1) // 2)


@kernel
def plan_lane(
    plan: Plan, lane: int, ids: Int32s, stretch: Ints, cursor: int, sampler: Sampler, keys: Ints
) -> int:
    """Fill a lane's batches from position `cursor` on, and return where to go on from.

    Whether a token survives depends on its position alone, so neighbouring lanes and successive
    calls agree on it, and windows run across their joins.
    """
    n_rounds, n_words, margin = len(plan.reach), len(sampler.keep_chance), sampler.window + 1
    size = n_rounds * BATCH + 2 * margin
    words = np.full(size, n_words, dtype=np.int32)  # a spare row that nothing is learnt from
    positions = np.full(size, len(ids), dtype=np.int64)
    segments = -1 - np.arange(size)
    for direction in (-1, 1):
        slot, position = (margin, cursor) if direction == 1 else (margin - 1, cursor - 1)
        segment = size
        while 0 <= slot < size and 0 <= position < len(ids):
            word = ids[position]
            if word < 0:
                segment += direction if -word & sampler.stop else 0
                if segment < size:  # nothing before a stop is a context of what follows it
                    break
            elif word < n_words:
                # Written even if dropped, and then overwritten: no branch to mispredict.
                words[slot], positions[slot], segments[slot] = word, position, segment
                slot += direction * (draw(keys[0], position) < sampler.keep_chance[word])
            position += direction
        if 0 <= slot < size:
            words[slot], positions[slot], segments[slot] = n_words, len(ids), -1 - slot

    for turn in range(n_rounds):
        first = margin + turn * BATCH
        here = positions[first]
        reach = 1 + draw_below(keys[1], here, sampler.window) if here < stretch[1] else 0
        plan.reach[turn, lane] = reach
        if reach == 0:
            continue
        plan.progress[turn, lane] = (here - stretch[0]) / (stretch[1] - stretch[0])
        rows, spans = plan.rows[turn, lane], plan.spans[turn, lane]
        low = high = first - reach
        for i in range(BATCH):
            slot = first + i
            rows[i] = words[slot]
            while low < slot - reach or segments[low] != segments[slot]:
                low += 1
            high = max(high, slot + 1)
            while high <= slot + reach and segments[high] == segments[slot]:
                high += 1
            is_ours = positions[slot] < stretch[1]
            spans[i, 0] = (low if is_ours else slot) - (first - reach)
            spans[i, 1] = (high if is_ours else slot + 1) - (first - reach)
        for k in range(sampler.n_shared):
            chance = draw(keys[2], here * sampler.n_shared + k)
            word = sampler.guide[chance >> (32 - _GUIDE_BITS)]
            while sampler.negative_bounds[word] <= chance:
                word += 1
            rows[BATCH + k] = n_words + 1 + word
        for j in range(n_contexts(reach)):
            # The rows that only fill a tile repeat the last one, which is in the cache already.
            slot = first - reach + min(j, BATCH + 2 * reach - 1)
            rows[BATCH + sampler.n_shared + j] = n_words + 1 + words[slot]
    return int(positions[size - margin])
