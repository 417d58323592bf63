"""From a benchmark's words to the rows of a space."""

from collections.abc import Sequence

import numpy as np

from lexprobe.runtime.arrays import Ints
from lexprobe.spaces.lookup import find_entry
from lexprobe.spaces.space import Space

UNKNOWN = -1


def rows_of(words: Sequence[str], space: Space) -> Ints:
    """Each word's row, or `UNKNOWN`."""
    entries = {word: find_entry(word, space) for word in dict.fromkeys(words)}
    rows = {word: UNKNOWN if e is None else space.rows[e] for word, e in entries.items()}
    return np.array([rows[word] for word in words], np.int64)
