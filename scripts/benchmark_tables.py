"""Compare the spaces on the items that they share, as tidy tables."""

from pathlib import Path

from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.tables import write_benchmark_tables
from lexprobe.workflow.script import run


def main(
    items: list[Path],
    outcomes: list[Path],
    spaces: list[Path],
    settings: tuple[dict[str, BenchmarkSettings], AnalysisSettings],
    out: Path,
    differences_out: Path,
    compared_out: Path,
) -> None:
    entries, analysis = settings
    benchmarks = {name: (file, entries[name]) for name, file in zip(entries, items, strict=True)}
    folders = {"/".join(folder.parts[-2:]): folder for folder in spaces}
    write_benchmark_tables(benchmarks, outcomes, folders, analysis, out.parent, compared_out)


if __name__ == "__main__":
    run(main)
