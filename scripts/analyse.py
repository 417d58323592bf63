"""Score each learner's predictions from one space, and run the space's controls."""

from pathlib import Path

from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.learners import LearnerSettings
from lexprobe.tasks.ratings.analyse import analyse_space
from lexprobe.workflow.script import run


def main(
    alignment: Path,
    space: Path,
    predictions: list[Path],
    name: str,
    settings: tuple[dict[str, LearnerSettings], AnalysisSettings],
    out: Path,
    threads: int,
) -> None:
    learners, analysis = settings
    files = dict(zip(learners, predictions, strict=True))
    analyse_space(alignment, name, space, files, learners, analysis, out, threads=threads)


if __name__ == "__main__":
    run(main)
