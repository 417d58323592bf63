"""Any learner as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    validate_data,
)

from lexprobe.learners.learner import Learner, Problem, make_learner
from lexprobe.runtime.arrays import Floats
from lexprobe.runtime.threads import serial_libraries
from lexprobe.stats.groups import MIN_GROUPS
from lexprobe.study.learners import RidgeSettings
from lexprobe.study.settings import Method


class LearnerRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Maps word vectors `X` onto ratings `y`, in which NaN is a missing rating.

    `learner` is a learner's settings, such as `MlpSettings(hidden=50)`; None is ridge. Rows with
    the same label in `groups` are held out together.
    """

    def __init__(self, learner: Method | None = None, threads: int = 1) -> None:
        self.learner = learner
        self.threads = threads

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        vectors = validate_data(self, X, dtype=np.float64, ensure_min_samples=MIN_GROUPS)
        self.predictor_ = self._bind(vectors, y, groups).fit(threads=self.threads)
        self.rating_shape_ = np.asarray(y).shape[1:]
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        vectors = validate_data(self, X, dtype=np.float64, reset=False)
        with serial_libraries():
            return self.predictor_(vectors).reshape(len(vectors), *self.rating_shape_)

    def held_out_predict(
        self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None
    ) -> Floats:
        """Like `cross_val_predict` with `LeaveOneGroupOut`, by the learner's own fast route."""
        vectors = check_array(X, dtype=np.float64, ensure_min_samples=MIN_GROUPS)
        predictions = self._bind(vectors, y, groups).cross_validate(threads=self.threads)
        return predictions.reshape(np.asarray(y).shape)

    def _bind(self, vectors: Floats, y: ArrayLike | None, groups: ArrayLike | None) -> Learner:
        if y is None:
            raise ValueError("A learner requires y to be passed, but the target y is None.")
        ratings = check_array(y, dtype=np.float64, ensure_2d=False, ensure_all_finite="allow-nan")
        labels = np.arange(len(vectors)) if groups is None else np.asarray(groups)
        check_consistent_length(vectors, ratings, labels)
        numbers = np.unique(labels, return_inverse=True)[1]
        problem = Problem(vectors, ratings.reshape(len(vectors), -1), numbers)
        return make_learner(problem, self.learner or RidgeSettings())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
