"""How much further a word moved than it does between random splits, at its frequency.

The work is done on Fisher's z of the cosine. What the control gives for a word is a smooth
function of frequency plus the word's own mean residual, and the test is a moderated t
(Smyth, 2004): a few splits tell little of one word's variance, so it is shrunk towards that of
words as frequent.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import digamma, polygamma, stdtr, stdtrit

from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.runtime.threads import serial_libraries

_NEAREST = 1e-7  # float32 vectors tell no smaller distance
_STIFFNESS = 3.0
_PRIOR_DF = 0.5, 200.0


class Moves(NamedTuple):
    """Cosine distances, NaN where a word has none, and the word's counts on the two sides."""

    distances: Floats
    counts_a: Ints
    counts_b: Ints


class Expected(NamedTuple):
    """The distance by chance with its prediction interval, and the one-sided p of the real one."""

    distance: Floats
    low: Floats
    high: Floats
    p: Floats


def expected_by_chance(real: Moves, control: Moves, confidence: float) -> Expected:
    """`real` holds (words,) and `control` (splits, words). A word in no split gets no test."""
    z, known = _fisher(control.distances), ~np.isnan(control.distances)
    real_x, control_x = _log_frequency(real), _log_frequency(control)
    at_control, at_real = smooth(control_x[known], z[known], real_x)
    residuals = np.zeros_like(z)
    residuals[known] = z[known] - at_control

    n = known.sum(axis=0)
    own = residuals.sum(axis=0) / np.maximum(n, 1)
    own_x = (control_x * known).sum(axis=0) / np.maximum(n, 1)
    squares = (np.square(residuals - own) * known).sum(axis=0)
    variance, df = _moderated(squares, np.maximum(n - 1, 0), own_x, real_x)
    error = np.sqrt(variance * (1 + 1 / np.where(n > 0, n, np.nan)))

    centre, reach = at_real + own, error * stdtrit(df, (1 + confidence) / 2)
    p = stdtr(df, (centre - _fisher(real.distances)) / error)
    return Expected(_distance(centre), _distance(centre - reach), _distance(centre + reach), p)


def usual_at_frequency(real: Moves) -> Expected:
    """Without a control: the distance of words as frequent, and no test."""
    x, undefined = _log_frequency(real), np.full(len(real.distances), np.nan)
    known = ~np.isnan(real.distances)
    usual = smooth(x[known], _fisher(real.distances[known]), x)[1]
    return Expected(_distance(usual), undefined, undefined, undefined)


def smooth(x: Floats, y: Floats, new_x: Floats) -> tuple[Floats, Floats]:
    """A penalised broken line through (x, y), at `x` and at `new_x`. It goes on straight."""
    both = np.concatenate([x, new_x])
    knots = np.arange(both.min() - 0.5, both.max() + 1, 0.5)
    basis = np.maximum(1 - np.abs(x[:, None] - knots) / 0.5, 0)
    bends = np.diff(np.eye(len(knots)), 2, axis=0)
    with serial_libraries():
        normal = basis.T @ basis + _STIFFNESS**2 * bends.T @ bends
        heights = np.linalg.lstsq(normal, basis.T @ y)[0]
    return np.interp(x, knots, heights), np.interp(new_x, knots, heights)


def _moderated(squares: Floats, df: Floats, x: Floats, real_x: Floats) -> tuple[Floats, Floats]:
    """Each word's variance at its real frequency, and the degrees of freedom behind it."""
    used = (df > 0) & (squares > 0)
    if used.sum() < 2:
        return np.full(len(df), np.nan), np.full(len(df), np.nan)
    half = df[used] / 2
    logs = np.log(squares[used] / 2) - digamma(half)
    trend, real_trend = smooth(x[used], logs, real_x)
    unexplained = np.var(logs - trend, ddof=1) - polygamma(1, half).mean()
    most, least = polygamma(1, np.array(_PRIOR_DF) / 2)
    wanted = np.clip(unexplained, least, most)
    prior_df = brentq(lambda df: polygamma(1, df / 2) - wanted, *_PRIOR_DF)
    relative = np.zeros(len(df))
    relative[used] = squares[used] / np.exp(trend)
    total = (2 * np.exp(digamma(prior_df / 2)) + relative) * np.exp(real_trend)
    return total / (prior_df + df), prior_df + df


def _log_frequency(moves: Moves) -> Floats:
    """Of the harmonic mean of the counts, since the rarer side decides the noise."""
    a, b = np.maximum(moves.counts_a, 1), np.maximum(moves.counts_b, 1)
    return np.log(2 / (1 / a + 1 / b))


def _fisher(distances: Floats) -> Floats:
    return np.arctanh(np.clip(distances, _NEAREST, 2 - _NEAREST) - 1)


def _distance(z: Floats) -> Floats:
    return 1 + np.tanh(z)
