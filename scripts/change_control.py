"""Train the model on one side of a random split of two corpora, or on both together."""

from pathlib import Path

from lexprobe.corpus.store import TokenStore
from lexprobe.study.change import Control
from lexprobe.study.models import ModelSettings
from lexprobe.tasks.change.splits import train_control
from lexprobe.workflow.job import run


def main(
    stores: list[Path], settings: tuple[Control, ModelSettings], out: Path, threads: int
) -> None:
    train_control([*map(TokenStore.open, stores)], *settings, out, threads=threads)


if __name__ == "__main__":
    run(main)
