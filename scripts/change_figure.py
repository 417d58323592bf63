"""Draw the figure of one comparison of two corpora."""

from pathlib import Path

from lexprobe.tasks.change.figure import draw_change
from lexprobe.tasks.change.tables import ChangeTables
from lexprobe.workflow.script import run


def main(tables: Path, png: Path) -> None:
    draw_change(ChangeTables.load(tables), png.with_suffix(""))


if __name__ == "__main__":
    run(main)
