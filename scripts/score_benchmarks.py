"""Score one space on each item of every benchmark."""

from pathlib import Path

from lexprobe.spaces.space import Space
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.scoring.items import Items
from lexprobe.tasks.scoring.outcomes import save_outcomes
from lexprobe.tasks.scoring.score import score_items
from lexprobe.workflow.job import run


def main(
    space: Path, items: list[Path], settings: dict[str, BenchmarkSettings], out: Path, threads: int
) -> None:
    opened = Space.load(space)
    outcomes = {
        name: score_items(Items.load(file), opened, one, threads=threads)
        for file, (name, one) in zip(items, settings.items(), strict=True)
    }
    save_outcomes(out, "/".join(space.parts[-2:]), outcomes)


if __name__ == "__main__":
    run(main)
