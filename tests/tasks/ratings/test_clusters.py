import numpy as np
import pytest
from scipy import stats
from support.analyses import QUICK, rated

from lexprobe.stats.bootstrap import Resamples
from lexprobe.tasks.ratings import clusters
from lexprobe.tasks.ratings.labels import Labels


def blobs(n_words, n_blobs):
    rng = np.random.default_rng(0)
    blob = np.arange(n_words) % n_blobs
    return 20 * np.eye(n_blobs)[blob] + rng.normal(size=(n_words, n_blobs)), blob


def test_entropy_follows_the_papers_formula():
    rng = np.random.default_rng(0)
    gold = Labels.of([*map(str, rng.integers(4, size=50)), "alone", ""])
    found = rng.integers(6, size=52)
    resamples = Resamples.of(np.arange(52), 2, 0)
    entropy = clusters.normalised_entropy(gold, found, resamples)
    for code, draw in np.ndindex(4, 3):
        members = gold.codes == code
        counts = np.bincount(found[members], resamples.counts[members, draw])
        assert entropy[code, draw] == pytest.approx(stats.entropy(counts) / np.log(members.sum()))
    assert np.isnan(entropy[4]).all()


@pytest.mark.parametrize("most_fitted", [5000, 40])
def test_separate_clusters_have_no_entropy_and_noise_has_much(monkeypatch, most_fitted):
    monkeypatch.setattr(clusters, "MAX_FITTED_WORDS", most_fitted)
    points, blob = blobs(100, 5)
    gold, resamples = Labels.of(list(map(str, blob))), Resamples.of(np.arange(100), 200, 0)
    assert not clusters.cluster_entropy(points, gold, resamples, QUICK).clusters.any()
    noise = np.random.default_rng(1).normal(size=points.shape)
    draws = clusters.cluster_entropy(noise, gold, resamples, QUICK).clusters
    assert (draws[:, 0] > 0.4).all()
    np.testing.assert_allclose(draws[:, 1:].mean(axis=1), draws[:, 0])


def test_without_gold_clusters_k_means_finds_them_in_the_ratings():
    points, blob = blobs(20, 4)
    points[0, 1] = np.nan
    ratings = rated(points)
    found = clusters.gold_clusters(ratings, QUICK)
    assert len(set(zip(found.codes, blob, strict=True))) == len(found.names) == 4
    for code, name in enumerate(found.names):
        word = name.split(", ")[-1]
        assert found.codes[ratings.words.index(word)] == code


def test_lumping_lowers_entropy_and_its_chance_level_alike():
    rng = np.random.default_rng(0)
    gold, resamples = Labels.of([*"abcde"] * 60), Resamples.of(np.arange(300), 20, 0)
    even = rng.normal(size=(300, 5))
    lumped = even * np.where(np.arange(300) < 10, 100, 1)[:, None]
    even, lumped = (clusters.cluster_entropy(x, gold, resamples, QUICK) for x in (even, lumped))
    assert lumped.mean[0] < even.mean[0] - 0.2
    for entropy in (even, lumped):
        assert entropy.mean[0] == pytest.approx(entropy.chance[0], abs=0.01)
