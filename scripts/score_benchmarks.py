"""Score one space on each item of every benchmark."""

from pathlib import Path

from lexprobe.spaces.space import Space
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.benchmarks.items import Items
from lexprobe.tasks.benchmarks.outcomes import save_outcomes
from lexprobe.tasks.benchmarks.score import log_items, score_items
from lexprobe.workflow.script import run


def main(
    space: Path, items: list[Path], settings: dict[str, BenchmarkSettings], out: Path, threads: int
) -> None:
    opened, outcomes = Space.load(space), {}
    for file, (name, one) in zip(items, settings.items(), strict=True):
        loaded = Items.load(file)
        log_items(name, loaded, opened, one)
        outcomes[name] = score_items(loaded, opened, one, threads=threads)
    save_outcomes(out, "/".join(space.parts[-2:]), outcomes)


if __name__ == "__main__":
    run(main)
