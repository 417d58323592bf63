"""The stretches of a corpus that are taken to be independent of one another."""

from collections.abc import Iterator, Sequence
from typing import get_args

import numpy as np

from lexprobe.corpus.store import Break, TokenStore
from lexprobe.runtime.arrays import Ints
from lexprobe.runtime.errors import UserError
from lexprobe.study.change import SIDES, Unit

PASSAGE_LENGTH = 1000
ENOUGH_UNITS, FEWEST_UNITS = 10, 3
_ENTRIES_AT_ONCE = 1 << 22


def chunks(store: TokenStore) -> Iterator[slice]:
    """Pieces of the store's arrays that fit in memory."""
    for start in range(0, len(store.ids), _ENTRIES_AT_ONCE):
        yield slice(start, min(start + _ENTRIES_AT_ONCE, len(store.ids)))


def flag_of(unit: Unit) -> int:
    """The flag of the breaks that end such a unit. A passage ends anywhere."""
    return 0 if unit == "passage" else int(Break[unit.upper()])


def unit_ends(store: TokenStore, unit: Unit) -> Ints:
    """The position after each unit's last entry. No unit parts a word from its head."""
    if unit == "passage":
        cuts = np.append(np.arange(PASSAGE_LENGTH, len(store.ids), PASSAGE_LENGTH), len(store.ids))
        if store.annotation and store.annotation.parses:
            sentences = unit_ends(store, "sentence")
            return np.unique(sentences[np.searchsorted(sentences, cuts)])
        return cuts
    ends = []
    for chunk in chunks(store):
        breaks = np.flatnonzero(store.ids[chunk] < 0) + chunk.start
        ends.append(breaks[-store.ids[breaks] & flag_of(unit) > 0] + 1)
    return np.concatenate(ends)


def choose_unit(stores: Sequence[TokenStore], asked: Unit | None) -> Unit:
    """The widest unit of which each corpus has enough: words come in bursts within a text."""
    units: Sequence[Unit] = [asked] if asked else get_args(Unit)
    for unit in units:
        numbers = [_effective_number(unit_ends(store, unit)) for store in stores]
        if min(numbers) >= (FEWEST_UNITS if asked else ENOUGH_UNITS):
            return unit
    side = SIDES[numbers.index(min(numbers))]
    raise UserError(
        f"Corpus {side} amounts to {min(numbers)} {unit}(s), which is too few to split at random. "
        + ("Leave `unit` out, or give a shorter one." if asked else "Give more text.")
    )


def _effective_number(ends: Ints) -> int:
    """Kish's: one long text and many scraps count as little more than one."""
    sizes = np.diff(ends, prepend=0).astype(np.float64)
    return round(float(sizes.sum() ** 2 / np.square(sizes).sum()))
