"""Each space on each benchmark."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from lexprobe.data.items.declared import declared_kind, own_files
from lexprobe.jobs.job import LARGE, PER_CELL, SMALL, Job, Jobs, Plan
from lexprobe.jobs.paths import by_name
from lexprobe.jobs.reads import blaming
from lexprobe.study.benchmarks import KINDS, WORD_KINDS, BenchmarkSettings
from lexprobe.tasks.benchmarks.columns import TABLES


class BenchmarkJobs(Jobs):
    """`kinds` has each benchmark's kind. None is one of `WORD_KINDS`, which its file will tell."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        root = self.paths.root
        self.items = root + "/items/{benchmark}.json"
        self.outcomes = root + "/outcomes/{corpus}/{model}.npz"
        self.compared = f"{root}/outcomes/compared.npz"
        self.tables = self.paths.tables(TABLES)
        stems = ("benchmarks", "benchmark_subsets")
        self.figures = [file for stem in stems for file in self.paths.figure(stem).values()]
        self.kinds: dict[str, str | None] = {}
        self._files = {}
        for name, one in self.study.benchmarks.items():
            with blaming(f"benchmarks.{name}"):
                self.kinds[name] = declared_kind(one)
                catalogued = self.reads.dataset(one.dataset) if one.dataset else []
                self._files[name] = catalogued + self.reads.own(own_files(one))

    def of_kinds(self, kinds: Collection[str | None]) -> dict[str, BenchmarkSettings]:
        return {n: one for n, one in self.study.benchmarks.items() if self.kinds[n] in kinds}

    def item_files(self, benchmarks: Iterable[str]) -> dict[str, str]:
        return by_name(self.items, benchmark=benchmarks)

    def functions(self, benchmarks: Iterable[str] | None = None) -> list[str]:
        """Where the kinds of these benchmarks are, or those of all."""
        kinds = [self.kinds[name] for name in benchmarks or self.kinds]
        return sorted({KINDS[one] for kind in kinds for one in ([kind] if kind else WORD_KINDS)})

    def reported(self) -> list[str]:
        results = [*self.tables, *self.figures]
        return results if self.study.benchmarks and self.plan.spaces else []

    def outcome_files(self) -> list[str]:
        return [*self.paths.by_space(self.outcomes, self.plan.spaces).values()]

    def loaded_by_report(self) -> list[str]:
        return self.functions()

    def constraints(self) -> Mapping[str, Iterable[str]]:
        return {"benchmark": self.study.benchmarks}

    def read_benchmark(self, benchmark: str) -> Job:
        settings = self.study.benchmarks[benchmark]
        return Job(
            {"store": self.paths.store(settings.corpus)},
            {"settings": settings},
            LARGE if settings.corpus else SMALL,
            loads=self.functions([benchmark]),
            reads=self._files[benchmark],
        )

    def score_benchmarks(self, corpus: str, model: str) -> Job:
        name = f"{corpus}/{model}"
        return Job(
            {"space": self.paths.space_named(name), "items": self.item_files(self.kinds)},
            {"name": name, "benchmarks": self.study.benchmarks},
            LARGE,
            self.share(len(self.plan.spaces)),
            loads=self.functions(),
        )

    def benchmark_tables(self) -> Job:
        # `snakemake --report` shows these settings, so they name no folder of the user's.
        benchmarks = {
            name: one.model_copy(update={k: Path(v.name) for k, v in one if isinstance(v, Path)})
            for name, one in self.study.benchmarks.items()
        }
        # Other subjects' outcomes come later, and so replace these.
        parts = dict.fromkeys([self, *self.plan.parts.values()])
        return Job(
            {
                "items": self.item_files(benchmarks),
                "outcome_files": [file for part in parts for file in part.outcome_files()],
                "spaces": self.paths.by_space(self.paths.space, self.plan.spaces),
            },
            {"benchmarks": benchmarks, "analysis": self.study.analysis},
            LARGE,
            loads=self.functions(),
        )

    def benchmark_figures(self) -> Job:
        return Job({"scores": self.tables[0]}, request=PER_CELL)
