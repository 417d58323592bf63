"""Align the spaces of two corpora, and find the words that moved, broadened or narrowed."""

from pathlib import Path

from lexprobe.corpus.store import TokenStore
from lexprobe.spaces.space import Space
from lexprobe.study.change import ChangeSettings
from lexprobe.tasks.change.measure import measure_change
from lexprobe.workflow.script import run


def main(
    stores: list[Path],
    spaces: list[Path],
    controls: list[Path],
    settings: ChangeSettings,
    tables: Path,
    aligned: Path,
    threads: int,
) -> None:
    opened = [*map(TokenStore.open, stores)]
    real, chance = [*map(Space.load, spaces)], map(Space.load, controls)
    measure_change(opened, real, chance, settings, threads=threads).save(tables, aligned)


if __name__ == "__main__":
    run(main)
