"""Leave-one-out folds as a tree, so that they share the training that none of them objects to.

A model is trained without a block of groups. It is then copied for each half of the block, goes
on training with the other half, and so on down to single groups (TreeCV; Joulani, György and
Szepesvári 2015). Each level costs the same, so n words cost n log n.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lexprobe.runtime.arrays import Int32s, Ints
from lexprobe.stats.groups import group_rows

N_BLOCKS = 16
"""Blocks at the top of the tree. Each is trained from scratch on all the others."""
REPLAYS = 3
"""Visits to words already learnt, for each visit to a new one, so that they are not forgotten."""
MIN_REPLAYS = 15
"""Replays in each pass at least, so that no batch is filled with copies of one new word."""

Block = range
"""Neighbouring groups, by their places in the tree's order."""


@dataclass(frozen=True, eq=False)
class Stage:
    """Take the model of level `depth` - 1 (or a new one), train it on `visits`, and keep it as
    that of level `depth`. It can then predict `held_out`, which is empty except at a leaf."""

    depth: int
    visits: Int32s
    held_out: Int32s


def epochs_of(rows: Int32s, epochs: int, rng: np.random.Generator) -> Int32s:
    """Each row once per epoch, in a new order each time."""
    return rng.permuted(np.tile(rows, (epochs, 1)), axis=1).ravel()


class FoldTree:
    """The groups in a random order, cut into `blocks`. Unshared, each group is its own block."""

    def __init__(self, groups: Ints, rng: np.random.Generator, *, shared: bool) -> None:
        members = group_rows(groups)
        members = [members[group] for group in rng.permutation(len(members))]
        self._rows = np.concatenate(members).astype(np.int32)
        self._starts: list[int] = np.cumsum([0, *map(len, members)]).tolist()
        self.blocks = _cut(range(len(members)), N_BLOCKS if shared else len(members))

    def outside(self, block: Block) -> Int32s:
        return np.delete(self._rows, self._span(block))

    def stages(self, block: Block, epochs: int, rng: np.random.Generator) -> Iterator[Stage]:
        """The training of all folds in one of `blocks`, depth first."""
        # What is learnt last counts most. With all its epochs, a late word would outweigh the rest.
        passes = (epochs + 1) // 2
        # The top gets the visits that are left, so a fold trains as long as it would from scratch.
        excess, rest = 0, block
        while len(rest) > 1:
            rest, other = _cut(rest, 2)
            n_new = len(self._rows[self._span(other)])
            excess += passes * (n_new + _n_replays(n_new)) - epochs * n_new
        outside = self.outside(block)
        n_visits = max(epochs * len(outside) - excess, len(outside))
        return self._grow(block, 0, epochs_of(outside, epochs, rng)[:n_visits], passes, rng)

    def _grow(
        self, block: Block, depth: int, visits: Int32s, passes: int, rng: np.random.Generator
    ) -> Iterator[Stage]:
        span = self._span(block)
        if len(block) == 1:
            yield Stage(depth, visits, self._rows[span])
            return
        yield Stage(depth, visits, self._rows[:0])
        size = span.stop - span.start
        halves = _cut(block, 2)
        for half, other in zip(halves, reversed(halves), strict=True):
            new = self._rows[self._span(other)]
            places = rng.integers(len(self._rows) - size, size=(passes, _n_replays(len(new))))
            learnt = self._rows[places + size * (places >= span.start)]
            mixed = rng.permuted(np.hstack([np.tile(new, (passes, 1)), learnt]), axis=1)
            yield from self._grow(half, depth + 1, mixed.ravel(), passes, rng)

    def _span(self, block: Block) -> slice:
        return slice(self._starts[block.start], self._starts[block.stop])


def _n_replays(n_new: int) -> int:
    return max(REPLAYS * n_new, MIN_REPLAYS)


def _cut(block: Block, n_pieces: int) -> list[Block]:
    edges = sorted({len(block) * piece // n_pieces for piece in range(n_pieces + 1)})
    return [block[start:stop] for start, stop in pairwise(edges)]
