import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator
from support.problems import planted_problem

from lexprobe.learners.estimators import LearnerRegressor
from lexprobe.learners.learner import cross_validate
from lexprobe.study.learners import KernelSettings, LinearSettings, MlpSettings, RidgeSettings


@pytest.mark.parametrize(
    "learner",
    [
        None,
        RidgeSettings(exact_up_to=0),
        KernelSettings(gammas=(1,), penalties=(0.1,)),
        LinearSettings(learning_rate=0.1),
        MlpSettings(hidden=16, learning_rate=0.1),
    ],
)
def test_scikit_learns_own_checks_pass(learner):
    missing = {"check_supervised_y_no_nan": "NaN is a missing rating"}
    check_estimator(LearnerRegressor(learner), expected_failed_checks=missing, on_skip=None)


def test_held_out_predictions_are_the_learners():
    problem = planted_problem(sizes=(3, 2), missing=0.1)
    labels = [f"group {group:03}" for group in problem.groups]
    predicted = LearnerRegressor().held_out_predict(problem.vectors, problem.targets, labels)
    np.testing.assert_array_equal(predicted, cross_validate(problem, RidgeSettings(), threads=1))


def test_a_grid_search_chooses_among_learners():
    problem = planted_problem(90)
    grid = {"learner": [LinearSettings(epochs=1), RidgeSettings()]}
    search = GridSearchCV(LearnerRegressor(), grid, cv=3).fit(problem.vectors, problem.targets)
    assert search.best_params_ == {"learner": RidgeSettings()}
