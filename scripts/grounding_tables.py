"""Write the tables on grounding."""

from pathlib import Path

from lexprobe.spaces.space import Space
from lexprobe.tasks.grounding.tables import write_tables
from lexprobe.workflow.script import run


def main(
    comparisons: list[Path],
    spaces: list[Path],
    settings: tuple[list[str], list[str]],
    out: list[Path],
) -> None:
    names, apart = settings
    grounded = dict(zip(names, map(Space.load, spaces), strict=True))
    write_tables(out[0].parent, comparisons, grounded, apart)


if __name__ == "__main__":
    run(main)
