"""Train the model on one side of a random split of two corpora, or on both together."""

from pathlib import Path

from lexprobe.corpus.store import TokenStore
from lexprobe.study.change import Control
from lexprobe.study.models import ModelSettings
from lexprobe.tasks.change.splits import can_deal, train_control
from lexprobe.workflow.script import run


def main(
    stores: list[Path], settings: tuple[Control, ModelSettings], out: Path, threads: int
) -> None:
    opened, (control, model) = [*map(TokenStore.open, stores)], settings
    if can_deal(opened, control):
        train_control(opened, control, model, out, threads=threads)
    else:  # the workflow was planned before the texts were counted
        out.mkdir(parents=True, exist_ok=True)


if __name__ == "__main__":
    run(main)
