"""One space on some benchmarks, without a study."""

from lexprobe.spaces.space import Space
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmark_tables import Row, compare
from lexprobe.tasks.items import Items
from lexprobe.tasks.outcomes import ByMethod
from lexprobe.tasks.scoring import score_items


def evaluate(
    space: Space,
    items: Items,
    settings: BenchmarkSettings,
    analysis: AnalysisSettings | None = None,
    *,
    space_name: str = "/",
    name: str = "",
    threads: int = 1,
) -> list[Row]:
    """The rows of benchmarks.csv, with NaN where a number is undefined."""

    def score(_: str, some: Items) -> ByMethod:
        return score_items(some, space, settings, threads=threads)

    name, outcomes = name or items.dataset or "", {space_name: score(space_name, items)}
    analysis = analysis or AnalysisSettings()
    return list(compare(name, items, outcomes, score, settings.min_shared, analysis).scores())
