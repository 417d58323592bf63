"""Draw every space's score on every benchmark, and on their subsets."""

from pathlib import Path

from lexprobe.tasks.benchmarks.figures import draw_benchmarks
from lexprobe.workflow.script import run


def main(scores: Path, out: Path) -> None:
    draw_benchmarks(scores, out)


if __name__ == "__main__":
    run(main)
