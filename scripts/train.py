"""Train one model on one token store. Checkpoints lie beside `out`, so a retry finds them."""

from pathlib import Path

from lexprobe.corpus.store import TokenStore
from lexprobe.spaces.train import train_space
from lexprobe.study.models import ModelSettings
from lexprobe.workflow.script import run


def main(store: Path, counts: list[Path], settings: ModelSettings, out: Path, threads: int) -> None:
    train_space(TokenStore.open(store), settings, out, counts=counts, threads=threads)


if __name__ == "__main__":
    run(main)
