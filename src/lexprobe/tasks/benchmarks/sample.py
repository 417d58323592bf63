"""Some of a benchmark's items with their outcomes, and statistics over resamples of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexprobe.runtime.arrays import Bools, Floats, Ints
from lexprobe.stats.bootstrap import Draws, Resamples, ratio
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.kind import CORRELATION, Metric, kind_named
from lexprobe.tasks.benchmarks.outcomes import Outcomes
from lexprobe.tasks.benchmarks.resampling import Resampling


@dataclass(frozen=True, eq=False)
class Sample:
    """The items `rows`. Samples of the same rows share their resamples, so their draws pair up.

    Each statistic takes a number for each of the sample's items, and gives a value for each draw.
    """

    items: Items
    outcomes: Outcomes
    rows: Ints
    n_resamples: int = 0
    seed: int = 1
    subset: str = ""

    @cached_property
    def values(self) -> Floats:
        return self.outcomes.values[self.rows]

    def metrics(self) -> Iterator[Metric]:
        """Those of the benchmark's kind. The main one comes first."""
        return kind_named(self.items.kind).metrics(self)

    def column(self, name: str) -> NDArray[Any]:
        column = self.items.columns[name]
        return np.array([column[row] for row in self.rows.tolist()])

    def total(self, values: ArrayLike) -> Draws:
        return self.resampling.total(np.asarray(values, np.float64))

    def mean(self, values: ArrayLike) -> Draws:
        return ratio(self.total(values), self.size)

    def pearson(self, x: ArrayLike, y: ArrayLike) -> Metric:
        return _correlation("pearson", self.resamples.pearson, x, y)

    def spearman(self, x: ArrayLike, y: ArrayLike, name: str = "spearman") -> Metric:
        return _correlation(name, partial(self.resamples.spearman, threads=1), x, y)

    def auc(self, values: ArrayLike, is_positive: ArrayLike) -> Draws:
        """The chance that a positive item has a higher value than another. A tie counts as half."""
        distinct, levels = np.unique(values, return_inverse=True)
        positive = np.asarray(is_positive, bool)
        high, low = (  # how many items of each side have each value: (values, draws)
            self.resamples.totals(own.astype(np.float64), levels, len(distinct))
            for own in (positive, ~positive)
        )
        wins = np.sum(high * (np.cumsum(low, axis=0) - low / 2), axis=0)
        return ratio(wins, high.sum(axis=0) * low.sum(axis=0))

    def f1(self, is_predicted: Bools, is_true: Bools) -> Draws:
        n_right = self.total(is_predicted & is_true)
        return ratio(2 * n_right, self.total(is_predicted) + self.total(is_true))

    @cached_property
    def resampling(self) -> Resampling:
        return Resampling.of(self.items, self.rows, self.n_resamples, self.seed)

    @cached_property
    def resamples(self) -> Resamples:
        return self.resampling.of_items()

    @cached_property
    def size(self) -> Draws:
        return self.total(np.ones(len(self.rows)))


def _correlation(
    name: str, of_columns: Callable[[Floats, Floats], Draws], x: ArrayLike, y: ArrayLike
) -> Metric:
    """Items without either number are left out."""
    a, b = (np.asarray(side, np.float64).reshape(-1, 1) for side in (x, y))
    return Metric(name, of_columns(a, b)[0], 0, CORRELATION, n_used=int(np.sum(~np.isnan(a + b))))
