"""How frequent a space's words are, and how their vectors are readied for adding up."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from lexprobe.runtime.arrays import Float32s, Floats, Ints
from lexprobe.spaces.matrices import matrix_of
from lexprobe.spaces.space import Space
from lexprobe.spaces.sparse.rows import as_scipy

_ALPHABETICAL = 0.9  # the share of neighbours in order; in a list by frequency it is about half


def frequencies(space: Space) -> Floats | None:
    """Each word's share of the corpus: from its count, or else from its row by Zipf's law.

    None if the rows tell nothing: in a DataFrame, a dict, or a file in alphabetical order.
    """
    if space.counts is not None:
        return np.asarray(space.counts / space.counts.sum())
    if not space.meta.get("is_ranked", True):
        return None
    # The first rows alone, since rare words of equal count are often listed alphabetically.
    pairs = list(pairwise(word.casefold() for word in space.words[:1000]))
    if sum(first <= second for first, second in pairs) >= _ALPHABETICAL * len(pairs):
        return None
    shares = 1 / np.arange(1.0, len(space.words) + 1)
    return np.asarray(shares / shares.sum())


def unit_rows(space: Space, rows: Ints) -> Float32s | csr_array:
    """These rows, none of them zero, at unit length. Those of a sparse space stay sparse."""
    chosen = matrix_of(space.matrix.select(rows))
    return as_scipy(chosen.at_unit_length()) if chosen.is_sparse else chosen.at_unit_length()
