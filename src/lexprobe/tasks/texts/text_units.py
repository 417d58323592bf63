"""The stretches of a corpus that are taken to be independent of one another."""

from collections.abc import Iterator, Sequence

import numpy as np

from lexprobe.corpus.store import Break, TokenStore
from lexprobe.runtime.arrays import Ints
from lexprobe.runtime.errors import UserError
from lexprobe.stats.effective_number import effective_number
from lexprobe.study.change import ENOUGH_TEXTS, SIDES, Unit

PASSAGE_LENGTH = 1000
FEWEST_UNITS = 3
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


def choose_unit(stores: Sequence[TokenStore], asked: Unit | None) -> Unit | None:
    """The unit asked for, or else documents. None if a corpus has too few of those for a test.

    Nothing shorter stands in for them, since the parts of one text share its topics and style.
    """
    ends = [unit_ends(store, asked or "document") for store in stores]
    numbers = [round(effective_number(np.diff(own, prepend=0))) for own in ends]
    if asked is None:
        return "document" if min(numbers) >= ENOUGH_TEXTS else None
    if min(numbers) < FEWEST_UNITS:
        raise UserError(
            f"Corpus {SIDES[numbers.index(min(numbers))]} amounts to {min(numbers)} {asked}(s), "
            "which is too few to split at random. Leave `unit` out, or give more text."
        )
    return asked
