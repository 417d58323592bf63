"""Kernel ridge regression: the closed form with Gaussian kernels on the cosine distance."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lexprobe.probe.closed_form import ClosedForm
from lexprobe.probe.kernels import Kernel
from lexprobe.probe.problem import Problem
from lexprobe.probe.scaling import input_scaler
from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.study.learners import KernelSettings

Scaler = Callable[[Floats], Floats]


def kernel_ridge(problem: Problem, settings: KernelSettings) -> ClosedForm:
    scale = _block_scaler(problem)
    kernels = [Kernel(partial(_gaussian, gamma, scale)) for gamma in settings.gammas]
    return ClosedForm(problem, settings, kernels)


def _block_scaler(problem: Problem) -> Scaler:
    """Gives every block the same mean distance between words.

    An encoder's cosines may all lie above 0.8, and word2vec's near 0.1. Unscaled, each would need
    its own gamma, and the first would hardly count in a combination.
    """
    cuts = np.cumsum(problem.blocks[:-1], dtype=np.int64)
    return partial(_scale_blocks, cuts, list(map(input_scaler, np.hsplit(problem.vectors, cuts))))


def _scale_blocks(cuts: Ints, scalers: list[Scaler], vectors: Floats) -> Floats:
    blocks = zip(scalers, np.hsplit(vectors, cuts), strict=True)
    return np.asarray(np.hstack([scale(block) for scale, block in blocks]) / len(scalers) ** 0.5)


def _gaussian(gamma: float, scale: Scaler, a: Floats, b: Floats) -> Floats:
    """exp(−gamma ‖a − b‖² / 2) on the scaled vectors, as a (len(a), len(b)) matrix."""
    left = scale(a)
    right = left if b is a else scale(b)
    exponent: Floats = left @ right.T
    exponent -= np.vecdot(left, left)[:, None] / 2
    exponent -= np.vecdot(right, right) / 2
    exponent *= gamma
    return np.exp(exponent, out=exponent)
