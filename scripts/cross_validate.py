"""Predict each word's ratings from one space, with the word held out."""

from pathlib import Path

from lexprobe.learners.learner import cross_validate
from lexprobe.spaces.space import Space
from lexprobe.study.learners import LearnerSettings
from lexprobe.tasks.ratings.align import Alignment
from lexprobe.tasks.ratings.predictions import write_predictions
from lexprobe.workflow.script import run


def main(
    alignment: Path, space: Path, name: str, learner: LearnerSettings, out: Path, threads: int
) -> None:
    aligned = Alignment.load(alignment).of_spaces([name])
    values = cross_validate(aligned.problem(name, Space.load(space)), learner, threads=threads)
    write_predictions(out, aligned, values)


if __name__ == "__main__":
    run(main)
