"""How well vectors predict human ratings, and their predictions for unrated words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lexprobe.api.calls import StrPath, as_path, as_words, log_missing, public, thread_count
from lexprobe.api.places import check_file
from lexprobe.api.results import MOST_ROWS_DRAWN, Result, dot_figure
from lexprobe.api.settings import Section, changes_in, kind_named, kinds_of, settle
from lexprobe.api.tables import TableLike, table_source
from lexprobe.api.vectors import VectorsLike, open_vectors, path_of, vectors_section
from lexprobe.corpus.words.word_table import WordTable
from lexprobe.data import catalogue
from lexprobe.data.fetch import fetch_if_absent
from lexprobe.data.load_ratings import load_ratings
from lexprobe.data.output import read_csv
from lexprobe.data.ratings import Ratings
from lexprobe.data.text import read_word_list
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.scratch import scratch_folder
from lexprobe.spaces.words.lookup import listed_words, rated_words
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.learners import LearnerSettings
from lexprobe.study.ratings import RatingsSettings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from lexprobe.tasks.ratings.single import Probe

_PROBE_KEYS = ("bootstrap", "confidence", "widen_intervals", "permutations", "seed")
_SCORES_HEADER, _PREDICTED_HEADER = b"attribute,domain,n_words,", b'"word","entry","rated",'


@dataclass(frozen=True, eq=False, repr=False)
class ProbeResult(Result):
    """How well a learner predicts each word's ratings from the other words."""

    _probe: Probe
    learner: str
    confidence: float

    @property
    def rho(self) -> float:
        """Spearman's ρ between predictions and ratings, averaged over the attributes."""
        rho = self.summary()["rho"]
        return np.nan if rho is None else float(rho)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each attribute, with its `rho` between `low` and `high`."""
        return self._probe.attributes.set_index("attribute")

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """Held-out predictions: words by attributes, in the order of the ratings.

        Their plain correlation with the ratings leans negative, so take ρ from `scores`.
        """
        aligned = self._probe.alignment
        words, attributes = pd.Index(aligned.ratings.words, name="word"), aligned.ratings.attributes
        frame = pd.DataFrame(self._probe.predictions, words, attributes, copy=True)
        return frame.iloc[np.argsort(aligned.rows)]

    @property
    def missing(self) -> list[str]:
        """The rated words that have no vector."""
        return list(self.summary()["missing"])

    def summary(self) -> dict[str, Any]:
        """The overall scores, their intervals and the coverage, as `probe --json` prints them."""
        return self._probe.summary()

    @public
    def save(self, folder: StrPath) -> None:
        """Write attributes.csv, predictions.csv and entries.csv."""
        _check_probe_folder(path := as_path("folder", folder), [])
        self._probe.save(path)

    def plot(self) -> Figure:
        """Each attribute's ρ with its interval, best first if they are too many to draw."""
        table = self.scores[["rho", "low", "high"]]
        if len(table) > MOST_ROWS_DRAWN:
            table = table.sort_values("rho", ascending=False, kind="stable")
        return dot_figure({self.learner: table}, list(table.index), "Spearman’s ρ")

    def _headline(self) -> str:
        return (
            "mean rho {mean:.3f} by {learner}, over {n_attributes} attributes and {n_words:,} of "
            "{n_rated:,} rated words"
        ).format(mean=self.rho, learner=self.learner, **self.summary())

    def _main_table(self) -> pd.DataFrame:
        return self.scores


@public
def probe(
    vectors: VectorsLike,
    ratings: TableLike,
    learner: str = "ridge",
    *,
    out: StrPath | None = None,
    threads: int | None = None,
    unpickle: bool = False,
    **settings: Any,
) -> ProbeResult:
    """Score how well vectors predict the ratings of held-out words.

    `ratings` is a catalogue name, a path, or a DataFrame or Series indexed by word. `learner` is
    "ridge", "kernel", "linear" or "mlp". Settings are those of the learner, the ratings and the
    analysis, such as `attributes=["valence"]`. With `out`, the result is also saved there.
    """
    from lexprobe.tasks.ratings.single import probe_space

    threads, folder = thread_count(threads), None if out is None else as_path("out", out)
    with table_source(ratings, "ratings") as source:
        method, table, spelling, analysis = mapping_settings(
            learner, source, vectors_section(vectors, unpickle), settings, _PROBE_KEYS
        )
        if folder:
            _check_probe_folder(folder, [path_of(vectors), *_files_of(table)])
        rated = _read(table)
    space = open_vectors(vectors, spelling, [rated_words(rated)], unpickle, threads)
    found = probe_space(space, rated, method, analysis, name=space.source, threads=threads)
    if folder:
        found.save(folder)
    result = ProbeResult(found, learner, analysis.confidence)
    log_missing(result.missing, "rated words")
    return result


