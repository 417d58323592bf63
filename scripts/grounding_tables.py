"""Write the tables on grounding."""

from pathlib import Path

from lexprobe.spaces.space import Space
from lexprobe.tasks.grounding.tables import write_tables
from lexprobe.workflow.script import run


def main(comparisons: list[Path], spaces: dict[str, Path], apart: list[str], out: Path) -> None:
    write_tables(out, comparisons, {name: Space.load(one) for name, one in spaces.items()}, apart)


if __name__ == "__main__":
    run(main)
