"""Attributes that lack the same ratings, which a closed-form solver can fit together."""

from dataclasses import dataclass

import numpy as np

from lexprobe.runtime.arrays import Bools, Floats, Ints
from lexprobe.stats.groups import MIN_GROUPS


@dataclass(frozen=True, eq=False)
class Pattern:
    """The `columns` of a table of ratings that are `rated` in exactly the same rows."""

    rated: Bools
    columns: Ints

    @property
    def cells(self) -> tuple[Ints, Ints]:
        """The index of these ratings in their table."""
        return np.flatnonzero(self.rated)[:, None], self.columns


def find_patterns(targets: Floats, groups: Ints) -> list[Pattern]:
    """Columns by their missing cells. Those with too few ratings to learn from are in none."""
    rated = ~np.isnan(targets)
    columns: dict[bytes, list[int]] = {}
    for column, bits in enumerate(np.packbits(rated, axis=0).T):
        columns.setdefault(bits.tobytes(), []).append(column)
    patterns = [Pattern(rated[:, same[0]], np.array(same)) for same in columns.values()]
    return [each for each in patterns if len(np.unique(groups[each.rated])) >= MIN_GROUPS]
