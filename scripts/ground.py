"""Compare a text space with and without vision, on the words that have images."""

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
from lexprobe.workflow.script import run


def main(
    spaces: list[Path],
    ratings: list[Path],
    items: list[Path],
    settings: tuple[GroundingSettings, AnalysisSettings, list[str], dict[str, BenchmarkSettings]],
    out: Path,
    threads: int,
) -> None:
    grounding, analysis, names, benchmarks = settings
    named = dict(zip(names, map(Space.load, spaces), strict=True))
    text, visual, *_ = named.values()
    gains = [
        {"grounding": out.name, "ratings": file.stem, **row}
        for file in ratings
        for row in vision_gains(
            text, visual, Ratings.load(file), grounding, analysis, threads=threads
        )
    ]
    scores = [
        {"grounding": out.name, "benchmark": name, **row}
        for (name, benchmark), own in zip(benchmarks.items(), map(Items.load, items), strict=True)
        if own.kind in COMPARED_KINDS
        for row in on_covered_items(own, named, benchmark, grounding, analysis, threads=threads)
    ]
    with staged(out) as draft:
        for table, rows in {"grounding": gains, "grounding_benchmarks": scores}.items():
            TABLES[table].write(draft, rows)


if __name__ == "__main__":
    run(main)
