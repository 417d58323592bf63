"""A benchmark or a set of ratings, as a sweep scores it on any of its items."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from lexprobe.runtime.arrays import Bools, Floats, Ints
from lexprobe.stats.bootstrap import Draws, Resamples, defined_mean
from lexprobe.stats.held_out import departures
from lexprobe.stats.intervals import Intervals, widened
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.settings import Method
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.kind import CORRELATION, kind_named
from lexprobe.tasks.benchmarks.outcomes import Outcomes
from lexprobe.tasks.benchmarks.resampling import Resampling
from lexprobe.tasks.benchmarks.sample import Sample, main_metric
from lexprobe.tasks.ratings.align import Alignment

Bounds = tuple[float, float]


@dataclass(frozen=True)
class Task:
    """Items with the same number in `units` are not independent, and stay in one half.

    `score(space, rows, n_resamples)` gives the main metric's draws, paired between spaces, and
    `interval(draws, rows, bounds)` the value and the ends of its interval.
    """

    metric: str
    units: Ints
    shared: Bools
    score: Callable[[str, Ints, int], Draws]
    bounds: Bounds
    interval: Callable[[Draws, Ints, Bounds], Iterable[float]]
    chance: Callable[[str, Ints], float] = lambda space, rows: 0


def benchmark_task(
    items: Items, outcomes: Mapping[str, Outcomes], analysis: AnalysisSettings
) -> Task:
    metrics = kind_named(items.kind).metrics

    def score(space: str, rows: Ints, n_resamples: int) -> Draws:
        return next(metrics(Sample(items, outcomes[space], rows, n_resamples, analysis.seed))).draws

    def chance(space: str, rows: Ints) -> float:
        return next(metrics(Sample(items, outcomes[space], rows, 0, analysis.seed))).chance

    def interval(draws: Draws, rows: Ints, bounds: Bounds) -> Iterable[float]:
        resampling = Resampling.of(items, rows, analysis.bootstrap, analysis.seed)
        return resampling.interval(draws, bounds, analysis.confidence)

    shared = np.logical_and.reduce([one.covered for one in outcomes.values()])
    main = main_metric(items, next(iter(outcomes.values())), shared)
    return Task(main.name, items.unit_numbers, shared, score, main.bounds, interval, chance)


def ratings_task(
    alignment: Alignment,
    predicted: Mapping[str, Floats],
    learner: Method,
    analysis: AnalysisSettings,
) -> Task:
    rated, groups = alignment.ratings.values, alignment.groups
    moved = {space: departures(one, rated, groups, learner) for space, one in predicted.items()}

    def score(space: str, rows: Ints, n_resamples: int) -> Draws:
        resamples = Resamples.of(groups[rows], n_resamples, analysis.seed)
        rho = resamples.spearman(moved[space][rows], rated[rows], threads=1)
        return defined_mean(widened(rho, len(groups), analysis))

    def interval(draws: Draws, rows: Ints, bounds: Bounds) -> Iterable[float]:
        return map(float, Intervals(analysis.confidence).columns(draws, bounds=bounds).values())

    shared = np.ones(len(alignment.groups), bool)
    return Task("rho", alignment.groups, shared, score, CORRELATION, interval)
