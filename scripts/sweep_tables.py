"""Work out which swept settings matter for each benchmark and set of ratings, and which win."""

from collections.abc import Iterator
from pathlib import Path

from lexprobe.study.grids import SweptResults
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.outcomes import load_outcomes
from lexprobe.tasks.ratings.align import Alignment
from lexprobe.tasks.ratings.predictions import read_predictions
from lexprobe.tasks.sweeps.tables import write_sweep_tables
from lexprobe.tasks.sweeps.tasks import Task, benchmark_task, ratings_task
from lexprobe.workflow.script import run


def main(settings: SweptResults, out: Path) -> None:
    write_sweep_tables(settings.grids, tasks(settings), settings.analysis, out)


def tasks(results: SweptResults) -> Iterator[tuple[str, Task]]:
    swept = [space for grid in results.grids.values() for cell in grid.cells for space in cell]
    for name, items in results.items.items():
        by_space = load_outcomes(results.outcomes, name)[1]
        if by_space.keys() >= set(swept):  # some kinds are scored by fitted models alone
            outcomes = {space: by_space[space] for space in swept}
            yield name, benchmark_task(Items.load(items), outcomes, results.analysis)
    for name, (path, learner, files) in results.predictions.items():
        alignment = Alignment.load(path)
        predicted = {space: read_predictions(file, alignment) for space, file in files.items()}
        yield name, ratings_task(alignment, predicted, learner, results.analysis)


if __name__ == "__main__":
    run(main)
