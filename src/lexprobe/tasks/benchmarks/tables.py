"""A study's tables of benchmarks, from the files of its items and outcomes."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from lexprobe.runtime.progress import log
from lexprobe.spaces.space import Space
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.columns import TABLES
from lexprobe.tasks.benchmarks.comparison import Comparison, Row
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.outcomes import ByMethod, load_outcomes, save_outcomes
from lexprobe.tasks.benchmarks.score import score_items


def write_benchmark_tables(
    benchmarks: Mapping[str, BenchmarkSettings],
    items: Mapping[str, Path],
    outcome_files: Sequence[Path],
    spaces: Mapping[str, Path],
    analysis: AnalysisSettings,
    folder: Path,
    compared_out: Path,
) -> None:
    """A later file's outcomes replace an earlier one's for the same space, benchmark and method.

    `compared_out` gets the outcomes behind each benchmark's main scores, by space, not by method.
    """

    def score_again(settings: BenchmarkSettings, space: str, items: Items) -> ByMethod:
        return score_items(items, Space.load(spaces[space]), settings, threads=1)

    scores: list[Row] = []
    differences: list[Row] = []
    compared: dict[str, ByMethod] = {}
    for name, settings in benchmarks.items():
        outcomes: dict[str, ByMethod] = {}
        for space, by_method in (load_outcomes(file, name) for file in outcome_files):
            outcomes.setdefault(space, {}).update(by_method)
        if not any(outcomes.values()):
            continue
        loaded, again = Items.load(items[name]), partial(score_again, settings)
        comparison = Comparison(name, loaded, outcomes, again, settings.min_shared, analysis)
        apart = ["/".join(cell[:2]) for cell, is_in in comparison.compared.items() if not is_in]
        if apart:
            listed = ", ".join(dict.fromkeys(apart))
            log.info("%s: scored apart, for sharing too few items: %s.", name, listed)
        scores += comparison.scores()
        differences += comparison.differences()
        main_method = next(iter(comparison.scored)).method
        compared[name] = {
            f"{cell.corpus}/{cell.model}": one
            for cell, one in comparison.scored.items()
            if cell.method == main_method
        }
    save_outcomes(compared_out, "", compared)
    TABLES["benchmarks"].write(folder, scores)
    TABLES["benchmark_differences"].write(folder, differences)
