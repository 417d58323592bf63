"""How vectors are prepared for a learner. No rating is involved."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lexprobe.runtime.arrays import Floats
from lexprobe.runtime.threads import serial_libraries
from lexprobe.spaces.lengths import unit_length


def input_scaler(vectors: Floats) -> Callable[[Floats], Floats]:
    """Gives any space the same scale: unit length, then less the mean of `vectors`, then a mean
    square length of 1 over `vectors`."""
    units = unit_length(vectors)
    mean = units.mean(axis=0)
    spread = float(np.sqrt(units.var(axis=0).sum()))
    factor = 1 / spread if spread > 1e-6 else 0.0  # below that, float32 vectors are all alike
    return partial(_rescale, mean, factor)


def _rescale(mean: Floats, factor: float, vectors: Floats) -> Floats:
    return (unit_length(vectors) - mean) * factor


def in_own_span(vectors: Floats) -> Floats:
    """Vectors with the same dot products, and no more dimensions than there are rows."""
    if vectors.shape[1] <= len(vectors):
        return vectors
    with serial_libraries():
        return np.ascontiguousarray(np.transpose(np.linalg.qr(vectors.T, mode="r")))
