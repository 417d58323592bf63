"""Each space on each benchmark."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from lexprobe.data.items.declared import declared_kind, own_files
from lexprobe.jobs.job import LARGE, PER_CELL, SMALL, Common, Job, Jobs
from lexprobe.jobs.paths import Layout
from lexprobe.jobs.reads import blaming
from lexprobe.study.benchmarks import KINDS, WORD_KINDS
from lexprobe.study.study import Study


class BenchmarkPaths:
    def __init__(self, paths: Layout) -> None:
        self.items = paths.root + "/items/{benchmark}.json"
        self.outcomes = paths.root + "/outcomes/{corpus}/{model}.npz"
        self.compared = f"{paths.root}/outcomes/compared.npz"
        self.scores = f"{paths.root}/tables/benchmarks.csv"
        self.differences = f"{paths.root}/tables/benchmark_differences.csv"
        stems = [f"{paths.root}/figures/{name}" for name in ("benchmarks", "benchmark_subsets")]
        self.figures = [f"{stem}.{end}" for stem in stems for end in ("png", "pdf")]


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
        self._sources = {}
        for name, one in self.study.benchmarks.items():
            with blaming(f"benchmarks.{name}"):
                catalogued = self.inputs.dataset(one.dataset) if one.dataset else []
                self._sources[name] = catalogued + self.inputs.own(own_files(one))

    def contribute(self, outcome_files: Iterable[str]) -> None:
        """Add the outcomes that other rules make to the tables."""
        self._contributed += outcome_files

    def functions(self, benchmarks: Iterable[str] | None = None) -> list[str]:
        """Where the kinds of these benchmarks are, or those of all, for a digest of their code."""
        kinds = [self.kinds[name] for name in benchmarks or self.kinds]
        return sorted({KINDS[one] for kind in kinds for one in ([kind] if kind else WORD_KINDS)})

    def reported(self) -> list[str]:
        files = self.files
        results = [files.scores, files.differences, *files.figures]
        return results if self.study.benchmarks and self.common.spaces else []

    def constraints(self) -> Mapping[str, Iterable[str]]:
        return {"benchmark": self.study.benchmarks}

    def read_benchmark(self, benchmark: str) -> Job:
        settings = self.study.benchmarks[benchmark]
        code = self.code("read_benchmark", *self.functions([benchmark]))
        return Job(
            {"store": self.stores([settings.corpus] if settings.corpus else [])},
            settings,
            [code],
            LARGE if settings.corpus else SMALL,
            reads=self._sources[benchmark],
        )

    def score_benchmarks(self, corpus: str, model: str) -> Job:
        return Job(
            {"space": self.paths.space.format(corpus=corpus, model=model), "read": self._items()},
            self.study.benchmarks,
            [self.code("score_benchmarks", *self.functions())],
            LARGE,
            self.share(len(self.common.spaces)),
        )

    def benchmark_tables(self) -> Job:
        spaces = self.common.spaces
        outcomes = [self.files.outcomes.format(**self.paths.parts(space)) for space in spaces]
        outcomes += self._contributed
        # `snakemake --report` shows these settings, so they name no folder of the user's.
        entries = {
            name: one.model_copy(update={k: Path(v.name) for k, v in one if isinstance(v, Path)})
            for name, one in self.study.benchmarks.items()
        }
        return Job(
            {
                "read": self._items(),
                "outcomes": outcomes,
                "spaces": [*map(self.paths.space_named, spaces)],
            },
            (entries, self.study.analysis),
            [self.code("benchmark_tables", *self.functions())],
            LARGE,
        )

    def benchmark_figures(self) -> Job:
        code = self.code("benchmark_figures")
        return Job({"scores": self.files.scores}, depends=[code], request=PER_CELL)

    def _items(self) -> list[str]:
        return [self.files.items.format(benchmark=name) for name in self.study.benchmarks]
