"""What `probe` and `predict` both start from."""

from collections.abc import Collection, Sequence
from pathlib import Path

from lexprobe.commands.settings import all_but, kind_named, kinds_of, settle
from lexprobe.commands.sources import source_of
from lexprobe.data import catalogue
from lexprobe.data.fetch import fetch_if_absent
from lexprobe.data.load_ratings import load_ratings
from lexprobe.data.ratings import Ratings
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.learners import LearnerSettings
from lexprobe.study.ratings import RatingsSettings
from lexprobe.study.settings import Method
from lexprobe.study.spelling import SpellingSettings


def mapping_settings(
    kind: str, source: str, changes: Sequence[str], analysis_keys: Collection[str]
) -> tuple[Method, RatingsSettings, SpellingSettings, AnalysisSettings]:
    """`analysis_keys` are the settings of the analysis that the command uses."""
    learner, ratings, spelling, analysis = settle(
        {
            "learner": (kind_named(kind, kinds_of(LearnerSettings), "--learner"), {}),
            "ratings": (RatingsSettings, source_of(source, "ratings")),
            "vectors": (SpellingSettings, {}),
            "analysis": (AnalysisSettings, {}),
        },
        changes,
        [*all_but("analysis", AnalysisSettings, analysis_keys), "ratings.optional"],
    )
    return learner, ratings, spelling, analysis


def ratings_files(settings: RatingsSettings) -> list[Path]:
    """The files that the ratings are read from, as far as this machine has them."""
    if settings.path:
        return [settings.path]
    return catalogue.find(str(settings.dataset)) or []


def get_ratings(settings: RatingsSettings) -> Ratings:
    """Read the ratings, after downloading a catalogued set that this machine lacks."""
    if settings.dataset:
        fetch_if_absent(settings.dataset)
    return load_ratings(settings)
