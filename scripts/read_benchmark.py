"""Read the items of one benchmark, and list the words that they use."""

from pathlib import Path

from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.reading import read_items
from lexprobe.workflow.script import run


def main(settings: BenchmarkSettings, store: Path | None, out: Path, words: Path) -> None:
    items = read_items(settings, store)
    items.save(out)
    items.word_table(settings.case).save(words)


if __name__ == "__main__":
    run(main)
