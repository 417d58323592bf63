"""The analysis of swept models."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from lexprobe.jobs.job import LARGE, Common, Job, Jobs
from lexprobe.study.grids import SweptResults
from lexprobe.tasks.benchmarks.jobs import BenchmarkJobs
from lexprobe.tasks.sweeps.columns import TABLES


class SweepJobs(Jobs):
    def __init__(self, common: Common, benchmarks: BenchmarkJobs) -> None:
        super().__init__(common)
        self._benchmarks = benchmarks
        self._grids = self.study.grids() if self.study.benchmarks or common.ratings else {}
        self.tables = [f"{self.paths.root}/tables/{table}.csv" for table in TABLES]
        self.figure = [f"{self.paths.root}/figures/sweep-{{swept}}.{end}" for end in ("png", "pdf")]

    def reported(self) -> list[str]:
        figures = [f for model in self._grids for f in self.paths.each(self.figure, swept=model)]
        return [*self.tables, *figures] if self._grids else []

    def constraints(self) -> Mapping[str, Iterable[str]]:
        return {"swept": self._grids}

    def sweep_tables(self) -> Job:
        results = self._results()
        read = [*results.items.values(), results.outcomes] if results.items else []
        for alignment, _, files in results.predictions.values():
            read += [alignment, *files.values()]
        code = self.code("sweep_tables", *self._benchmarks.functions())
        return Job({"results": [*map(str, dict.fromkeys(read))]}, results, [code], LARGE)

    def sweep_figure(self, swept: str) -> Job:
        return Job({"tables": self.tables}, depends=[self.code("sweep_figure")])

    def _results(self) -> SweptResults:
        paths, files, benchmarks = self.paths, self._benchmarks.files, self.study.benchmarks
        spaces = [space for grid in self._grids.values() for cell in grid.cells for space in cell]

        def of_each(pattern: str, **names: str) -> dict[str, Path]:
            return {space: Path(pattern.format(**names, **paths.parts(space))) for space in spaces}

        return SweptResults(
            grids=self._grids,
            analysis=self.study.analysis,
            items={name: Path(files.items.format(benchmark=name)) for name in benchmarks},
            outcomes=Path(files.compared),
            predictions={
                f"{ratings}/{learner}": (
                    Path(paths.alignment.format(ratings=ratings)),
                    settings,
                    of_each(paths.predictions, ratings=ratings, learner=learner),
                )
                for ratings in self.common.ratings
                for learner, settings in self.study.learners.items()
            },
        )
