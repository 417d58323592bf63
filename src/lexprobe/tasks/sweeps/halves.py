"""A task's items in two halves: one to choose a setting on, and one to score that choice."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lexprobe.runtime.arrays import Ints
from lexprobe.stats.bootstrap import Draws
from lexprobe.stats.intervals import GAPS
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.tasks.benchmarks.resampling import MIN_UNITS
from lexprobe.tasks.sweeps.tasks import Task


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
