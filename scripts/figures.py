"""Draw the paper's four figures for one set of ratings."""

from pathlib import Path

from lexprobe.tasks.ratings.report.figures import draw_figures
from lexprobe.workflow.script import run


def main(tables: Path, ratings: str, out: Path) -> None:
    draw_figures(tables, ratings, out)


if __name__ == "__main__":
    run(main)
