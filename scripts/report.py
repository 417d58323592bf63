"""Write report.html and lookup.html from the finished files beside them."""

from pathlib import Path

from lexprobe.report.page import write_report
from lexprobe.tasks.ratings.report.lookup import write_lookup
from lexprobe.workflow.script import run


def main(out: Path, lookup: Path) -> None:
    write_lookup(out.parent, lookup)
    write_report(out.parent, out)


if __name__ == "__main__":
    run(main)
