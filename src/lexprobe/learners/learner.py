"""What every learner offers."""

from collections.abc import Callable
from typing import Protocol

from lexprobe.learners.problem import Problem
from lexprobe.runtime.arrays import Floats
from lexprobe.study.settings import Method

Predictor = Callable[[Floats], Floats]
"""From vectors (words, dimensions) to ratings (words, attributes). No closure, as joblib must
be able to send a fitted estimator to its workers."""


class Learner(Protocol):
    """A method bound to a problem: what a learner's `implementation(problem, settings)` gives."""

    def cross_validate(self, *, threads: int) -> Floats:
        """Each row's ratings, predicted without the ratings of any row in its group."""

    def fit(self, *, threads: int) -> Predictor:
        """The model of all the rows."""


def make_learner(problem: Problem, settings: Method) -> Learner:
    learner: Learner = settings.function()(problem, settings)
    return learner
