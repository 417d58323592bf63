"""Parse each distinct sentence of some benchmarks, into its words and their heads."""

from pathlib import Path

from lexprobe.corpus.parser import save_parses
from lexprobe.tasks.benchmarks.items import Items, distinct
from lexprobe.workflow.script import run


def main(items: list[Path], parser: str, out: Path, threads: int) -> None:
    texts = distinct(*(Items.load(file).extra["words"] for file in items))
    save_parses(texts, parser, out, threads=threads)


if __name__ == "__main__":
    run(main)
