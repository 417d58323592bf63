import numpy as np
import pytest
import scipy.sparse
from scipy.sparse.linalg import svds
from support.stores import both_ways, slow_counts, zipf_store

from lexprobe.spaces.reductions.svd import truncated_svd
from lexprobe.spaces.train import train_space
from lexprobe.study.models import CountSettings


def slow_ppmi(counts, smoothing):
    context = counts.sum(axis=0) ** smoothing
    with np.errstate(divide="ignore", invalid="ignore"):
        pmi = np.log(counts / counts.sum(axis=1, keepdims=True) / (context / context.sum()))
    return np.where(pmi > 0, pmi, 0)


def decompose(matrix, rank, threads=1, **options):
    return truncated_svd(*both_ways(matrix), rank, 1, threads, **options)


def test_the_model_equals_a_dense_svd(tmp_path):
    store = zipf_store(4000, 120)
    space = train_space(store, CountSettings(dim=10, window=3), tmp_path / "space", threads=1)
    left, values, _ = np.linalg.svd(slow_ppmi(slow_counts(store, 3, "flat"), 0.75))
    expected = left[:, :10] * values[:10] ** 0.5
    np.testing.assert_allclose(space.vectors @ space.vectors.T, expected @ expected.T, atol=1e-3)


@pytest.mark.parametrize("steep", [False, True])
def test_lanczos_agrees_with_arpack_and_with_itself_on_more_threads(steep):
    rng = np.random.default_rng(0)
    matrix = scipy.sparse.random_array((4500, 4500), density=0.004, rng=rng)
    matrix = scipy.sparse.diags_array(np.arange(1, 4501) ** -0.3) @ matrix
    vectors, values = decompose(matrix, 40, steep=steep)
    left, expected, _ = svds(matrix, 40, rng=rng)
    np.testing.assert_allclose(values, expected[::-1], rtol=1e-4)
    np.testing.assert_allclose(np.abs((vectors * left[:, ::-1]).sum(axis=0)), 1, atol=1e-3)
    assert (decompose(matrix, 40, threads=3, steep=steep)[0] == vectors).all()


@pytest.mark.parametrize("diagonal", [[5, 3, 2], [2] * 100 + [1] * 500, np.linspace(2, 1, 50)])
@pytest.mark.parametrize("steep", [False, True])
def test_lanczos_copes_with_low_rank_and_repeated_values(diagonal, steep):
    diagonal = np.pad(np.array(diagonal, dtype=float), (0, 1500 - len(diagonal)))
    vectors, values = decompose(scipy.sparse.diags_array(diagonal), 40, steep=steep)
    np.testing.assert_allclose(values, diagonal[:40], atol=5e-3)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(40), atol=1e-4)


@pytest.mark.parametrize("size", [600, 1100])
def test_the_steep_values_of_raw_counts_are_right(size):
    shares = 1 / np.arange(1, size + 1)
    counts = np.random.default_rng(0).poisson(1e6 * np.outer(shares, shares)).astype(float)
    expected = np.linalg.svd(counts, compute_uv=False)[:50]
    assert expected[0] > 2000 * expected[-1]
    np.testing.assert_allclose(decompose(counts, 50)[1], expected, rtol=3e-4)
