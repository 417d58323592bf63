"""Read one table of ratings."""

from pathlib import Path

from lexprobe.data.load_ratings import load_ratings
from lexprobe.study.ratings import RatingsSettings
from lexprobe.workflow.script import run


def main(settings: RatingsSettings, out: Path) -> None:
    load_ratings(settings).save(out)


if __name__ == "__main__":
    run(main)
