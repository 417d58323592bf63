"""Read the items of one benchmark, and list the words that they use."""

from pathlib import Path

from lexprobe.runtime.files import write_words
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.tasks.reading import read_items
from lexprobe.workflow.job import run


def main(settings: BenchmarkSettings, store: list[Path], out: Path, words_out: Path) -> None:
    items = read_items(settings, next(iter(store), None))
    items.save(out)
    write_words(words_out, items.words)


if __name__ == "__main__":
    run(main)
