"""Ratings for any word of a space, with intervals from the errors on held-out words."""

from collections.abc import Sequence

import numpy as np

from lexprobe.data.ratings import Ratings
from lexprobe.probe.align import shared_words
from lexprobe.probe.learner import make_learner
from lexprobe.runtime.arrays import Floats
from lexprobe.spaces.space import Space
from lexprobe.study.settings import Method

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
