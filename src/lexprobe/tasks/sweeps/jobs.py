"""The analysis of swept models."""

from collections.abc import Iterable, Mapping

from lexprobe.jobs.job import LARGE, Job, Jobs, Plan
from lexprobe.jobs.paths import by_name, expand
from lexprobe.tasks.benchmarks.jobs import BenchmarkJobs
from lexprobe.tasks.ratings.jobs import RatingsJobs
from lexprobe.tasks.sweeps.columns import TABLES


class SweepJobs(Jobs):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._grids = self.study.grids() if self.study.benchmarks or plan.ratings else {}
        self.tables = self.paths.tables(TABLES)
        self.figure = self.paths.figure("sweep-{swept}")

    def reported(self) -> list[str]:
        figures = expand(self.figure.values(), swept=self._grids)
        return [*self.tables, *figures] if self._grids else []

    def constraints(self) -> Mapping[str, Iterable[str]]:
        return {"swept": self._grids}

    def sweep_tables(self) -> Job:
        study, by_space = self.study, self.paths.by_space
        benchmarks, ratings = self.plan.part(BenchmarkJobs), self.plan.part(RatingsJobs)
        spaces = [space for grid in self._grids.values() for cell in grid.cells for space in cell]
        predictions = {
            name: {
                learner: by_space(ratings.predictions, spaces, ratings=name, learner=learner)
                for learner in study.learners
            }
            for name in self.plan.ratings
        }
        return Job(
            {
                "items": benchmarks.item_files(study.benchmarks),
                "outcomes": benchmarks.compared if study.benchmarks else None,
                "alignments": by_name(ratings.alignment, ratings=self.plan.ratings),
                "predictions": predictions,
            },
            {"grids": self._grids, "learners": study.learners, "analysis": study.analysis},
            LARGE,
            loads=benchmarks.functions(),
        )

    def sweep_figure(self, swept: str) -> Job:
        return Job({"tables": self.tables}, {"model": swept})
