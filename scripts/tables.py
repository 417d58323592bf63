"""Collect the findings for all ratings and spaces as tidy tables, and each space's alignment."""

from pathlib import Path

from lexprobe.study.analysis import AnalysisSettings, Design
from lexprobe.tasks.ratings.align import Alignment
from lexprobe.tasks.ratings.tables import write_tables
from lexprobe.workflow.script import run


def main(
    shared: list[Path],
    alignments: list[Path],
    analyses: list[Path],
    settings: tuple[Design, AnalysisSettings],
    out: Path,
) -> None:
    by_ratings = {file.stem: file for file in alignments}
    by_space = {(file.parts[-3], file.parts[-2], file.stem): file for file in analyses}
    spaces = dict.fromkeys(f"{corpus}/{model}" for _, corpus, model in by_space)
    for source, file in zip(shared, alignments, strict=True):
        Alignment.load(source).of_spaces(spaces).save(file)
    write_tables(by_ratings, by_space, *settings, out)


if __name__ == "__main__":
    run(main)
