"""Draw what vision adds in each domain of one set of ratings."""

from pathlib import Path

from lexprobe.tasks.grounding.columns import TABLES
from lexprobe.tasks.grounding.figure import draw_gains
from lexprobe.workflow.script import run


def main(tables: Path, ratings: str, png: Path) -> None:
    gains = TABLES["grounding"].read(tables)
    draw_gains(gains[gains["ratings"] == ratings], png.with_suffix(""))


if __name__ == "__main__":
    run(main)
