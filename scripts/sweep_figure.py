"""Draw how much of each score's variance the settings of one sweep explain."""

from pathlib import Path

from lexprobe.tasks.sweeps.figure import draw_variance
from lexprobe.workflow.script import run


def main(tables: Path, model: str, png: Path) -> None:
    draw_variance(tables, model, png)


if __name__ == "__main__":
    run(main)
