"""The numbers that learners get for a space's words.

Ordinary vectors go in as they are. Sparse ones have tens of thousands of columns, but n rated
words span at most n dimensions, so they go in as coordinates in that span.
"""

import numpy as np

from lexprobe.runtime.arrays import Floats
from lexprobe.spaces.matrices import Rows
from lexprobe.spaces.side_by_side import blocks_of, with_lengths
from lexprobe.spaces.space import Space

WIDEST_PLAIN = 10_000  # no reduced or pretrained space is wider


class Features:
    """`rated` holds the rated `rows`, and `of` gives any other rows in the same coordinates.

    `blocks` are the widths of a combined space's parts, and empty for any other space.
    """

    def __init__(self, space: Space, rows: Rows) -> None:
        self._space = space = with_lengths(space)
        self._spans = []
        self.blocks: tuple[int, ...] = tuple(space.meta.get("blocks", ()))
        if not space.matrix.is_sparse and max(self.blocks, default=space.dim) <= WIDEST_PLAIN:
            self.rated = self.of(rows)
            return
        from lexprobe.learners.span import OwnSpan

        parts = [Space(space.words, block) for block in blocks_of(space)]
        self._spans = [OwnSpan(part, rows) for part in parts]
        self.rated = np.hstack([span.rated for span in self._spans])
        self.blocks = tuple(span.rated.shape[1] for span in self._spans) if len(parts) > 1 else ()

    def of(self, rows: Rows) -> Floats:
        if self._spans:
            return np.hstack([span.of(rows) for span in self._spans])
        return self._space.take(rows).astype(np.float64)
