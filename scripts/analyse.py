"""Score each learner's predictions from one space, and run the space's controls."""

from pathlib import Path

from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.learners import LearnerSettings
from lexprobe.tasks.ratings.analyse import analyse_space
from lexprobe.workflow.script import run


def main(
    alignment: Path,
    space: Path,
    predictions: dict[str, Path],
    name: str,
    learners: dict[str, LearnerSettings],
    analysis: AnalysisSettings,
    out: Path,
    threads: int,
) -> None:
    analyse_space(alignment, name, space, predictions, learners, analysis, out, threads=threads)


if __name__ == "__main__":
    run(main)
