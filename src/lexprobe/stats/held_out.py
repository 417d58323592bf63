"""Spearman's ρ for held-out predictions, without the bias that pooling them brings.

Leaving a word out moves the training mean against it, which pulls a pooled ρ down: by 0.1 or more
on 40 words. So what is scored is each prediction's *departure* from the mean of the other words.
"""

import numpy as np

from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.stats.baselines import mean_profile, standing_among_others
from lexprobe.stats.bootstrap import Draws, Resamples
from lexprobe.stats.ranks import midranks
from lexprobe.study.learners import ClosedFormSettings, NetworkSettings
from lexprobe.study.settings import Method

ROUNDING = 1e-5  # of the ratings' range


def departures(
    predicted: Floats, rated: Floats, groups: Ints, learner: Method | None = None
) -> Floats:
    """Predictions less the mean rating outside their group, on the scale that `learner` fits."""
    if isinstance(learner, NetworkSettings) and not learner.centres_ratings():
        return predicted
    if isinstance(learner, ClosedFormSettings) and learner.log_offset is not None:
        predicted, rated = (np.log(side + learner.log_offset) for side in (predicted, rated))
    moved = predicted - mean_profile(rated, groups)
    # A learner that predicts nothing but the mean leaves only rounding.
    extent = np.fmax.reduce(rated) - np.fmin.reduce(rated)
    return np.asarray(moved * (np.fmax.reduce(np.abs(moved)) > ROUNDING * extent))


def correlations(
    moved: Floats, rated: Floats, ties: Ints | None, resamples: Resamples, *, threads: int = 1
) -> Draws:
    """ρ of each column of departures with its ratings. `ties` is a `Problem`'s.

    Words with one vector differ in their predictions only by having been left out, which orders
    them backwards. So they are not compared with one another.
    """
    if ties is None:
        return resamples.spearman(moved, rated, threads=threads)
    unknown = np.isnan(moved + rated)
    moved, rated = (np.where(unknown, np.nan, side) for side in (moved, rated))
    return resamples.pearson(standing_among_others(moved, ties), midranks(rated))
