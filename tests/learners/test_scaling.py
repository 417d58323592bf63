import numpy as np

from lexprobe.learners.learner import Problem, cross_validate
from lexprobe.learners.scaling import in_own_span
from lexprobe.study.learners import RidgeSettings


def test_ridge_is_the_same_in_the_span_of_wide_vectors():
    rng = np.random.default_rng(0)
    wide, targets = rng.normal(0.2, 1, size=(60, 200)), rng.normal(size=(60, 3))
    narrow = in_own_span(wide)
    predictions = [
        cross_validate(Problem(x, targets, np.arange(60)), RidgeSettings(exact_up_to=0), threads=1)
        for x in (wide, narrow)
    ]
    assert narrow.shape == (60, 60)
    np.testing.assert_allclose(*predictions, atol=1e-8)
