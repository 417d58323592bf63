"""Rate the words of a list, or all words of a space."""

from pathlib import Path

from lexprobe.data.ratings import Ratings
from lexprobe.data.text import read_word_list
from lexprobe.runtime.progress import log
from lexprobe.spaces.space import Space
from lexprobe.study.predict import PredictSettings
from lexprobe.tasks.ratings.unrated import predict_unrated
from lexprobe.workflow.script import run


def main(
    space: Path, ratings: Path, settings: tuple[PredictSettings, float], out: Path, threads: int
) -> None:
    entry, confidence = settings
    words = read_word_list(entry.words.expanduser()) if entry.words else None
    missing = predict_unrated(
        Space.load(space),
        Ratings.load(ratings),
        entry.learner,
        out,
        words=words,
        confidence=confidence,
        threads=threads,
    )
    if missing:
        log.warning("Words without a vector (%d): %s", len(missing), ", ".join(missing))


if __name__ == "__main__":
    run(main)
