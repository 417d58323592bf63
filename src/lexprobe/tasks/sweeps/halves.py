"""A task's items in two halves: one to choose a setting on, and one to score that choice.

A task, as in the column of that name, is a benchmark or a set of ratings.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexprobe.runtime.arrays import Bools, Floats, Ints
from lexprobe.stats.bootstrap import Draws, Resamples, defined_mean
from lexprobe.stats.held_out import departures
from lexprobe.stats.intervals import GAPS, Intervals, widened
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.settings import Method
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.kind import CORRELATION, Metric
from lexprobe.tasks.benchmarks.outcomes import Outcomes
from lexprobe.tasks.benchmarks.resampling import MIN_UNITS, Resampling
from lexprobe.tasks.benchmarks.sample import Sample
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
    def metric(space: str, rows: Ints, n_resamples: int = 0) -> Metric:
        return next(Sample(items, outcomes[space], rows, n_resamples, analysis.seed).metrics())

    def score(space: str, rows: Ints, n_resamples: int) -> Draws:
        return metric(space, rows, n_resamples).draws

    def chance(space: str, rows: Ints) -> float:
        return metric(space, rows).chance

    def interval(draws: Draws, rows: Ints, bounds: Bounds) -> Iterable[float]:
        resampling = Resampling.of(items, rows, analysis.bootstrap, analysis.seed)
        return resampling.interval(draws, bounds, analysis.confidence)

    shared = np.logical_and.reduce([one.covered for one in outcomes.values()])
    main = metric(next(iter(outcomes)), np.flatnonzero(shared))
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


def halves(task: Task, seed: int) -> tuple[Ints, Ints]:
    units = np.random.default_rng(seed).permutation(np.unique(task.units[task.shared]))
    first = np.isin(task.units, units[: len(units) // 2])
    return np.flatnonzero(task.shared & first), np.flatnonzero(task.shared & ~first)


def choose(
    task: Task, cells: Sequence[Sequence[str]], analysis: AnalysisSettings
) -> tuple[int | None, dict[str, Any]]:
    """The cell that is best on the first half, and how it does on the second.

    A cell's score is the mean over its spaces, which differ in their seed. The gain is over the
    cell that was the median on the first half, so neither side was picked on the scored items.
    """
    first, second = halves(task, analysis.seed)

    def score(cell: Sequence[str], rows: Ints, n_resamples: int = 0) -> Draws:
        return np.asarray(np.mean([task.score(space, rows, n_resamples) for space in cell], axis=0))

    sizes = {"n_settings": len(cells), "n_choosing": len(first), "n_used": len(second)}
    choosing = np.array([score(cell, first)[0] for cell in cells])
    for_ties = np.random.default_rng(analysis.seed).permutation(len(cells))
    ranked = np.lexsort((for_ties, -choosing))[: np.count_nonzero(~np.isnan(choosing))]
    if not len(ranked):
        return None, sizes
    best, middle = int(ranked[0]), int(ranked[len(ranked) // 2])
    held_out = np.array([score(cell, second)[0] for cell in cells])
    n_units = len(np.unique(task.units[second]))
    n_resamples = analysis.bootstrap if n_units >= MIN_UNITS else 0
    draws, typical = (score(cells[at], second, n_resamples) for at in (best, middle))
    ends = task.interval(draws, second, task.bounds)
    gain = task.interval(draws - typical, second, GAPS)
    columns = {
        **dict(zip(("score", "low", "high"), ends, strict=True)),
        "chance": np.mean([task.chance(space, second) for space in cells[best]]),
        **dict(zip(("gain", "gain_low", "gain_high"), gain, strict=True)),
        "choosing_score": choosing[best],
        "hindsight": np.fmax.reduce(held_out),
    }
    n_better = None if np.isnan(held_out[best]) else int(np.sum(held_out > held_out[best]))
    scores = {key: float(value) for key, value in columns.items()}
    return best, {**scores, **sizes, "n_better": n_better}
