"""Representational similarity: do words that are close in a space have close ratings?"""

import numpy as np

from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.runtime.threads import serial_libraries
from lexprobe.stats.bootstrap import Draws, Resamples, defined_mean, defined_variance, ratio
from lexprobe.stats.ranks import midranks
from lexprobe.study.analysis import AnalysisSettings

MAX_WORDS = 2000  # pairs grow with the square


def representational_similarity(
    unit_vectors: Floats, targets: Floats, groups: Ints, settings: AnalysisSettings
) -> tuple[int, Draws]:
    """The words used, and ρ over their pairs between cosine distance and distance in ratings.

    Words are resampled, not pairs, and each pair keeps its ranks. Pairs that share a vector are
    left out, and so are a word's copies in a resample: their distance of zero would inflate ρ.
    """
    rows = np.sort(np.random.default_rng(settings.seed).permutation(len(groups))[:MAX_WORDS])
    with serial_libraries():
        in_space = 1 - unit_vectors[rows] @ unit_vectors[rows].T
        in_ratings = _rating_distances(targets[rows])
    pairs = np.triu(groups[rows, None] != groups[rows]) & ~np.isnan(in_ratings)
    # Rounding restores the ties that matrix products break.
    x, y = (
        midranks(np.where(pairs, distances.round(10), np.nan).reshape(-1, 1)).reshape(pairs.shape)
        for distances in (in_space, in_ratings)
    )
    resamples = Resamples.of(groups[rows], settings.bootstrap, settings.seed)
    return len(rows), resamples.pair_pearson(x, y)


def _rating_distances(targets: Floats) -> Floats:
    """Mean squared difference in standardised ratings, over the attributes that both words have."""
    scores = ratio(targets - defined_mean(targets), np.sqrt(defined_variance(targets)).round(12))
    known = (~np.isnan(scores)).astype(np.float64)
    scores = np.nan_to_num(scores)
    squares = scores**2 @ known.T
    return ratio(squares + squares.T - 2 * scores @ scores.T, known @ known.T)
