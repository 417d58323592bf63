"""Tests against chance, by permutation, with control of false discoveries over attributes."""

import numpy as np

from lexprobe.probe.permutation import null_rhos
from lexprobe.probe.problem import Problem
from lexprobe.runtime.arrays import Floats
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.learners import ClosedFormSettings
from lexprobe.study.settings import Method


def permutation_p(
    observed: Floats, problem: Problem, learner: Method, settings: AnalysisSettings, *, threads: int
) -> Floats:
    """Per attribute, the share of shuffles (and the real order) that reach the observed ρ.

    One-sided, so a negative bias is no finding. NaN for a learner without a closed form.
    """
    if not (isinstance(learner, ClosedFormSettings) and settings.permutations):
        return np.full(len(observed), np.nan)
    nulls = null_rhos(problem, learner, settings.permutations, settings.seed, threads=threads)
    as_high = np.sum(nulls >= observed - 1e-9, axis=0)  # ties count, whatever their rounding
    shuffles = np.sum(~np.isnan(nulls), axis=0)
    return np.where(np.isnan(observed), np.nan, (1 + as_high) / (1 + shuffles))


def q_values(p: Floats) -> Floats:
    """Benjamini and Hochberg's adjustment, over the p-values that are defined."""
    tested = np.argsort(p)[: np.sum(~np.isnan(p))]
    scaled = p[tested] * len(tested) / np.arange(1, len(tested) + 1)
    q = np.full(len(p), np.nan)
    q[tested] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q
