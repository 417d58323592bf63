"""Write report.html and lookup.html from the finished files beside them."""

from pathlib import Path

from lexprobe.report.page import write_report
from lexprobe.workflow.script import run
from lexprobe.workflow.subjects import modules_named


def main(out: Path) -> None:
    write_report(out.parent, modules_named("chapter").values())


if __name__ == "__main__":
    run(main)
