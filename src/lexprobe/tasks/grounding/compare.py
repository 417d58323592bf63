"""One entry of a study's `grounding`: a text space with and without vision."""

from collections.abc import Mapping
from pathlib import Path

from lexprobe.data.ratings import Ratings
from lexprobe.runtime.files import staged
from lexprobe.spaces.space import Space
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.grounding import COMPARED_KINDS, GroundingSettings
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.grounding.benchmarks import on_covered_items
from lexprobe.tasks.grounding.columns import TABLES
from lexprobe.tasks.grounding.ratings import vision_gains


def compare_entry(
    spaces: Mapping[str, Path],
    ratings: Mapping[str, Path],
    items: Mapping[str, Path],
    name: str,
    settings: GroundingSettings,
    analysis: AnalysisSettings,
    benchmarks: Mapping[str, BenchmarkSettings],
    out: Path,
    threads: int,
) -> None:
    """Save the entry's rows of two tables. The first of `spaces` is text, and the second vision."""
    opened = {space: Space.load(folder) for space, folder in spaces.items()}
    text, visual, *_ = opened.values()
    gains = [
        {"grounding": name, "ratings": rated, **row}
        for rated, file in ratings.items()
        for row in vision_gains(
            text, visual, Ratings.load(file), settings, analysis, threads=threads
        )
    ]
    scores = [
        {"grounding": name, "benchmark": benchmark, **row}
        for benchmark, own in benchmarks.items()
        if (loaded := Items.load(items[benchmark])).kind in COMPARED_KINDS
        for row in on_covered_items(loaded, opened, own, settings, analysis, threads=threads)
    ]
    with staged(out) as draft:
        for table, rows in {"grounding": gains, "grounding_benchmarks": scores}.items():
            TABLES[table].write(draft, rows)
