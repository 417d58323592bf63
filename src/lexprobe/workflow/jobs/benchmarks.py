"""Each space on each benchmark."""

from collections.abc import Iterable, Mapping

from lexprobe.data.benchmark_sources import declared_kind
from lexprobe.study.study import Study
from lexprobe.workflow.inputs import blaming
from lexprobe.workflow.jobs.base import Common, Jobs
from lexprobe.workflow.layout import Layout


class BenchmarkPaths:
    def __init__(self, paths: Layout) -> None:
        self.items = paths.root + "/items/{benchmark}.json"
        self.outcomes = paths.root + "/outcomes/{corpus}/{model}.npz"
        self.scores = f"{paths.root}/tables/benchmarks.csv"
        self.differences = f"{paths.root}/tables/benchmark_differences.csv"


def declared_kinds(study: Study) -> dict[str, str | None]:
    """Each benchmark's kind. None is one of `WORD_KINDS`, which its file's shape will tell."""
    kinds = {}
    for name, settings in study.benchmarks.items():
        with blaming(f"benchmarks.{name}"):
            kinds[name] = declared_kind(settings)
    return kinds


class BenchmarkJobs(Jobs):
    def __init__(self, common: Common) -> None:
        super().__init__(common)
        self.files = BenchmarkPaths(self.paths)
        self.kinds = declared_kinds(self.study)
        self._contributed: list[str] = []

    def contribute(self, outcome_files: Iterable[str]) -> None:
        """Add the outcomes that other rules make to the tables."""
        self._contributed += outcome_files

    def constraints(self) -> Mapping[str, Iterable[str]]:
        return {"benchmark": self.study.benchmarks}
