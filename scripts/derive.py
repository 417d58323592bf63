"""Make a model's space from the costly part that it shares with other models."""

from pathlib import Path

from lexprobe.spaces.space import Space
from lexprobe.spaces.train import derive_space
from lexprobe.study.models import ModelSettings
from lexprobe.workflow.script import run


def main(base: Path, settings: ModelSettings, out: Path) -> None:
    derive_space(Space.load(base), settings, out)


if __name__ == "__main__":
    run(main)
