"""Draw what vision adds in each domain of one set of ratings."""

from pathlib import Path

from lexprobe.tasks.grounding.figure import draw_gains
from lexprobe.tasks.grounding.tables import read_table
from lexprobe.workflow.script import run


def main(table: Path, out: Path) -> None:
    gains = read_table(table)
    draw_gains(gains[gains["ratings"] == out.parent.name], out.with_suffix(""))


if __name__ == "__main__":
    run(main)
