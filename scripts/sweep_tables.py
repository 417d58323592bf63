"""Work out which swept settings matter for each benchmark and set of ratings, and which win."""

from collections.abc import Iterator
from pathlib import Path

from lexprobe.probe.align import Alignment
from lexprobe.probe.predictions import read_predictions
from lexprobe.study.grids import SweptResults
from lexprobe.tasks.halves import Task, benchmark_task, ratings_task
from lexprobe.tasks.items import Items
from lexprobe.tasks.outcomes import load_outcomes
from lexprobe.tasks.sweeps import write_sweep_tables
from lexprobe.workflow.job import run


def main(settings: SweptResults, out: Path) -> None:
    write_sweep_tables(settings.grids, tasks(settings), settings.analysis, out)


def tasks(results: SweptResults) -> Iterator[tuple[str, Task]]:
    for name, items in results.items.items():
        by_space = dict(load_outcomes(file, name) for file in results.outcomes)
        if all(by_space.values()):  # some kinds are scored by fitted models alone
            main_method = {space: next(iter(own.values())) for space, own in by_space.items()}
            yield name, benchmark_task(Items.load(items), main_method, results.analysis)
    for name, (alignment, files) in results.predictions.items():
        predicted = {space: read_predictions(file).values for space, file in files.items()}
        yield name, ratings_task(Alignment.load(alignment), predicted, results.analysis)


if __name__ == "__main__":
    run(main)