def _check_probe_folder(folder: Path, inputs: Sequence[Path | None]) -> None:
    scores = folder / "attributes.csv"
    for file in (folder / "predictions.csv", scores):
        check_file(file, inputs, _SCORES_HEADER, shown_by=scores)
    check_file(folder / "entries.csv", inputs, b"word,entry\n")


@public
def predict(
    vectors: VectorsLike,
    ratings: TableLike,
    words: Iterable[str] | None = None,
    learner: str = "ridge",
    *,
    word_list: StrPath | None = None,
    out: StrPath | None = None,
    threads: int | None = None,
    unpickle: bool = False,
    **settings: Any,
) -> pd.DataFrame:
    """Predict ratings for `words` and those in the file `word_list`, or for the whole vocabulary.

    There is a row for each word: its `entry` in the space, whether it was `rated`, the attributes,
    and each one's `_low` and `_high`. The numbers of a word without a vector are NaN. Settings are
    those of the learner and the ratings, and `confidence`. `out` is a CSV file to write as well.
    """
    typed = [] if words is None else as_words("words", words)
    if words is not None and not typed:
        raise UserError("`words` is empty. Give some, or leave it out to rate every word.")
    listed = None if word_list is None else as_path("word_list", word_list)
    with scratch_folder() as work:
        file = work / "predicted.csv" if out is None else as_path("out", out)
        asked = write_predicted(
            vectors, ratings, typed, listed, learner, file, threads, unpickle, settings
        )
        frame = read_csv(file, ["word", "entry"]).set_index("word")
    if not asked:
        return frame
    frame = frame[~frame.index.duplicated()].reindex(asked)
    return frame.assign(entry=frame["entry"].fillna(""), rated=frame["rated"].eq(True))


def write_predicted(
    vectors: VectorsLike,
    ratings: TableLike,
    typed: Sequence[str],
    word_list: Path | None,
    learner: str,
    out: Path | None,
    threads: int | None,
    unpickle: bool,
    settings: Mapping[str, Any],
) -> list[str]:
    """Stream the CSV to `out`, or else to standard output. Returns the words asked for."""
    from lexprobe.tasks.ratings.unrated import predict_unrated

    threads = thread_count(threads)
    with table_source(ratings, "ratings") as source:
        method, table, spelling, analysis = mapping_settings(
            learner, source, vectors_section(vectors, unpickle), settings, ["confidence"]
        )
        if out:
            check_file(out, [path_of(vectors), *_files_of(table), word_list], _PREDICTED_HEADER)
        listed = read_word_list(word_list) if word_list else []
        rated = _read(table)
    tables = [rated_words(rated), WordTable(typed), listed_words(listed, [rated])]
    missing = predict_unrated(
        open_vectors(vectors, spelling, tables if typed or listed else None, unpickle, threads),
        rated,
        method,
        out,
        words=listed or None,
        typed=typed,
        confidence=analysis.confidence,
        threads=threads,
    )
    log_missing(missing, "words asked for")
    return [*typed, *listed]


def mapping_settings(
    learner: str,
    source: Mapping[str, Any],
    vectors: Section,
    settings: Mapping[str, Any],
    analysis_keys: Sequence[str],
) -> list[Any]:
    """Those of the learner, the ratings, the vectors and the analysis."""
    return settle(
        changes_in(settings),
        learner=kind_named(learner, kinds_of(LearnerSettings), "--learner"),
        ratings=Section(RatingsSettings, source, ["optional"]),
        vectors=vectors,
        analysis=Section(AnalysisSettings).only(*analysis_keys),
    )


def _files_of(settings: RatingsSettings) -> list[Path]:
    """The files that the ratings are read from, as far as this machine has them."""
    if settings.path:
        return [as_path("ratings", settings.path)]
    return catalogue.find(str(settings.dataset)) or []


def _read(settings: RatingsSettings) -> Ratings:
    """Read the ratings, after downloading a catalogued set that this machine lacks."""
    if settings.dataset:
        fetch_if_absent(settings.dataset)
    return load_ratings(settings)
