"""Kernel ridge regression: the closed form with Gaussian kernels."""

from functools import partial

import numpy as np

from lexprobe.learners.closed_form import ClosedForm
from lexprobe.learners.gram import Kernel
from lexprobe.learners.problem import Problem
from lexprobe.learners.scaling import Scaler, input_scaler
from lexprobe.runtime.arrays import Floats
from lexprobe.study.learners import KernelSettings


def kernel_ridge(problem: Problem, settings: KernelSettings) -> ClosedForm:
    scale = input_scaler(problem.vectors, problem.blocks, settings.scaling)
    kernels = [Kernel(partial(_gaussian, gamma, scale)) for gamma in settings.gammas]
    return ClosedForm(problem, settings, kernels)


def _gaussian(gamma: float, scale: Scaler, a: Floats, b: Floats) -> Floats:
    """exp(−gamma ‖a − b‖² / 2) on the scaled vectors, as a (len(a), len(b)) matrix."""
    left = scale(a)
    right = left if b is a else scale(b)
    exponent: Floats = left @ right.T
    exponent -= np.vecdot(left, left)[:, None] / 2
    exponent -= np.vecdot(right, right) / 2
    exponent *= gamma
    return np.exp(exponent, out=exponent)
