"""The tables of swept models: which settings matter for each task, and which are best."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from lexprobe.runtime.arrays import Floats
from lexprobe.study.analysis import AnalysisSettings, Grid
from lexprobe.study.learners import LearnerSettings
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.outcomes import load_outcomes
from lexprobe.tasks.ratings.align import Alignment
from lexprobe.tasks.ratings.predictions import read_predictions
from lexprobe.tasks.sweeps.columns import TABLES
from lexprobe.tasks.sweeps.halves import Task, benchmark_task, choose, ratings_task
from lexprobe.tasks.sweeps.variance import variance_shares

Row = dict[str, Any]


def analyse_sweeps(
    items: Mapping[str, Path],
    outcomes: Path | None,
    alignments: Mapping[str, Path],
    predictions: Mapping[str, Mapping[str, Mapping[str, Path]]],
    grids: Mapping[str, Grid],
    learners: Mapping[str, LearnerSettings],
    analysis: AnalysisSettings,
    out: Path,
) -> None:
    """`outcomes` are behind benchmarks.csv, and `predictions` are by ratings, learner and space."""
    swept = [space for grid in grids.values() for cell in grid.cells for space in cell]

    def tasks() -> Iterator[tuple[str, Task]]:
        for name, file in items.items():
            by_space = load_outcomes(outcomes, name)[1] if outcomes else {}
            if by_space.keys() >= set(swept):  # some kinds are scored by fitted models alone
                own = {space: by_space[space] for space in swept}
                yield name, benchmark_task(Items.load(file), own, analysis)
        for ratings, file in alignments.items():
            aligned = Alignment.load(file)
            for learner, files in predictions[ratings].items():
                predicted = {space: read_predictions(one, aligned) for space, one in files.items()}
                task = ratings_task(aligned, predicted, learners[learner], analysis)
                yield f"{ratings}/{learner}", task

    write_sweep_tables(grids, tasks(), analysis, out)


def write_sweep_tables(
    grids: Mapping[str, Grid],
    tasks: Iterable[tuple[str, Task]],
    analysis: AnalysisSettings,
    folder: Path,
) -> None:
    """Each of `tasks` has its name, and scores every space of the grids."""
    rows: dict[str, list[Row]] = defaultdict(list)
    for name, task in tasks:
        for model, grid in grids.items():
            key = {"model": model, "task": name, "metric": task.metric}
            scores = _scores(task, grid)
            rows["sweep_best"].append(key | _best(task, grid, analysis))
            for effect, share in variance_shares(scores, list(_varied(grid))).items():
                row = {"effect": effect, "share": share, "sd": scores.std()}
                rows["sweep_variance"].append(key | row)
            rows["sweep_values"] += [key | row for row in _values(scores, grid)]
    for name, table in TABLES.items():
        table.write(folder, rows[name])


def _varied(grid: Grid) -> dict[str, list[str]]:
    return {key: values for key, values in grid.factors.items() if len(values) > 1}


def _scores(task: Task, grid: Grid) -> Floats:
    """With an axis for each setting that varies, and a last one for the seeds."""
    rows = np.flatnonzero(task.shared)
    scores = [[task.score(space, rows, 0)[0] for space in cell] for cell in grid.cells]
    return np.reshape(scores, (*map(len, _varied(grid).values()), -1))


def _best(task: Task, grid: Grid, analysis: AnalysisSettings) -> Row:
    cell, row = choose(task, grid.cells, analysis)
    if cell is None:
        return row
    varied = _varied(grid)
    values = list(product(*varied.values()))[cell]
    return {"chosen": " ".join(map("{}={}".format, varied, values, strict=True)), **row}


def _values(scores: Floats, grid: Grid) -> Iterator[Row]:
    for axis, (key, values) in enumerate(_varied(grid).items()):
        for value, own in zip(values, np.moveaxis(scores, axis, 0), strict=True):
            spread = {"mean": own.mean(), "min": own.min(), "max": own.max()}
            yield {"setting": key, "value": value, **spread}
