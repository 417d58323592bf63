"""Resamples of a benchmark's items, and intervals that allow for items that share a word.

Units are resampled whole. Where each item links two words that come up in other items too, no
units are independent. The variance is then the sum over words less that over pairs, which that sum
counts twice (the dyadic cluster-robust variance). So the resamples of the pairs are followed by as
many of the words, which serve only to widen the interval.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import betaincinv, ndtri, stdtr, stdtrit

from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.stats.bootstrap import Draws, Resamples, defined_mean, defined_variance
from lexprobe.stats.effective_number import effective_number
from lexprobe.stats.intervals import Intervals
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.kind import SHARE, kind_named

MIN_UNITS = 5  # for an interval
_MOST_PAIRS = 4096  # more are resampled in this many lots, which has the same variance


@dataclass(frozen=True, eq=False)
class Resampling:
    """`units` numbers each item's unit from 0. `words` is (2, items), or None if none is shared."""

    units: Ints
    words: Ints | None
    n_resamples: int
    seed: int
    widening: float

    @classmethod
    def of(cls, items: Items, rows: Ints, n_resamples: int, seed: int) -> Resampling:
        units, words = _from_zero(items.unit_numbers[rows]), None
        if items.links:
            words = _from_zero(items.link_numbers[:, rows])
            pairs = _from_zero(words[0] * words.size + words[1])
            units = pairs % _MOST_PAIRS
            if len(np.unique(words)) == 2 * len(np.unique(pairs)):
                words = None
        n_resamples *= len(np.unique(units)) >= MIN_UNITS
        return cls(units, words, n_resamples, seed, kind_named(items.kind).widening)

    def of_items(self) -> Resamples:
        """`counts[i, d]` is how often draw d holds item i."""
        counts = [self._of_units.counts[self.units]]
        if self.words is not None:
            counts.append(self._of_words(self.words).counts[self.words].sum(axis=0, dtype=np.uint8))
        return Resamples(np.hstack(counts))

    def total(self, values: Floats) -> Draws:
        totals = [_total(self._of_units, _sums(self.units, values))]
        if self.words is not None:
            totals.append(_total(self._of_words(self.words), _sums(self.words, values)))
        return np.concatenate(totals)

    def interval(
        self, draws: Draws, bounds: tuple[float, float], confidence: float
    ) -> tuple[float, float, float]:
        """The score, and the two ends of its interval."""
        draws, by_word = np.split(draws.copy(), [1 + self.n_resamples])
        if (by_unit := _variance(draws[1:])) > 0:
            # Each draw takes half of the words, so that an item's mean count is 1.
            variance, df = self._corrected(by_unit, 2 * _variance(by_word))
            level, centre = (1 + confidence) / 2, defined_mean(draws[1:])
            stretch = np.sqrt(variance / by_unit) * stdtrit(df, level) / ndtri(level)
            draws[1:] = centre + self.widening * stretch * (draws[1:] - centre)
        score, low, high = map(float, Intervals(confidence).columns(draws, bounds=bounds).values())
        if bounds == SHARE and low == high and low in SHARE:
            # All right or all wrong, as is every resample.
            low, high = _exact_interval(low, min(self._sizes), confidence)
        elif bounds == SHARE and by_unit > 0 and 0 < score < 1:
            # Stretched draws can reach 0 or 1, which the answers rule out. So go no further than
            # the exact interval for as many independent items as have this variance.
            n_items = score * (1 - score) / _variance(draws[1:])
            lowest, highest = _exact_interval(score, n_items, confidence)
            low, high = max(low, lowest), min(high, highest)
        return score, low, high

    def p_of_mean(self, values: Floats) -> float:
        """One-sided, for a mean above 0. If no item shares a word, it is Student's t-test."""
        by_unit, by_word = (
            np.nan if keys is None else float(np.square(_sums(keys, values - values.mean())).sum())
            for keys in (self.units, self.words)
        )
        if self._sizes[0] < 2 or not by_unit:
            return np.nan
        variance, df = self._corrected(by_unit, by_word)
        return float(stdtr(df, -values.sum() / np.sqrt(variance)))

    def _corrected(self, by_unit: float, by_word: float) -> tuple[float, float]:
        """The variance without the bias of few units, and Satterthwaite's degrees of freedom."""
        sizes = np.maximum(self._sizes, 2)
        unbiasing = sizes / (sizes - 1)
        by_unit, by_word = unbiasing * [by_unit, by_word]
        parts = np.array([by_unit, np.fmax(by_word - 2 * by_unit, 0) * unbiasing[1]])
        return float(parts.sum()), float(parts.sum() ** 2 / np.sum(parts**2 / (sizes - 1)))

    @cached_property
    def _sizes(self) -> tuple[float, float]:
        """How many units of equal size the items amount to, and how many pairs of words."""
        n_units = effective_number(np.bincount(self.units))
        if self.words is None:
            return n_units, n_units
        return n_units, effective_number(np.bincount(self.words.ravel())) / 2

    @cached_property
    def _of_units(self) -> Resamples:
        return _unit_counts(len(np.unique(self.units)), self.n_resamples, self.seed)

    def _of_words(self, words: Ints) -> Resamples:
        return _word_counts(int(words.max()) + 1, self.n_resamples, self.seed)


def _exact_interval(share: float, n_items: float, confidence: float) -> tuple[float, float]:
    """Clopper and Pearson's, for the share of right answers among independent items."""
    tail, right, wrong = (1 - confidence) / 2, share * n_items, (1 - share) * n_items
    if not (right and wrong):
        least = tail ** (1 / n_items)
        return (least, 1.0) if right else (0.0, 1 - least)
    return float(betaincinv(right, wrong + 1, tail)), float(betaincinv(right + 1, wrong, 1 - tail))


@lru_cache(maxsize=64)
def _unit_counts(n_units: int, n_resamples: int, seed: int) -> Resamples:
    return Resamples.of(np.arange(n_units), n_resamples, seed)


@lru_cache(maxsize=64)
def _word_counts(n_words: int, n_resamples: int, seed: int) -> Resamples:
    random, counts = np.random.default_rng([seed, 1]), np.empty((n_words, n_resamples), np.uint8)
    for draw in counts.T:
        draw[:] = np.bincount(random.integers(n_words, size=(n_words + 1) // 2), minlength=n_words)
    return Resamples(counts)


def _from_zero(numbers: Ints) -> Ints:
    return np.unique(numbers, return_inverse=True)[1]


def _sums(keys: Ints, values: Floats) -> Floats:
    return np.bincount(keys.ravel(), np.broadcast_to(values, keys.shape).ravel()).astype(np.float64)


def _total(resamples: Resamples, sums: Floats) -> Floats:
    return resamples.totals(sums, np.zeros(len(sums), np.int64), 1).ravel()


def _variance(draws: Floats) -> float:
    return float(defined_variance(draws))
