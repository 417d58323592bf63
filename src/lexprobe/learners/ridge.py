"""Ridge regression: the closed form with the dot product as its kernel."""

import numpy as np

from lexprobe.learners.closed_form import ClosedForm
from lexprobe.learners.gram import Kernel
from lexprobe.learners.problem import Problem
from lexprobe.learners.scaling import input_scaler
from lexprobe.study.learners import ClosedFormSettings


def ridge(problem: Problem, settings: ClosedFormSettings) -> ClosedForm:
    scale = input_scaler(problem.vectors, problem.blocks, settings.scaling)
    linear = Kernel(gram=lambda a, b: np.inner(scale(a), scale(b)), features=scale)
    return ClosedForm(problem, settings, [linear])
