"""Make the space of one entry of a study's `vectors`."""

from pathlib import Path

from lexprobe.data.ratings import Ratings
from lexprobe.spaces.pretrained.build import build_pretrained
from lexprobe.study.vectors import VectorsSettings
from lexprobe.workflow.script import run


def main(
    ratings: list[Path],
    word_lists: list[Path],
    parts: list[Path],
    store: Path | None,
    settings: VectorsSettings,
    out: Path,
    threads: int,
) -> None:
    rated = [*map(Ratings.load, ratings)]
    build_pretrained(
        settings, rated, out, parts=parts, word_lists=word_lists, store=store, threads=threads
    )


if __name__ == "__main__":
    run(main)
