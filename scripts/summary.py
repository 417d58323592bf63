"""Write the paper's Table 3 for one set of ratings."""

from pathlib import Path

from lexprobe.tasks.ratings.report.summary import write_summary
from lexprobe.workflow.script import run


def main(tables: Path, ratings: str, out: Path) -> None:
    write_summary(tables, ratings, out)


if __name__ == "__main__":
    run(main)
