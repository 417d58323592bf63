"""What every learner must do, whichever way it holds words out."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from support.problems import mean_rho, planted_problem

from lexprobe.data.load_ratings import load_ratings
from lexprobe.data.output import read_csv
from lexprobe.data.ratings import Ratings
from lexprobe.learners.learner import Problem, cross_validate, make_learner
from lexprobe.runtime.errors import UserError
from lexprobe.spaces.space import Space
from lexprobe.study.learners import KernelSettings, LinearSettings, MlpSettings, RidgeSettings
from lexprobe.study.ratings import RatingsSettings
from lexprobe.tasks.ratings.align import shared_words
from lexprobe.tasks.ratings.predictions import read_predictions, write_predictions

DEFAULTS = {
    "linear": LinearSettings(),
    "mlp": MlpSettings(),
    "ridge": RidgeSettings(),
    "kernel": KernelSettings(),
}
VARIANTS = {
    "linear-scratch": LinearSettings(sharing="none"),
    "mlp-scratch": MlpSettings(sharing="none", hidden=20),
    "linear-raw": LinearSettings(scaling="raw", learning_rate=0.1),
    "ridge-log": RidgeSettings(log_offset=0.3),
    "ridge-folds": RidgeSettings(exact_up_to=0),
    "kernel-folds": KernelSettings(exact_up_to=0, landmarks=40, folds=5),
}


@pytest.fixture(params=DEFAULTS | VARIANTS)
def learner(request):
    return (DEFAULTS | VARIANTS)[request.param]


def test_a_planted_signal_is_recovered(learner):
    problem = planted_problem(120, missing=0.1)
    predictions = cross_validate(problem, learner, threads=1)
    assert np.isfinite(predictions).all()
    assert mean_rho(predictions[:, :1], problem.targets[:, :1]) > 0.85
    fitted = make_learner(problem, learner).fit(threads=1)(problem.vectors)
    assert mean_rho(fitted[:, :1], problem.targets[:, :1]) > 0.85
    # Were missing cells taken for zeros, they would drag these down by 1.
    np.testing.assert_allclose(predictions.mean(0), np.nanmean(problem.targets, 0), atol=0.3)


@pytest.mark.parametrize("size", [1, 3])
def test_a_groups_own_ratings_do_not_move_its_predictions(learner, size):
    problem = planted_problem(70, sizes=(3, 2), missing=0.1)
    labels, sizes = np.unique(problem.groups, return_counts=True)
    own = problem.groups == labels[sizes == size][0]
    if size > 1:
        problem.targets[np.flatnonzero(own)[0], 1] = np.nan
    changed = replace(problem, targets=np.where(own[:, None], 7, 1) * problem.targets)
    before, after = (cross_validate(each, learner, threads=1) for each in (problem, changed))
    assert before[own].tobytes() == after[own].tobytes()
    assert not np.allclose(before[~own], after[~own])


def test_any_number_of_threads_gives_the_same_bytes(learner):
    problem = planted_problem(60, sizes=(2, 4), missing=0.1)
    model = make_learner(problem, learner)
    assert len({model.cross_validate(threads=n).tobytes() for n in (1, 2, 5)}) == 1
    assert len({model.fit(threads=n)(problem.vectors).tobytes() for n in (1, 3)}) == 1


@pytest.mark.parametrize("name", DEFAULTS)
def test_units_of_vectors_and_ratings_do_not_matter(name):
    problem = planted_problem(dim=300)
    lengths = np.random.default_rng(1).uniform(1e-4, 1e4, (40, 1))
    units = np.array([1e-3, 1, 100, 1e6])
    scaled = replace(
        problem, vectors=problem.vectors * lengths, targets=problem.targets * units + 5
    )
    plain, other = (cross_validate(each, DEFAULTS[name], threads=1) for each in (problem, scaled))
    np.testing.assert_allclose((other - 5) / units, plain, atol=1e-4)


def test_constant_and_unrated_attributes_leave_the_rest_alone(learner):
    problem = planted_problem()
    problem.targets[:, 1] = 4
    problem.targets[:, 2] = np.nan
    predictions = cross_validate(problem, learner, threads=1)
    np.testing.assert_allclose(predictions[:, 1], 4)
    assert np.isnan(predictions[:, 2]).all()
    assert mean_rho(predictions[:, :1], problem.targets[:, :1]) > 0.6


def test_three_words_are_enough_and_two_are_refused(learner):
    assert np.isfinite(cross_validate(planted_problem(3), learner, threads=1)).all()
    with pytest.raises(UserError, match="Only 2 different rated words"):
        cross_validate(planted_problem(4, sizes=(3,)), learner, threads=1)


@cache
def rated(dataset):
    return load_ratings(RatingsSettings(dataset=dataset)).values


def score_of_random_vectors(learner, targets, seed):
    vectors = np.random.default_rng(seed).normal(size=(len(targets), 300))
    problem = Problem(vectors, targets, np.arange(len(targets)))
    return mean_rho(cross_validate(problem, learner, threads=2), targets)


@pytest.mark.parametrize("name", DEFAULTS)
def test_random_vectors_score_zero_on_binder(name, real_data):
    real_data("binder2016")
    targets = rated("binder")
    assert abs(score_of_random_vectors(DEFAULTS[name], targets, seed=0)) < 0.05


@pytest.mark.parametrize("name", DEFAULTS)
def test_random_vectors_score_zero_on_the_lancaster_sample(name):
    # With six attributes, one draw of vectors scatters by 0.03 around the learner's bias.
    targets = rated("lancaster_sample")
    scores = [score_of_random_vectors(DEFAULTS[name], targets, seed) for seed in range(3)]
    assert abs(np.mean(scores)) < 0.05


def test_predictions_come_back_from_their_file(tmp_path):
    words = ["null", "007", "=1+1", "ice cream", "used", "used"]
    values = np.array([[1.5, np.nan, -2]] * 6)
    values[:, 0] = range(6)
    space = Space(words[:5], np.eye(5, dtype=np.float32) + 1)
    alignment = shared_words(Ratings(words, ["NA", "1", "a,b"], values), {"s": space})
    write_predictions(path := tmp_path / "p.csv", alignment, alignment.ratings.values)
    table = read_csv(path, ["word"])
    assert (table["word"].tolist(), table["NA"].tolist()) == (words, list(range(6)))
    np.testing.assert_array_equal(read_predictions(path, alignment), alignment.ratings.values)
