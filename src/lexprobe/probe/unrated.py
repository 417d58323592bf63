"""Ratings for words that nobody rated, with intervals from the errors on held-out words."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from lexprobe.data.output import as_text_cell
from lexprobe.data.ratings import Ratings
from lexprobe.probe.align import shared_words
from lexprobe.probe.learner import make_learner
from lexprobe.runtime.arrays import Floats
from lexprobe.runtime.errors import UserError
from lexprobe.runtime.files import staged
from lexprobe.runtime.progress import Progress
from lexprobe.runtime.threads import serial_libraries, stream_parts
from lexprobe.spaces.lookup import find_entry
from lexprobe.spaces.space import Space
from lexprobe.study.settings import Method

CELLS_AT_ONCE = 2**18
MAX_WORDS_AT_ONCE = 4096
MAX_BANDS = 10
ERRORS_IN_EACH_TAIL = 2.5


class ErrorBands:
    """Prediction intervals for one attribute, from the quantiles of its held-out errors.

    Errors are far from alike: most words have surely no taste, and foods have some. So words are
    cut into bands by their prediction, and the bands' quantiles are joined by straight lines.
    """

    def __init__(self, held_out: Floats, ratings: Floats, confidence: float) -> None:
        known = ~np.isnan(ratings - held_out)
        order = np.argsort(held_out[known], kind="stable")
        levels, errors = held_out[known][order], (ratings - held_out)[known][order]
        tail = (1 - confidence) / 2
        if (len(errors) + 1) * tail < 1 - 1e-9:  # even the extremes would cover too little
            self._bands = np.array([[0.0], [np.nan], [np.nan]])
            return
        n_bands = int(np.clip(len(errors) * tail / ERRORS_IN_EACH_TAIL, 1, MAX_BANDS))
        # Weibull's k/(n + 1) is the chance that a new error falls below the kth smallest.
        self._bands = np.transpose(
            [
                (
                    np.median(levels[band]),
                    *np.quantile(errors[band], [tail, 1 - tail], method="weibull"),
                )
                for band in np.array_split(np.arange(len(errors)), n_bands)
            ]
        )

    def around(self, predictions: Floats) -> tuple[Floats, Floats]:
        """Low and high ends, which enclose the prediction. NaN if there are too few ratings."""
        centres, below, above = self._bands
        low = predictions + np.interp(predictions, centres, np.minimum(below, 0))
        return low, predictions + np.interp(predictions, centres, np.maximum(above, 0))


class Rater:
    """Rates any row of a space. Rows of rated words get their held-out predictions."""

    def __init__(
        self, space: Space, ratings: Ratings, learner: Method, *, confidence: float, threads: int
    ) -> None:
        name = "the space"
        alignment = shared_words(ratings, {name: space})
        self._inputs = alignment.inputs(name, space)
        problem = alignment.problem_on(self._inputs)
        model = make_learner(problem, learner)
        self._held_out = model.cross_validate(threads=threads)
        self._predict = model.fit(threads=threads)
        self.rated = {row: place for place, row in enumerate(alignment.space_rows(name, space))}
        columns = zip(self._held_out.T, problem.targets.T, strict=True)
        self.bands = [ErrorBands(held_out, rated, confidence) for held_out, rated in columns]

    def rate(self, rows: Sequence[int]) -> Floats:
        predictions = self._predict(self._inputs.of(rows))
        for place, row in enumerate(rows):
            if row in self.rated:
                predictions[place] = self._held_out[self.rated[row]]
        return predictions


def predict_unrated(
    space: Space,
    ratings: Ratings,
    learner: Method,
    out: Path | None,
    *,
    words: Sequence[str] | None = None,
    confidence: float = 0.95,
    threads: int,
) -> list[str]:
    """Write a CSV for `words`, or the whole vocabulary, to `out` or standard output.

    Its columns are word, entry, rated, the attributes, then each one's `_low` and `_high`.
    Returns the words that were left out for lack of a vector.
    """
    found, missing = _look_up(space, words)
    if not found:
        raise UserError(
            f"None of the words to rate has a vector ({', '.join(missing[:5])}). "
            "Check their spelling, or use a space with a larger vocabulary."
        )
    rater = Rater(space, ratings, learner, confidence=confidence, threads=threads)
    ends = [f"{name}_{end}" for name in ratings.attributes for end in ("low", "high")]
    header = [
        str(as_text_cell(name)) for name in ["word", "entry", "rated", *ratings.attributes, *ends]
    ]
    decimals = [_decimals(column) for column in ratings.values.T]
    at_once = int(np.clip(CELLS_AT_ONCE // len(ratings.attributes), 1, MAX_WORDS_AT_ONCE))
    progress = Progress("Rating words", len(found))

    def lines(first: int) -> bytes:
        typed, rows = zip(*found[first : first + at_once], strict=True)
        values, intervals = [], []
        for column, bands, places in zip(rater.rate(rows).T, rater.bands, decimals, strict=True):
            values.append(_rounded(column, places))
            intervals += [_rounded(end, places) for end in bands.around(column)]
        labels = [
            [as_text_cell(word) for word in typed],
            [as_text_cell(space.words[row]) for row in rows],
            [row in rater.rated for row in rows],
        ]
        # Arrow, because pandas formats numbers ten times slower, and holds the GIL meanwhile.
        text = pa.BufferOutputStream()
        table = pa.table([*map(pa.array, labels), *values, *intervals], names=header)
        csv.write_csv(table, text, csv.WriteOptions(include_header=first == 0))
        progress.advance(len(rows))
        return bytes(text.getvalue())

    with serial_libraries():
        _write(stream_parts(lines, range(0, len(found), at_once), threads), out)
    return missing


def _look_up(space: Space, words: Sequence[str] | None) -> tuple[list[tuple[str, int]], list[str]]:
    """Each word that has a vector, with its row, and the other words."""
    if words is None:
        words = space.words
        rows = [row if has else None for row, has in enumerate(space.has_vector)]
    else:
        entries = (find_entry(word, space) for word in words)
        rows = [None if entry is None else space.rows[entry] for entry in entries]
    found = [(word, row) for word, row in zip(words, rows, strict=True) if row is not None]
    return found, [word for word, row in zip(words, rows, strict=True) if row is None]


def _decimals(ratings: Floats) -> int:
    """Enough places to tell apart a ten-thousandth of the range of the ratings."""
    known = ratings[~np.isnan(ratings)]
    extent = (np.ptp(known) or abs(known[0])) if len(known) else 0
    return max(0, 4 - int(np.floor(np.log10(extent or 1))))


def _rounded(values: Floats, places: int) -> pa.Array:
    return pa.array(values.round(places) + 0.0, from_pandas=True)  # + 0.0 turns -0 into 0


def _write(pieces: Iterable[bytes], out: Path | None) -> None:
    if out is None:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
        return
    with staged(out) as draft, draft.open("wb") as file:
        file.writelines(pieces)
