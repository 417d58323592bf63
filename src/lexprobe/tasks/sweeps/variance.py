"""How much of the variance in a full grid of scores each setting, and each pair, explains."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from lexprobe.runtime.arrays import Floats


def variance_shares(scores: Floats, settings: Sequence[str]) -> dict[str, float]:
    """η² of a factorial analysis of variance. `scores` has an axis per setting, then the seeds.

    The shares add up to 1, and are all NaN if no score differs. The grid is full, so the effects
    are orthogonal and their order does not matter.
    """
    centred = scores - scores.mean()
    total = float(np.mean(centred**2)) if np.ptp(scores) > 0 else np.nan
    cells = centred.mean(axis=-1)

    def margin(*kept: str) -> Floats:
        others = tuple(axis for axis, setting in enumerate(settings) if setting not in kept)
        return np.asarray(cells.mean(axis=others, keepdims=True))

    parts = {setting: margin(setting) for setting in settings}
    for a, b in combinations(settings, 2):
        parts[f"{a} × {b}"] = margin(a, b) - parts[a] - parts[b]
    if len(settings) > 2:
        parts["three or more"] = cells - sum(parts.values())
    if scores.shape[-1] > 1:
        parts["seed"] = centred - cells[..., None]
    return {effect: float(np.mean(part**2)) / total for effect, part in parts.items()}
