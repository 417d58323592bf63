"""How much of the variance in a full grid of scores each setting, and each pair, explains."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from lexprobe.runtime.arrays import Floats


class Shares(NamedTuple):
    """Parts of the total sum of squares, which add up to 1. All are NaN if no score differs.

    `effects` has each axis `(i,)` and each pair `(i, j)`. `higher` is the interactions of three
    settings or more, and `repeats` the spread among the repeats of one combination.
    """

    effects: dict[tuple[int, ...], float]
    higher: float
    repeats: float


def variance_shares(scores: Floats) -> Shares:
    """η² of a factorial analysis of variance. `scores` has an axis per setting, then the repeats.

    The grid is full, so the effects are orthogonal and their order does not matter.
    """
    centred = scores - scores.mean()
    total = float(np.mean(centred**2)) if np.ptp(scores) > 0 else np.nan
    cells = centred.mean(axis=-1)
    axes = range(cells.ndim)

    def margin(*kept: int) -> Floats:
        return np.asarray(cells.mean(axis=tuple(set(axes) - set(kept)), keepdims=True))

    parts: dict[tuple[int, ...], Floats] = {(i,): margin(i) for i in axes}
    parts |= {(i, j): margin(i, j) - parts[i,] - parts[j,] for i, j in combinations(axes, 2)}

    def share(part: Floats) -> float:
        return float(np.mean(part**2)) / total

    return Shares(
        {key: share(part) for key, part in parts.items()},
        share(cells - sum(parts.values())),
        share(centred - cells[..., None]),
    )
