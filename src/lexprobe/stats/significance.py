"""A score beside those of random orders or lists, and the control of false discoveries."""

from dataclasses import dataclass

import numpy as np

from lexprobe.runtime.arrays import Floats

FALSE_DISCOVERY_RATE = 0.05
_ROUNDING = 1e-7


@dataclass(frozen=True)
class Tested:
    """`baseline` is the mean of the random scores, and `low` to `high` holds most of them.

    `effect` is the score's distance from the baseline in their standard deviations. `p` is
    one-sided. None is undefined.
    """

    score: float | None = None
    baseline: float | None = None
    low: float | None = None
    high: float | None = None
    effect: float | None = None
    p: float | None = None


def against_random(score: float, random_scores: Floats, confidence: float) -> Tested:
    """Ties count against the score, whatever their rounding."""
    baseline, deviation = float(random_scores.mean()), float(random_scores.std(ddof=1))
    low, high = np.quantile(random_scores, [(1 - confidence) / 2, (1 + confidence) / 2]).tolist()
    effect = (score - baseline) / deviation if deviation > _ROUNDING else None
    p = (1 + int(np.sum(random_scores >= score - _ROUNDING))) / (1 + len(random_scores))
    return Tested(score, baseline, low, high, effect, p)


def q_values(p: Floats) -> Floats:
    """Benjamini and Hochberg's adjustment, over the p-values that are defined."""
    tested = np.argsort(p)[: np.sum(~np.isnan(p))]
    scaled = p[tested] * len(tested) / np.arange(1, len(tested) + 1)
    q = np.full(len(p), np.nan)
    q[tested] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q
