"""Tests against chance, by permutation, with control of false discoveries over attributes."""

from dataclasses import replace

import numpy as np

from lexprobe.learners.permutation import null_rhos
from lexprobe.learners.problem import Problem
from lexprobe.runtime.arrays import Floats
from lexprobe.study.analysis import AnalysisSettings
from lexprobe.study.learners import ClosedFormSettings
from lexprobe.study.settings import Method


def permutation_p(
    observed: Floats, problem: Problem, learner: Method, settings: AnalysisSettings, *, threads: int
) -> Floats:
    """Per attribute, the share of shuffles (and the real order) that reach the observed ρ.

    One-sided, so a negative bias is no finding. NaN for a learner without a closed form.

    If k of m attributes are reached by no shuffle, their q is m/k times the smallest possible p.
    So they go on to m/k times the shuffles, which costs no more than the first round did.
    """
    if not (isinstance(learner, ClosedFormSettings) and settings.permutations):
        return np.full(len(observed), np.nan)
    as_high, tried = np.ones((2, len(observed)))
    tested = going = np.flatnonzero(~np.isnan(observed))
    done, wanted = 0, settings.permutations
    while len(going) and wanted >= 2 * done:
        own = replace(problem, targets=problem.targets[:, going])
        nulls = null_rhos(own, learner, range(done, wanted), settings.seed, threads=threads)
        # Ties count, whatever their rounding.
        as_high[going] += np.sum(nulls >= observed[going] - 1e-9, axis=0)
        tried[going] += np.sum(~np.isnan(nulls), axis=0)
        going = going[as_high[going] == 1]
        done, wanted = wanted, (settings.permutations + 1) * len(tested) // max(len(going), 1) - 1
    return np.where(np.isnan(observed), np.nan, as_high / tried)


def q_values(p: Floats) -> Floats:
    """Benjamini and Hochberg's adjustment, over the p-values that are defined."""
    tested = np.argsort(p)[: np.sum(~np.isnan(p))]
    scaled = p[tested] * len(tested) / np.arange(1, len(tested) + 1)
    q = np.full(len(p), np.nan)
    q[tested] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q
