"""What a learner is given: one vector and one row of ratings per rated word."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexprobe.runtime.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Problem:
    """`vectors` is (words, dimensions) and `targets` (words, attributes), NaN where missing.

    Rows with the same number in `groups` are held out together. A combined space is several side
    by side: `blocks` gives their widths, and is empty for any other space.
    """

    vectors: Floats
    targets: Floats
    groups: Ints
    blocks: tuple[int, ...] = ()

    @cached_property
    def ties(self) -> Ints | None:
        """The same number for rows with equal vectors, if any such lie in different groups."""
        first_with: dict[bytes, int] = {}
        rows = enumerate(self.vectors + 0.0)  # which turns -0 into 0
        firsts = np.array([first_with.setdefault(vector.tobytes(), row) for row, vector in rows])
        return firsts if (self.groups[firsts] != self.groups).any() else None
