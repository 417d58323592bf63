"""The spaces of swept models, as their analysis sees them."""

from pathlib import Path

from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.learners import LearnerSettings
from lexprobe.study.settings import Settings


class Grid(Settings):
    """One swept model over a study's corpora and seeds."""

    factors: dict[str, list[str]]
    """The values of `corpus` and of each swept key."""
    cells: list[list[str]]
    """For each combination of those, the last changing fastest, its space under each seed."""


class SweptResults(Settings):
    """Where the results on the swept spaces are."""

    grids: dict[str, Grid]
    analysis: AnalysisSettings
    items: dict[str, Path]
    """By benchmark."""
    outcomes: Path
    """Those that benchmarks.csv was scored from."""
    predictions: dict[str, tuple[Path, LearnerSettings, dict[str, Path]]]
    """By `<ratings>/<learner>`: the alignment, the learner, and each space's predictions."""
