"""Predictions that use no vectors.

Pooled leave-one-out would order two words of one category backwards: leaving out the higher-rated
one lowers the mean. Where predictions take few values, that dominates ρ. So a held-out word is
given its *standing*: the rank of its prediction among those that the same fit makes for the other
words. Its own rating plays no part in that, and standings are correlated without ranking again.
"""

import numpy as np

from lexprobe.kernels.jit import kernel
from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.stats.bootstrap import defined_mean, defined_variance, ratio
from lexprobe.stats.groups import group_rows
from lexprobe.stats.ranks import midranks

FEATURE_PENALTY = 1.0
MIN_PROFILE_VARIANCE = 4  # times what sampling alone gives the attributes' means


def mean_profile(rated: Floats, groups: Ints) -> Floats:
    """Each word predicted by the mean of all other words."""
    return _mean_outside(np.ascontiguousarray(rated), np.unique(groups, return_inverse=True)[1])


def has_profile(rated: Floats) -> bool:
    """Whether the attributes' means differ. If they do not, as in standardised ratings, the mean
    of the other words is each word's own profile upside down."""
    sampling = ratio(defined_variance(rated), np.sum(~np.isnan(rated), axis=0))
    between = defined_variance(defined_mean(rated))
    return bool(between > MIN_PROFILE_VARIANCE * defined_mean(sampling))


def category_mean(rated: Floats, categories: Ints, groups: Ints) -> Floats:
    """The mean of the other words in each word's category; where there are none, of all others."""
    _, held_out = np.unique(np.column_stack([categories, groups]), axis=0, return_inverse=True)
    sums, sizes = _sums_and_sizes(rated, categories)
    own_sums, own_sizes = _sums_and_sizes(rated, held_out)
    means = ratio(sums - own_sums, sizes - own_sizes)
    return np.where(np.isnan(means) | (categories < 0)[:, None], mean_profile(rated, groups), means)


def category_standing(rated: Floats, categories: Ints, groups: Ints) -> Floats:
    """Words of other categories that `category_mean` puts below each word, minus those above it."""
    held_out = category_mean(rated, categories, groups)
    sums, sizes = _sums_and_sizes(rated, categories)
    has_mean = (sizes > 1) & (categories >= 0)[:, None]
    fitted = np.where(has_mean, ratio(sums, sizes), defined_mean(rated))
    # Words that fall back on the overall mean tie with one another, like a category of their own.
    peers = np.where(has_mean, sizes, np.sum(~has_mean & ~np.isnan(rated), axis=0))
    held_out, fitted = held_out.round(10), fitted.round(10)  # equal means stay equal
    among_all = _standing(held_out, np.where(np.isnan(rated), np.nan, fitted))
    return np.asarray(among_all - peers * np.sign(held_out - fitted))


def feature_standing(features: Floats, rated: Floats, folds: Ints) -> Floats:
    """Standings from ridge on a few standardised features, fitted without each word's fold."""
    centred = features - features.mean(axis=0)
    scaled = np.nan_to_num(ratio(centred, centred.std(axis=0).round(12)))
    design = np.column_stack([scaled, np.ones(len(scaled))])
    penalty = np.diag([*[FEATURE_PENALTY] * scaled.shape[1], 1e-9])  # the intercept is free
    standings = np.empty_like(rated)
    for fold in np.unique(folds):
        held = folds == fold
        x, y = design[~held], rated[~held]
        gram = np.tensordot(~np.isnan(y.T), x[:, :, None] * x[:, None, :], axes=1)
        slopes = np.linalg.solve(gram + penalty, (np.nan_to_num(y).T @ x)[..., None])[:, :-1, 0]
        predicted = np.where(np.isnan(rated), np.nan, (scaled @ slopes.T).round(10))
        standings[held] = _standing(predicted[held], predicted)
    return standings


def standing_among_others(values: Floats, codes: Ints) -> Floats:
    """Per column, the values of other codes that lie below each value, minus those above it."""
    standings = _standing(values, values)
    for rows in group_rows(codes):
        if len(rows) > 1:
            standings[rows] -= _standing(values[rows], values[rows])
    return standings


def centred_ranks(values: Floats, blocks: Ints) -> Floats:
    """Ranks over all words, minus their mean in each word's block."""
    ranks = midranks(values)
    return ranks - ratio(*_sums_and_sizes(ranks, blocks))


def _standing(values: Floats, among: Floats) -> Floats:
    """Per column, how many of `among` lie below each value, minus how many lie above it."""
    standings = np.empty_like(values)
    for value, others, standing in zip(values.T, among.T, standings.T, strict=True):
        ordered = np.sort(others[~np.isnan(others)])
        below, up_to = ordered.searchsorted(value), ordered.searchsorted(value, side="right")
        standing[:] = np.where(np.isnan(value), np.nan, below + up_to - len(ordered))
    return standings


def _sums_and_sizes(values: Floats, codes: Ints) -> tuple[Floats, Floats]:
    """For each cell, the sum and the number of known values in its column that share its code."""
    distinct, index = np.unique(codes, return_inverse=True)
    sums, sizes = np.zeros((2, len(distinct), values.shape[1]))
    np.add.at(sums, index, np.nan_to_num(values))
    np.add.at(sizes, index, ~np.isnan(values))
    return sums[index], sizes[index]


@kernel
def _mean_outside(values: Floats, groups: Ints) -> Floats:
    """A kernel, since every shuffle of a permutation test needs it."""
    sums = np.zeros((groups.max() + 1, values.shape[1]), values.dtype)
    sizes = np.zeros_like(sums)
    for row, group in enumerate(groups):
        for column in range(values.shape[1]):
            if not np.isnan(values[row, column]):
                sums[group, column] += values[row, column]
                sizes[group, column] += 1
    means: Floats = (sums.sum(axis=0) - sums) / (sizes.sum(axis=0) - sizes)
    return means[groups]
