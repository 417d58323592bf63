"""What vision adds to text, and the coverage of visual and fused spaces."""

from collections.abc import Iterable, Mapping

from lexprobe.jobs.job import LARGE, PER_CELL, SOME_THREADS, Common, Job, Jobs
from lexprobe.study.benchmarks import KINDS
from lexprobe.study.grounding import COMPARED_KINDS
from lexprobe.study.vectors import outside_grid
from lexprobe.tasks.benchmarks.jobs import BenchmarkPaths, declared_kinds
from lexprobe.tasks.grounding.columns import TABLES


class GroundingJobs(Jobs):
    def __init__(self, common: Common) -> None:
        super().__init__(common)
        root = self.paths.root
        self.comparison_path = root + "/grounding/{grounding}"
        self.table_paths = [f"{root}/tables/{table}.csv" for table in TABLES]
        self.figure_path = root + "/figures/{ratings}/grounding.png"
        self._grounded = [n for n, v in self.study.pretrained_spaces().items() if v.is_grounded()]

    def reported(self) -> list[str]:
        ratings = dict.fromkeys(name for one in self.study.grounding for name in self._ratings(one))
        figures = [self.figure_path.format(ratings=name) for name in ratings]
        return [*self.table_paths, *figures] if self._grounded or self.study.grounding else []

    def constraints(self) -> Mapping[str, Iterable[str]]:
        return {"grounding": self.study.grounding}

    def ground(self, grounding: str) -> Job:
        settings, ratings = self.study.grounding[grounding], self._ratings(grounding)
        benchmarks = {
            name: self.study.benchmarks[name]
            for name, kind in declared_kinds(self.study).items()
            if kind in (None, *COMPARED_KINDS)
        }
        spaces = settings.spaces(self.study)[: None if benchmarks else 2]
        items = BenchmarkPaths(self.paths).items
        return Job(
            {
                "spaces": [self.paths.space_named(space) for space in spaces],
                "ratings": [self.paths.ratings.format(ratings=name) for name in ratings],
                "benchmarks": [items.format(benchmark=name) for name in benchmarks],
            },
            (settings, self.study.analysis, spaces, benchmarks),
            [self.code("ground", *(KINDS[kind] for kind in COMPARED_KINDS))],
            LARGE,
            self.threads(SOME_THREADS),
        )

    def grounding_tables(self) -> Job:
        comparisons = [self.comparison_path.format(grounding=one) for one in self.study.grounding]
        return Job(
            {"comparisons": comparisons, "spaces": [*map(self.paths.space_named, self._grounded)]},
            (self._grounded, outside_grid(self.study)),
            [self.code("grounding_tables")],
            PER_CELL,
        )

    def grounding_figure(self, ratings: str) -> Job:
        code = self.code("grounding_figure")
        return Job({"table": self.table_paths[0]}, depends=[code], request=PER_CELL)

    def _ratings(self, grounding: str) -> list[str]:
        """Without the optional ones that are missing."""
        named = self.study.grounding[grounding].ratings
        return [name for name in self.common.ratings if not named or name in named]
