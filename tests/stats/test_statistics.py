"""Ranks, resamples, intervals and tests, against SciPy and by simulation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import pdist

from lexprobe.learners.learner import Problem, cross_validate
from lexprobe.learners.permutation import permutation_p
from lexprobe.spaces.matrices import unit_length
from lexprobe.stats.bootstrap import Resamples
from lexprobe.stats.held_out import departures
from lexprobe.stats.intervals import Intervals, widened
from lexprobe.stats.ranks import midranks, spearman
from lexprobe.stats.significance import q_values
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.learners import MlpSettings, RidgeSettings
from lexprobe.tasks.ratings import representational


def tied_and_gappy(seed, n_rows, levels, n_columns=3):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(levels, size=(2, n_rows, n_columns)).astype(float)
    x[rng.random(x.shape) < 0.1] = y[rng.random(y.shape) < 0.1] = np.nan
    return x, y


def slow(correlate, x, y, counts):
    known = ~np.isnan(x + y)
    x, y = (np.repeat(side[known], counts[known]) for side in (x, y))
    defined = known.sum() >= 3 and len(set(x)) > 1 and len(set(y)) > 1
    return correlate(x, y).statistic if defined else np.nan


@given(st.integers(0, 1000), st.integers(1, 30), st.sampled_from([1, 2, 5, 1000]))
def test_resampled_correlations_equal_scipys_on_repeated_rows(seed, n_rows, levels):
    x, y = tied_and_gappy(seed, n_rows, levels, n_columns=2)
    resamples = Resamples.of(np.arange(n_rows), 140, seed)
    ours = {stats.spearmanr: resamples.spearman(x, y, threads=2)}
    ours[stats.pearsonr] = resamples.pearson(x, y)
    for correlate, found in ours.items():
        for draw in (0, 64, 140):
            counts = resamples.counts[:, draw]
            expected = [slow(correlate, a, b, counts) for a, b in zip(x.T, y.T, strict=True)]
            np.testing.assert_allclose(found[:, draw], expected, atol=1e-9)


def test_ranks_stay_exact_for_many_words():
    x, y = np.random.default_rng(0).normal(size=(2, 40_000, 1)).round(2)
    assert spearman(x, x + y)[0] == pytest.approx(stats.spearmanr(x, x + y).statistic, abs=1e-12)


def test_midranks_equal_scipys():
    x, _ = tied_and_gappy(0, 50, 7)
    np.testing.assert_array_equal(midranks(x), stats.rankdata(x, axis=0, nan_policy="omit"))


def test_rows_that_share_a_vector_are_drawn_together():
    counts = Resamples.of(np.array([7, 3, 7, 9, 1]), 50, 0).counts
    np.testing.assert_array_equal(counts[0], counts[2])
    assert (counts[:, 0] == 1).all()
    assert (counts[1:].sum(axis=0) == 4).all()
    assert counts.max() > 1


def test_means_leave_out_undefined_values_and_unlabelled_words():
    resamples = Resamples(np.array([[1, 3], [1, 1], [1, 2], [1, 0], [1, 5]], np.uint8))
    means = resamples.means(np.array([1, 5, np.nan, 7, 100]), np.array([0, 0, 0, 1, -1]), 2)
    np.testing.assert_array_equal(means, [[3, 2], [7, np.nan]])


def test_plain_intervals_are_percentiles_of_the_defined_resamples():
    draws = np.random.default_rng(0).uniform(-1, 1, (3, 201))
    draws[1, 5:60] = draws[2, 0] = np.nan
    found = Intervals(0.9).columns(draws)
    expected = np.nanquantile(draws[:, 1:], [0.05, 0.95], axis=1)
    expected[:, 2] = np.nan
    np.testing.assert_allclose([found["low"], found["high"]], expected)
    assert Intervals(0.9).columns(2 * draws)["high"][0] == 1
    assert np.isnan(Intervals(0.9).columns(draws[:, :1])["low"]).all()


def test_plain_intervals_cover_the_score_of_fixed_predictions():
    x, noise = np.random.default_rng(0).normal(size=(2, 150, 600))
    truth = 6 / np.pi * np.arcsin(0.6 / 2)
    draws = Resamples.of(np.arange(150), 300, 0).spearman(x, 0.6 * x + 0.8 * noise, threads=1)
    found = Intervals(0.95).columns(draws)
    assert 0.92 < np.mean((found["low"] < truth) & (truth < found["high"])) < 0.98


@pytest.mark.parametrize("signal", [0, 0.5, 0.8])
def test_default_intervals_cover_attributes_means_and_differences(signal):
    """The truth is the mean score over many samples of words. Plain intervals miss it too often."""
    rng = np.random.default_rng(0)
    n_words, dim, n_attributes, n_samples = 150, 30, 8, 300
    weights, ridge = (
        unit_length(rng.normal(size=(n_attributes, dim))).T,
        RidgeSettings(scaling="unit"),
    )
    groups, plain = np.arange(n_words), []
    for seed in range(n_samples):
        x = rng.normal(size=(n_words, dim))
        y = signal * x @ weights + np.sqrt(1 - signal**2) * rng.normal(size=(n_words, n_attributes))
        spaces = x, x + 0.5 * rng.normal(size=x.shape)
        predicted = (cross_validate(Problem(one, y, groups), ridge, threads=1) for one in spaces)
        resamples = Resamples.of(groups, 255, seed)
        plain.append(
            [resamples.spearman(departures(p, y, groups), y, threads=1) for p in predicted]
        )

    def coverage(draws):
        found, truth = Intervals(0.95).columns(draws), draws[..., 0].mean(axis=0)
        return np.mean((found["low"] < truth) & (truth < found["high"]))

    first, second = widened(np.array(plain), n_words, AnalysisSettings()).swapaxes(0, 1)
    for draws in (first, first - second):
        assert 0.93 <= coverage(draws) <= 0.97
        assert 0.93 - 0.02 <= coverage(draws.mean(axis=1)) <= 0.97 + 0.02  # 300 cases, not 2,400
    assert coverage(np.array(plain)[:, 0]) < 0.93


def p_of(problem, learner, permutations):
    predicted = cross_validate(problem, RidgeSettings(), threads=1)
    observed = spearman(departures(predicted, problem.targets, problem.groups), problem.targets)
    settings = AnalysisSettings(permutations=permutations)
    return permutation_p(observed, problem, learner, settings, threads=1)


@pytest.mark.parametrize("n_attributes", [11, 100])
def test_one_real_attribute_is_found_among_many_of_noise(n_attributes):
    rng = np.random.default_rng(0)
    vectors, targets = rng.normal(size=(60, 5)), rng.normal(size=(60, n_attributes))
    targets[:, 0] = 0.3 * targets[:, 0] + vectors[:, 0]
    q = q_values(p_of(Problem(vectors, targets, np.arange(60)), RidgeSettings(), 199))
    assert q[0] <= 0.01
    assert q[1:].min() > 0.05


def test_noise_gives_a_discovery_no_more_often_than_the_level():
    rng = np.random.default_rng(0)
    problems = (Problem(*rng.normal(size=(2, 30, 8)), np.arange(30)) for _ in range(100))
    least = [q_values(p_of(problem, RidgeSettings(), 19)).min() for problem in problems]
    assert 0.1 < np.mean(np.array(least) <= 0.2) < 0.3


def test_false_positives_come_at_the_stated_rate():
    rng = np.random.default_rng(0)
    problem = Problem(rng.normal(size=(60, 10)), rng.exponential(size=(60, 800)), np.arange(60))
    p = p_of(problem, RidgeSettings(), 39)
    assert 0.03 < np.mean(p <= 0.05) < 0.07
    assert 0.45 < np.mean(p <= 0.5) < 0.55
    assert q_values(p).min() > 0.05


def test_only_a_real_signal_under_a_closed_form_is_significant():
    x = np.random.default_rng(0).normal(size=(60, 5))
    problem = Problem(x, np.column_stack([x[:, 0], np.ones(60)]), np.arange(60))
    np.testing.assert_array_equal(p_of(problem, RidgeSettings(), 99), [0.01, np.nan])
    assert np.isnan(p_of(problem, MlpSettings(), 99)).all()
    settings = AnalysisSettings(permutations=99)
    assert permutation_p(np.full(2, -0.99), problem, RidgeSettings(), settings, threads=1)[0] > 0.9


def test_q_values_equal_scipys_over_the_defined_p_values():
    p = np.random.default_rng(0).random(40).round(1) ** 3
    q = q_values(np.append(np.nan, p))
    np.testing.assert_allclose(q, [np.nan, *stats.false_discovery_control(p)])


def test_similarity_is_spearman_between_distances_and_resamples_words():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(40, 6))
    targets = vectors[:, :3] * [1, 10, 100] + rng.normal(size=(40, 3))
    with_constant = np.column_stack([targets, np.full(40, 0.1)])
    settings = AnalysisSettings(bootstrap=3)
    n_words, draws = representational.representational_similarity(
        unit_length(vectors), with_constant, np.arange(40), settings
    )
    x, y = stats.rankdata([pdist(vectors, "cosine"), pdist(stats.zscore(targets))], axis=1)
    counts = Resamples.of(np.arange(40), 3, settings.seed).counts
    first, second = np.triu_indices(40, 1)
    expected = [slow(stats.pearsonr, x, y, pairs) for pairs in (counts[first] * counts[second]).T]
    assert n_words == 40
    np.testing.assert_allclose(draws, expected)


def test_similarity_takes_a_sample_of_many_words_and_skips_shared_vectors(monkeypatch):
    monkeypatch.setattr(representational, "MAX_WORDS", 150)
    rng = np.random.default_rng(0)
    groups = np.arange(200) // 20
    vectors, targets = rng.normal(size=(2, 10, 30))[:, groups]
    n_words, draws = representational.representational_similarity(
        unit_length(vectors), targets, groups, AnalysisSettings(bootstrap=0)
    )
    _, with_twins = representational.representational_similarity(
        unit_length(vectors), targets, np.arange(200), AnalysisSettings(bootstrap=0)
    )
    assert n_words == 150
    assert draws[0] < with_twins[0] - 0.15
