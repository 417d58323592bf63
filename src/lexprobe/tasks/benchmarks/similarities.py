"""The similarities of words, by a benchmark's measure."""

import numpy as np

from lexprobe.runtime.arrays import Floats, Ints
from lexprobe.spaces.similarity import measure_of, pair_similarities
from lexprobe.spaces.space import Space
from lexprobe.spaces.words.lookup import UNKNOWN
from lexprobe.study.benchmarks import BenchmarkSettings
from lexprobe.study.reductions import Measure


def measure_for(space: Space, settings: BenchmarkSettings) -> Measure:
    return settings.similarity or measure_of(space)


def similarities(space: Space, rows_a: Ints, rows_b: Ints, settings: BenchmarkSettings) -> Floats:
    """Of each pair of rows, and NaN where either is `UNKNOWN`."""
    known = (rows_a != UNKNOWN) & (rows_b != UNKNOWN)
    values = np.full(len(known), np.nan)
    if known.any():
        measure = measure_for(space, settings)
        values[known] = pair_similarities(space, rows_a[known], rows_b[known], measure)
    return values
