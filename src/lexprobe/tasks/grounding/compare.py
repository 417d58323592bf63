"""One entry of a study's `grounding`: a text space with and without vision."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lexprobe.data.ratings import Ratings
from lexprobe.runtime.files import staged
from lexprobe.spaces.space import Space
from lexprobe.stats.intervals import GAPS
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.grounding import COMPARED_KINDS, FEWEST, GroundingSettings
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.resampling import Resampling
from lexprobe.tasks.benchmarks.sample import Sample
from lexprobe.tasks.benchmarks.score import score_items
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


def on_covered_items(
    items: Items,
    spaces: Mapping[str, Space],
    benchmark: BenchmarkSettings,
    settings: GroundingSettings,
    analysis: AnalysisSettings,
    *,
    threads: int,
) -> list[dict[str, Any]]:
    """A row for each metric and space, on the items that all cover. The first space is the text."""
    outcomes = {
        name: next(iter(score_items(items, space, benchmark, threads=threads).values()))
        for name, space in spaces.items()
    }
    rows = np.flatnonzero(np.all([own.covered for own in outcomes.values()], axis=0))
    scored = rows if len(rows) >= FEWEST else rows[:0]
    samples = (
        Sample(items, own, scored, analysis.bootstrap, analysis.seed) for own in outcomes.values()
    )
    interval = Resampling.of(items, scored, analysis.bootstrap, analysis.seed).interval
    gaps = ("difference", "difference_low", "difference_high")
    table = []
    for of_spaces in zip(*map(Sample.metrics, samples), strict=True):
        text = of_spaces[0]
        for name, metric in zip(spaces, of_spaces, strict=True):
            estimate = interval(metric.draws, metric.bounds, analysis.confidence)
            numbers = dict(zip(("score", "low", "high"), estimate, strict=True))
            if metric is not text:
                gap = interval(metric.draws - text.draws, GAPS, analysis.confidence)
                numbers |= zip(gaps, gap, strict=True)
            table.append(
                {
                    "space": name,
                    "metric": metric.name,
                    **numbers,
                    "chance": float(metric.chance),
                    "n_used": len(rows),
                    "n_total": len(items),
                    "exploratory": len(rows) < settings.exploratory_below,
                }
            )
    return table
