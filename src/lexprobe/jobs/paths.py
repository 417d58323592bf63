"""Where a study's files go. Names in braces are wildcards."""

from collections.abc import Iterable

from lexprobe.study.vectors import PRETRAINED
from lexprobe.tasks.ratings.columns import TABLES

FIGURES = ("attributes", "domains", "categories", "entropy")


class Layout:
    def __init__(self, name: str) -> None:
        self.root = root = f"results/{name}"
        self.logs = f"{root}/logs"
        self.benchmarks = f"{root}/benchmarks"

        self.shard = root + "/work/shards/{corpus}/{shard}"
        self.counts = root + "/work/counts/{corpus}/{contexts}-{part}"
        self.base = root + "/work/bases/{corpus}/{base}"
        self.tokens = root + "/tokens/{corpus}"
        self.space = root + "/spaces/{corpus}/{model}"
        self.pretrained = self.space.replace("{corpus}", PRETRAINED)

        self.ratings = root + "/ratings/{ratings}.json"
        self.shared_words = root + "/aligned/shared/{ratings}.json"
        self.alignment = root + "/aligned/{ratings}.json"
        self.predictions = root + "/predictions/{ratings}/{corpus}/{model}/{learner}.csv"
        self.analysis = root + "/analysis/{ratings}/{corpus}/{model}.npz"
        self.unrated = root + "/unrated/{entry}.csv"

        self.benchmark_words = root + "/items/{benchmark}.words.json"

        self.tables = [f"{root}/tables/{table}.csv" for table in TABLES]
        self.summary = [f"{root}/tables/{{ratings}}/table3.{end}" for end in ("csv", "md", "tex")]
        self.pictures = {name: f"{root}/figures/{{ratings}}/{name}.png" for name in FIGURES}
        self.print_copies = [
            file.removesuffix("png") + end
            for file in self.pictures.values()
            for end in ("pdf", "csv")
        ]
        self.figures = [*self.pictures.values(), *self.print_copies]
        self.study_json = f"{root}/provenance/study.json"
        self.run_json = f"{root}/provenance/run.json"
        self.report = f"{root}/report.html"
        self.lookup = f"{root}/lookup.html"

    def space_named(self, space: str) -> str:
        return self.space.format(**self.parts(space))

    @staticmethod
    def parts(space: str) -> dict[str, str]:
        """The wildcards in a space's name, `<corpus>/<model>`."""
        return dict(zip(("corpus", "model"), space.split("/"), strict=True))

    @staticmethod
    def each(patterns: Iterable[str], **wildcards: str) -> list[str]:
        return [pattern.format(**wildcards) for pattern in patterns]
