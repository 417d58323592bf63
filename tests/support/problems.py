"""Small seeded problems for the tests of learners."""

import numpy as np

from lexprobe.learners.learner import Problem
from lexprobe.stats.ranks import spearman


def planted_problem(n_words=40, dim=8, n_attributes=4, *, sizes=(), missing=0.0, seed=0):
    """Linear ratings, from clean to noisy. Scattered rows form groups of the given `sizes`.

    The share `missing` of each attribute but the first is unrated.
    """
    rng = np.random.default_rng(seed)
    vectors = rng.normal(size=(n_words, dim))
    signal = vectors @ rng.normal(size=(dim, n_attributes)) / np.sqrt(dim)
    targets = 10 + signal + rng.normal(size=signal.shape) * np.linspace(0.1, 1, n_attributes)
    targets[:, 1:][rng.random((n_words, n_attributes - 1)) < missing] = np.nan
    all_sizes = [*sizes, *[1] * (n_words - sum(sizes))]
    groups = rng.permutation(np.repeat(np.arange(len(all_sizes)) * 3, all_sizes))
    return Problem(vectors, targets, groups)


def mean_rho(predictions, targets):
    return float(np.mean(spearman(predictions, targets)))
