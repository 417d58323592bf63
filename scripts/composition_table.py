"""Table what each model of composition was fitted to, and what was skipped."""

from pathlib import Path

from lexprobe.tasks.phrases.tables import write_fits
from lexprobe.workflow.script import run


def main(fits: list[Path], settings: list[dict[str, str]], out: Path) -> None:
    write_fits(out.parent, fits, skipped=settings)


if __name__ == "__main__":
    run(main)
